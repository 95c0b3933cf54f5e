package kinetics

import (
	"math"

	"github.com/exp4/exp4/mechanism"
)

// Tiny keeps logarithms and quotients finite where a rate underflows, as in Cantera.
const Tiny = 1e-300

// LargestRoot bounds the fourth root of 1/Kc, so that a reverse rate stays finite.
const LargestRoot = 1e70

// Coefficient is k with its derivatives by T and by the collider concentration M.
type Coefficient struct{ K, ByT, ByM float64 }

// Evaluate gives k and d ln k/dT.
func Evaluate(rate *Arrhenius, t Temperature) (k, logSlope float64) {
	return rate.A * math.Exp(rate.B*t.Log-rate.Ta*t.Inverse), LogSlope(rate, t)
}

// LogSlope is d ln k/dT.
func LogSlope(rate *Arrhenius, t Temperature) float64 {
	return (rate.B + rate.Ta*t.Inverse) * t.Inverse
}

// PressureDependent evaluates a falloff, PLOG or Chebyshev rate. The last two
// take the pressure to be M R T.
func (t *Tables) PressureDependent(rate Rate, at Temperature, m float64) Coefficient {
	if rate.Form == FalloffForm {
		return t.Falloffs[rate.Index].evaluate(at, m)
	}
	logPressure := math.Log(m * mechanism.GasConstant * at.T)
	var l logCoefficient
	if rate.Form == PlogForm {
		l = t.plog(Select(t.PlogLevels, t.Plogs[rate.Index]), at, logPressure)
	} else {
		l = t.chebyshev(&t.Chebyshevs[rate.Index], at, logPressure)
	}
	k := math.Exp(l.value)
	return Coefficient{k, k * (l.byT + l.byLogP*at.Inverse), k * l.byLogP / m}
}

// logCoefficient is the logarithm of a factor, with its derivatives by T and by
// the logarithm of a pressure, true or reduced.
type logCoefficient struct{ value, byT, byLogP float64 }

func (t *Tables) plog(levels []PlogLevel, at Temperature, logPressure float64) logCoefficient {
	above := 0
	for above < len(levels) && levels[above].LogPressure <= logPressure {
		above++
	}
	low := t.plogLevel(&levels[max(above-1, 0)], at)
	if above == 0 || above == len(levels) {
		return low
	}
	high := t.plogLevel(&levels[above], at)
	perLogP := 1 / (levels[above].LogPressure - levels[above-1].LogPressure)
	share := (logPressure - levels[above-1].LogPressure) * perLogP
	return logCoefficient{
		low.value + share*(high.value-low.value), low.byT + share*(high.byT-low.byT), (high.value - low.value) * perLogP,
	}
}

func (t *Tables) plogLevel(level *PlogLevel, at Temperature) logCoefficient {
	sum, slope := 0.0, 0.0
	for i := level.Rates.First; i < level.Rates.End; i++ {
		k, logSlope := Evaluate(&t.PlogRates[i], at)
		sum, slope = sum+k, slope+k*logSlope
	}
	return logarithm(sum, slope)
}

// logarithm takes that of a function of T, which counts as Tiny where it is less.
func logarithm(value, byT float64) logCoefficient {
	if value < Tiny {
		return logCoefficient{value: math.Log(Tiny)}
	}
	return logCoefficient{value: math.Log(value), byT: byT / value}
}

// polynomial steps through the Chebyshev polynomials at x and their derivatives.
type polynomial struct{ x, value, slope, lastValue, lastSlope float64 }

func firstPolynomial(x float64) polynomial { return polynomial{x, 1, 0, x, 1} }

func (p polynomial) next() polynomial {
	return polynomial{p.x, 2*p.x*p.value - p.lastValue, 2*p.value + 2*p.x*p.slope - p.lastSlope, p.value, p.slope}
}

func (t *Tables) chebyshev(c *Chebyshev, at Temperature, logPressure float64) (l logCoefficient) {
	inT := firstPolynomial(c.TScale*at.Inverse + c.TShift)
	for row := c.Coefficients.First; row < c.Coefficients.End; row += c.Columns {
		inP := firstPolynomial(c.PScale*logPressure + c.PShift)
		for _, a := range t.Coefficients[row : row+c.Columns] {
			l.value += a * inT.value * inP.value
			l.byT += a * inT.slope * inP.value
			l.byLogP += a * inT.value * inP.slope
			inP = inP.next()
		}
		inT = inT.next()
	}
	return logCoefficient{l.value, -l.byT * c.TScale * at.Inverse * at.Inverse, l.byLogP * c.PScale}
}
