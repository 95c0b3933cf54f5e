package cpu

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// chebyshev is a rate whose logarithm is a sum of products of Chebyshev polynomials in 1/T and ln P.
type chebyshev struct {
	slot
	tScale, tShift, pScale, pShift float64
	coefficients                   [][]float64 // by the degree in 1/T, and then in ln P
}

// polynomial is the value of one, and its derivative.
type polynomial struct{ value, slope vec }

func (c *compiler) addChebyshev(s slot, rate *kinetics.Chebyshev) {
	rows := slices.Collect(slices.Chunk(kinetics.Select(c.Coefficients, rate.Coefficients), int(rate.Columns)))
	c.chebyshevs = append(c.chebyshevs, chebyshev{s, rate.TScale, rate.TShift, rate.PScale, rate.PShift, rows})
	c.polynomialCount = max(c.polynomialCount, len(rows)+len(rows[0])+1)
}

// chebyshevRatesGo sets k.
//
//lanes:kernel chebyshevRates
func (c *chemistry) chebyshevRatesGo(derivatives bool) {
	for i := range c.chebyshevs {
		var logK, byT, byLogP vec
		r := &c.chebyshevs[i]
		inT, inP := c.polynomials, c.polynomials[len(r.coefficients):]
		c.setLogPressure(&r.slot)
		setPolynomials(inT, len(r.coefficients), &c.inverseT, r.tScale, r.tShift)
		setPolynomials(inP, len(r.coefficients[0]), &c.logPressure, r.pScale, r.pShift)
		for degree := range r.coefficients {
			row := r.coefficients[degree]
			for column := range row {
				a, t, p := row[column], &inT[degree], &inP[column]
				for l := range lanes.Width {
					logK[l] += a * t.value[l] * p.value[l]
					if derivatives {
						byT[l] -= a * t.slope[l] * p.value[l]
						byLogP[l] += a * t.value[l] * p.slope[l]
					}
				}
			}
		}
		for l := range lanes.Width {
			byT[l] *= c.inverseT[l] * c.inverseT[l]
			c.coefficients[len(c.exponents)+r.index][l] = math.Exp(logK[l])
		}
		c.setPressureSlopes(&r.slot, byT, byLogP)
	}
}

// setPolynomials evaluates the first few, and at least two, at scale·x + shift. Their slopes are by x.
func setPolynomials(p []polynomial, count int, x *vec, scale, shift float64) {
	for l := range lanes.Width {
		p[0].value[l], p[0].slope[l], p[1].value[l], p[1].slope[l] = 1, 0, scale*x[l]+shift, scale
	}
	for n := 2; n < count; n++ {
		next, last, before := &p[n], &p[n-1], &p[n-2]
		for l := range lanes.Width {
			twice := 2 * p[1].value[l]
			next.value[l] = twice*last.value[l] - before.value[l]
			next.slope[l] = 2*scale*last.value[l] + twice*last.slope[l] - before.slope[l]
		}
	}
}
