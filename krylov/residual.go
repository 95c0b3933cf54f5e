package krylov

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/phi"
)

// extendGo appends pₘ to the series of each pole σ. These are the characteristic
// polynomials of Hm, and with g for monic
//
//	p₀ = 1,   pₘ = σ pₘ₋₁ − Σ g(i,m) pᵢ₋₁.
//
// The residual of (B − σ) x = b in the space of size m is β·reach·vₘ₊₁/pₘ.
//
//lanes:kernel extend
func (s *Space) extendGo(m int, poles *[phi.Poles]phi.Pole) {
	p := s.projection
	column, newest, next := &p.monic[m-1], &p.series[m-1], &p.series[m]
	for l := range lanes.Width {
		var re, im [phi.Poles]float64
		for k := range phi.Poles {
			re[k], im[k] = newest[k].re[l], newest[k].im[l]
		}
		shift(&re, &im, newest, poles, &column[m-1], l)
		for i := range m - 1 {
			subtract(&re, &im, column[i][l], &p.series[i], l)
		}
		for k := range phi.Poles {
			next[k].re[l], next[k].im[l] = re[k], im[k]
		}
	}
}

// estimateErrorGo estimates the error in the space of size m, and closes the lanes that are
// content or have no room. The error is a known function of A times β Vm[m], and the
// largest of a few values of that function stands for it. A NaN closes its lane.
//
//lanes:kernel estimateError
func (s *Space) estimateErrorGo(m int, poles *[phi.Poles]phi.Pole, tolerance, relative *vec, room bool) {
	p := s.projection
	var first, second vec
	newest := &p.series[m]
	for k := range phi.Poles {
		rest, e := &newest[k], &poles[k].Error
		for l := range lanes.Width {
			re, im := rest.re[l], rest.im[l]
			scale := 1 / (re*re + im*im)
			first[l] += (e[0].Re*re + e[0].Im*im) * scale
			second[l] += (e[1].Re*re + e[1].Im*im) * scale
		}
	}
	subdiagonal, last, top := &p.hm[m-1][m], &p.last[m-1], &p.hm[0]
	for l := range lanes.Width {
		factor, closing := max(math.Abs(first[l]), math.Abs(second[l]))*p.reach[m-1][l], p.open[l]
		err, share := p.beta[l]*factor*p.weight[l], factor*subdiagonal[l]
		if room {
			if err > tolerance[l] || share*share > relative[l]*relative[l]*(top[0][l]*top[0][l]+top[1][l]*top[1][l]) {
				closing = 0
			}
		}
		if closing != 0 {
			p.err[l] = err
		}
		last[l], p.size[l], p.open[l] = closing, p.size[l]+p.open[l], p.open[l]-closing
	}
}

// growthLimitGo is the factor by which h could grow, up to most, before the space holds a mode that
// grows too fast for the approximant; 0 if it holds one already. Such a mode shows as a change of sign
// in the characteristic polynomial, so this runs through extend's recurrence for the probes, the most lenient first.
//
//lanes:kernel GrowthLimit
func (s *Space) growthLimitGo(most float64) (room vec) {
	p := s.projection
	for l := range lanes.Width {
		room[l] = most
	}
	for k := phi.Probes - 1; k >= 0; k-- {
		var value vec
		probe, series := &s.probes[k], &p.mixed
		for l := range lanes.Width {
			value[l] = 1
		}
		for m := 0; m < s.largest; m++ {
			series[m] = value
			for l := range lanes.Width {
				value[l] *= probe.Shift
			}
			column, last := p.monic[m][:m+1], &p.last[m]
			for i := range column {
				for l := range lanes.Width {
					value[l] -= column[i][l] * series[i][l]
				}
			}
			for l := range lanes.Width {
				if last[l] != 0 && value[l] < 0 {
					room[l] = probe.GrowthLimit
				}
			}
		}
	}
	return room
}
