package krylov

import (
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/phi"
)

// evaluate sets phiHm for every τ up to thirds·h/3.
func (s *Space) evaluate(thirds int) {
	var rows [phi.MaxSize][phi.MaxSize]lanes.Vec
	for j := range s.largest {
		for i := range j + 1 {
			rows[i][j] = s.hm[j][i]
		}
	}
	for third := range thirds {
		clear(s.phiHm[third][:s.largest])
		for j := range s.poles[third] {
			s.addPole(s.phiHm[third][:s.largest], &s.poles[third][j], &rows)
		}
	}
}

// addPole adds β Re Weight·(Hm − σ)⁻¹ e₁ to y. Hyman's method solves the system
// by recurring upward from xₘ = 1 and then scaling by what the first row gives.
func (s *Space) addPole(y []lanes.Vec, pole *phi.Pole, rows *[phi.MaxSize][phi.MaxSize]lanes.Vec) {
	var xRe, xIm [phi.MaxSize]lanes.Vec
	var re, im lanes.Vec // row i of (σ − Hm) x, without its subdiagonal
	m := len(y)
	for i := m - 1; i >= 0; i-- {
		xRe[i], xIm[i] = lanes.Mul(&re, &s.inverse[i]), lanes.Mul(&im, &s.inverse[i])
		for l, size := range s.size {
			if size == i+1 {
				xRe[i][l], xIm[i][l] = 1, 0
			}
		}
		re, im = lanes.Dot(rows[i][i:m], xRe[i:m]), lanes.Dot(rows[i][i:m], xIm[i:m])
		for l := range re {
			re[l] = real(pole.Shift)*xRe[i][l] - imag(pole.Shift)*xIm[i][l] - re[l]
			im[l] = real(pole.Shift)*xIm[i][l] + imag(pole.Shift)*xRe[i][l] - im[l]
		}
	}
	var byRe, byIm lanes.Vec
	for l := range re {
		scale := s.beta[l] / (re[l]*re[l] + im[l]*im[l])
		byRe[l] = -(real(pole.Weight)*re[l] + imag(pole.Weight)*im[l]) * scale
		byIm[l] = (imag(pole.Weight)*re[l] - real(pole.Weight)*im[l]) * scale
	}
	lanes.Axpy(y, byRe, xRe[:m])
	lanes.Axpy(y, byIm, xIm[:m])
}

// Phi sets dst = φ(thirds·hA/3) b, for thirds up to that of Build.
func (s *Space) Phi(dst []lanes.Vec, thirds int) {
	image := s.image(&s.phiHm[thirds-1])
	clear(dst)
	s.expand(dst, &image)
}

// AddProduct adds hA·Σ weights[i]·φ((i+1)·hA/3) b to dst. It needs no A, since
// hA·B x = (B x − x)/Gamma.
func (s *Space) AddProduct(dst []lanes.Vec, weights [3]float64) {
	var x [phi.MaxSize]lanes.Vec
	m := s.largest
	for third, weight := range weights {
		lanes.Axpy(x[:m], lanes.Splat(weight/phi.Gamma), s.phiHm[third][:m])
	}
	image := s.image(&x)
	lanes.Axpy(image[:m], lanes.Splat(-1), x[:m])
	s.expand(dst, &image)
}

// image gives the coordinates of B Vm x.
func (s *Space) image(x *[phi.MaxSize]lanes.Vec) (image [phi.MaxSize + 1]lanes.Vec) {
	for j := range s.largest {
		lanes.Axpy(image[:j+2], x[j], s.hm[j][:j+2])
	}
	return image
}

func (s *Space) expand(dst []lanes.Vec, coordinates *[phi.MaxSize + 1]lanes.Vec) {
	for i, v := range s.vm[:s.largest+1] {
		lanes.Axpy(dst, coordinates[i], v)
	}
}
