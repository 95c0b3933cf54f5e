package krylov

import (
	"math"

	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/phi"
)

// recurrence holds, for one shift σ, the scaled characteristic polynomials of Hm:
//
//	p₀ = 1,   h(m+1,m) pₘ = σ pₘ₋₁ − Σ h(i,m) pᵢ₋₁.
//
// The residual of (B − σ) x = b in the space of size m is β vₘ₊₁/pₘ.
type recurrence struct{ re, im [phi.MaxSize + 1]lanes.Vec }

// extend appends pₘ, and returns it before the division by h(m+1,m).
func (p *recurrence) extend(s *Space, m int, shift complex128) (re, im lanes.Vec) {
	p.re[0] = lanes.Splat(1)
	column := s.hm[m-1][:m]
	re, im = lanes.Dot(column, p.re[:m]), lanes.Dot(column, p.im[:m])
	for l := range re {
		x, y := p.re[m-1][l], p.im[m-1][l]
		re[l] = real(shift)*x - imag(shift)*y - re[l]
		im[l] = real(shift)*y + imag(shift)*x - im[l]
	}
	p.re[m], p.im[m] = lanes.Mul(&re, &s.inverse[m-1]), lanes.Mul(&im, &s.inverse[m-1])
	return re, im
}

// estimate is for φ(thirds·hA/3) b in the space of size m, while Vm[m] is not yet
// normalised. The error is a known function of A times β Vm[m]. factor is the
// largest of a few values of that function, and weight the vector's error norm.
func (s *Space) estimate(m, thirds int) (factor, weight lanes.Vec) {
	var samples [phi.Samples]lanes.Vec
	for j := range s.residuals {
		pole := &s.poles[thirds-1][j]
		re, im := s.residuals[j].extend(s, m, pole.Shift)
		for l := range re {
			scale := 1 / (re[l]*re[l] + im[l]*im[l])
			for i, e := range &pole.Error {
				samples[i][l] += (real(e)*re[l] + imag(e)*im[l]) * scale
			}
		}
	}
	for l, square := range lanes.SquaredNorm(s.vm[m], s.operator.ErrorMetric) {
		for i := range samples {
			factor[l] = max(factor[l], math.Abs(samples[i][l]))
		}
		weight[l] = math.Sqrt(square)
	}
	return factor, weight
}

// Headroom is the factor by which h could grow, up to most, before the space
// holds a mode that grows too fast for the approximant; 0 if it holds one already.
// Such a mode shows as a change of sign in the characteristic polynomial.
func (s *Space) Headroom(most float64) lanes.Vec {
	headroom := lanes.Splat(most)
	p := &s.residuals[0]
	for probe := phi.Probes - 1; probe >= 0; probe-- {
		for m := 1; m <= s.largest; m++ {
			value, _ := p.extend(s, m, complex(phi.ProbeShift(probe), 0))
			for l, size := range s.size {
				if size == m && value[l] < 0 {
					headroom[l] = phi.Headroom(probe)
				}
			}
		}
	}
	return headroom
}
