package krylov

import (
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/phi"
)

// pole is a phi.Pole in real numbers.
type pole struct {
	shift, weight number
	errors        [phi.Samples]number
}

type number struct{ re, im float64 }

func split(z complex128) number { return number{real(z), imag(z)} }

func (s *Space) setPoles() {
	for third, poles := range phi.Approximant() {
		for j, p := range poles {
			s.poles[third][j] = pole{split(p.Shift), split(p.Weight), [...]number{split(p.Error[0]), split(p.Error[1])}}
		}
	}
	for probe := range s.probes {
		s.probes[probe].shift.re = phi.ProbeShift(probe)
	}
}

// sumPolesGo sets y = β Σ Re weight·(Hm − σ)⁻¹ e₁. Hyman's method solves each system
// by recurring upward from xₘ = 1 and then scaling by what the first row gives.
// The poles take turns at each row, since one row must wait for the last.
//
//lanes:kernel sumPoles
func (p *projection) sumPolesGo(y []vec, poles *[phi.Poles]pole) {
	var zero vec
	for k := range poles {
		p.remainder[k].re, p.remainder[k].im = zero, zero
	}
	for i := len(y) - 1; i >= 0; i-- {
		row, later := y[i:], p.series[i:] // y is free until the end
		for j := range row {
			row[j] = p.hm[i+j][i]
		}
		for k := range poles {
			x, rest := &p.series[i][k], &p.remainder[k]
			inverse, last := &p.inverse[i], &p.last[i]
			for l := range lanes.Width {
				x.re[l], x.im[l] = rest.re[l]*inverse[l]+last[l], rest.im[l]*inverse[l]
			}
			re, im := shifted(x, &poles[k].shift)
			for j := range row {
				h, xj := &row[j], &later[j][k]
				for l := range lanes.Width {
					entry := h[l]
					re[l] -= entry * xj.re[l]
					im[l] -= entry * xj.im[l]
				}
			}
			rest.re, rest.im = re, im
		}
	}
	for i := range y {
		y[i] = zero
	}
	for k := range poles {
		var byRe, byIm vec
		rest, weight := &p.remainder[k], &poles[k].weight
		for l := range lanes.Width {
			re, im := rest.re[l], rest.im[l]
			scale := p.beta[l] / (re*re + im*im)
			byRe[l], byIm[l] = (weight.re*re+weight.im*im)*scale, (weight.im*re-weight.re*im)*scale
		}
		for i := range y {
			to, x := &y[i], &p.series[i][k]
			for l := range lanes.Width {
				to[l] = to[l] - byRe[l]*x.re[l] + byIm[l]*x.im[l]
			}
		}
	}
}

// shifted is σ x.
func shifted(x *complexVec, shift *number) (re, im vec) {
	a, b := shift.re, shift.im
	for l := range lanes.Width {
		re[l], im[l] = a*x.re[l]-b*x.im[l], a*x.im[l]+b*x.re[l]
	}
	return re, im
}

// Phi sets dst = φ(thirds·hA/3) b, for thirds up to that of Build.
func (s *Space) Phi(dst []vec, thirds int) {
	s.image(s.phiHm[thirds-1][:s.largest])
	clear(dst)
	lanes.Accumulate(dst, s.coordinates[:s.largest+1], s.vm)
}

// AddProduct adds hA·Σ weights[i]·φ((i+1)·hA/3) b to dst. It needs no A, since
// hA·B x = (B x − x)/Gamma.
func (s *Space) AddProduct(dst []vec, weights [3]float64) {
	for third := range weights {
		weights[third] /= phi.Gamma
	}
	x := s.mixed[:s.largest]
	lanes.Combine(x, weights[:], s.phiHm[0][:], s.phiHm[1][:], s.phiHm[2][:])
	s.image(x)
	lanes.AxpyTo(s.coordinates[:len(x)], lanes.Splat(-1), x, s.coordinates[:])
	lanes.Accumulate(dst, s.coordinates[:len(x)+1], s.vm)
}

// imageGo sets the coordinates to those of B Vm x.
//
//lanes:kernel image
func (p *projection) imageGo(x []vec) {
	for i := range len(x) + 1 {
		var sum vec
		for j := max(i-1, 0); j < len(x); j++ {
			h, xj := &p.hm[j][i], &x[j]
			for l := range lanes.Width {
				sum[l] += h[l] * xj[l]
			}
		}
		p.coordinates[i] = sum
	}
}
