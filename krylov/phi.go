package krylov

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/phi"
)

// sumPolesGo sets y = β Σ Re weight·(Hm − σ)⁻¹ e₁. Hyman's method solves each system
// by recurring upward from xₘ = 1 and then scaling by what the first row gives.
//
//lanes:kernel sumPoles
func (s *Space) sumPolesGo(y []vec, poles *[phi.Poles]phi.Pole) {
	p := s.projection
	for l := range lanes.Width {
		var re, im [phi.Poles]float64
		for i := len(y) - 1; i >= 0; i-- {
			x, last := &p.series[i], &p.last[i]
			for k := range phi.Poles {
				re[k] += last[l]
				x[k].re[l], x[k].im[l] = re[k], im[k]
			}
			shift(&re, &im, x, poles, &p.monic[i][i], l)
			for j := i + 1; j < len(y); j++ {
				subtract(&re, &im, p.monic[j][i][l], &p.series[j], l)
			}
		}
		first := &p.series[len(y)]
		for k := range phi.Poles {
			first[k].re[l], first[k].im[l] = re[k], im[k]
		}
	}
	for l := range lanes.Width {
		first := &p.series[len(y)]
		for k := range phi.Poles {
			re, im, weight := first[k].re[l], first[k].im[l], &poles[k].Weight
			scale := p.beta[l] / (re*re + im*im)
			first[k].re[l], first[k].im[l] = (weight.Re*re+weight.Im*im)*scale, (weight.Im*re-weight.Re*im)*scale
		}
	}
	for l := range lanes.Width {
		var re, im [phi.Poles]float64
		for k := range phi.Poles {
			re[k], im[k] = p.series[len(y)][k].re[l], p.series[len(y)][k].im[l]
		}
		for i := range y {
			var plus, minus float64
			x := &p.series[i]
			for k := range phi.Poles {
				plus += im[k] * x[k].im[l]
				minus += re[k] * x[k].re[l]
			}
			plus -= minus
			y[i][l] = plus * p.reach[i][l]
		}
	}
}

// shift multiplies each pole's number, which is also in x, by σ − diagonal.
func shift(re, im *[phi.Poles]float64, x *[phi.Poles]complexVec, poles *[phi.Poles]phi.Pole, diagonal *vec, l int) {
	for k := range phi.Poles {
		a := poles[k].Shift.Re - diagonal[l]
		re[k] *= a
		im[k] *= a
		b := poles[k].Shift.Im
		re[k] -= b * x[k].im[l]
		im[k] += b * x[k].re[l]
	}
}

// subtract takes a multiple of x from each pole's number.
func subtract(re, im *[phi.Poles]float64, factor float64, x *[phi.Poles]complexVec, l int) {
	for k := range phi.Poles {
		re[k] -= factor * x[k].re[l]
		im[k] -= factor * x[k].im[l]
	}
}

// Phi sets dst = φ(thirds·hA/3) b, for thirds up to that of Build.
func (s *Space) Phi(dst []vec, thirds int) {
	clear(dst)
	s.image(s.phiHm[thirds-1][:s.largest])
	s.Accumulate(dst, s.coordinates[:s.largest+1], s.vm)
}

// AddProduct adds hA·Σ weights[i]·φ((i+1)·hA/3) b to dst. It needs no A, since
// hA·B x = (B x − x)/Gamma.
func (s *Space) AddProduct(dst []vec, weights [3]float64) {
	s.mix(&weights)
	s.Accumulate(dst, s.coordinates[:s.largest+1], s.vm)
}

// mixGo sets the coordinates to those of AddProduct's sum.
//
//lanes:kernel mix
func (s *Space) mixGo(weights *[3]float64) {
	p := s.projection
	x, a, b, c := p.mixed[:s.largest], weights[0], weights[1], weights[2]
	for i := range x {
		for l := range lanes.Width {
			x[i][l] = (a*p.phiHm[0][i][l] + b*p.phiHm[1][i][l] + c*p.phiHm[2][i][l]) * (1 / phi.Gamma)
		}
	}
	s.imageGo(x)
	for i := range x {
		for l := range lanes.Width {
			p.coordinates[i][l] -= x[i][l]
		}
	}
}

// imageGo sets the coordinates to those of B Vm x.
//
//lanes:kernel image
func (s *Space) imageGo(x []vec) {
	p := s.projection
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
