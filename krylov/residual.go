package krylov

import (
	"math"

	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/phi"
)

// extendGo appends pₘ to the series of each pole σ. These are the scaled
// characteristic polynomials of Hm:
//
//	p₀ = 1,   h(m+1,m) pₘ = σ pₘ₋₁ − Σ h(i,m) pᵢ₋₁.
//
// The residual of (B − σ) x = b in the space of size m is β vₘ₊₁/pₘ.
//
//lanes:kernel extend
func (p *projection) extendGo(m int, poles []pole) {
	column, inverse := p.hm[m-1][:m], &p.inverse[m-1]
	for k := range poles {
		if m == 1 {
			for l := range lanes.Width {
				p.series[0][k].re[l], p.series[0][k].im[l] = 1, 0
			}
		}
		re, im := shifted(&p.series[m-1][k], &poles[k].shift)
		for i := range column {
			h, earlier := &column[i], &p.series[i][k]
			for l := range lanes.Width {
				entry := h[l]
				re[l] -= entry * earlier.re[l]
				im[l] -= entry * earlier.im[l]
			}
		}
		rest, next := &p.remainder[k], &p.series[m][k]
		rest.re, rest.im = re, im
		for l := range lanes.Width {
			next.re[l], next.im[l] = re[l]*inverse[l], im[l]*inverse[l]
		}
	}
}

// estimate is for φ(thirds·hA/3) b in the space of size m. It gives the error's
// norm, and its share of b in the inner product.
func (s *Space) estimate(m, thirds int) (err, share vec) {
	poles := &s.poles[thirds-1]
	s.extend(m, poles[:])
	return s.sampleError(poles, &s.hm[m-1][m], lanes.Norm(s.vm[m], s.operator.ErrorMetric))
}

// sampleErrorGo uses that the error is a known function of A times β Vm[m], and takes
// the largest of a few values of that function. weight is the error norm of Vm[m].
//
//lanes:kernel sampleError
func (p *projection) sampleErrorGo(poles *[phi.Poles]pole, subdiagonal *vec, weight vec) (err, share vec) {
	var first, second vec
	for k := range poles {
		rest, e := &p.remainder[k], &poles[k].errors
		for l := range lanes.Width {
			re, im := rest.re[l], rest.im[l]
			scale := 1 / (re*re + im*im)
			first[l] += (e[0].re*re + e[0].im*im) * scale
			second[l] += (e[1].re*re + e[1].im*im) * scale
		}
	}
	for l := range lanes.Width {
		share[l] = max(math.Abs(first[l]), math.Abs(second[l])) * subdiagonal[l]
		err[l] = p.beta[l] * share[l] * weight[l]
	}
	return err, share
}

// Headroom is the factor by which h could grow, up to most, before the space
// holds a mode that grows too fast for the approximant; 0 if it holds one already.
// Such a mode shows as a change of sign in the characteristic polynomial.
func (s *Space) Headroom(most float64) vec {
	headroom := lanes.Splat(most)
	for m := 1; m <= s.largest; m++ {
		s.extend(m, s.probes[:])
		for l, size := range &s.size {
			for probe := phi.Probes - 1; probe >= 0 && size == m; probe-- {
				if s.remainder[probe].re[l] < 0 {
					headroom[l] = phi.Headroom(probe)
				}
			}
		}
	}
	return headroom
}
