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

// judgeGo estimates the error in the space of size m, and closes the lanes that are
// content or have no room. The error is a known function of A times β Vm[m], and the
// largest of a few values of that function stands for it. A NaN closes its lane.
//
//lanes:kernel judge
func (p *projection) judgeGo(m int, poles *[phi.Poles]pole, tolerance *vec, relative float64, room bool) {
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
	subdiagonal, last, top := &p.hm[m-1][m], &p.last[m-1], &p.hm[0]
	for l := range lanes.Width {
		factor, closing := max(math.Abs(first[l]), math.Abs(second[l])), p.open[l]
		err, share := p.beta[l]*factor*p.weight[l], factor*subdiagonal[l]
		if room {
			if err > tolerance[l] || share*share > relative*relative*(top[0][l]*top[0][l]+top[1][l]*top[1][l]) {
				closing = 0
			}
		}
		if closing != 0 {
			p.err[l] = err
		}
		last[l], p.size[l], p.open[l] = closing, p.size[l]+p.open[l], p.open[l]-closing
	}
}

// Headroom is the factor by which h could grow, up to most, before the space
// holds a mode that grows too fast for the approximant; 0 if it holds one already.
// Such a mode shows as a change of sign in the characteristic polynomial.
func (s *Space) Headroom(most float64) vec {
	headroom := lanes.Splat(most)
	for m := 1; m <= s.largest; m++ {
		s.extend(m, s.probes[:])
		for probe := phi.Probes - 1; probe >= 0; probe-- {
			limit(&headroom, phi.Headroom(probe), &s.last[m-1], &s.remainder[probe].re)
		}
	}
	return headroom
}

// limitGo sets the headroom of the lanes whose last polynomial this is, and is negative.
//
//lanes:kernel limit
func limitGo(headroom *vec, to float64, last, polynomial *vec) {
	for l := range lanes.Width {
		if last[l] != 0 && polynomial[l] < 0 {
			headroom[l] = to
		}
	}
}
