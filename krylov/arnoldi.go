// Package krylov computes φ(τA) b, with φ(z) = (eᶻ − 1)/z, for τ = h/3, 2h/3 and h.
//
// It works on eight independent systems at a time, in Krylov spaces of the
// shift-invert operator B = (I − hA/10)⁻¹, whose size hardly grows with stiffness.
// Its API is for package exp4: it names internal types.
package krylov

import (
	"math"

	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/phi"
)

// Space is a Krylov space in each lane, with B Vm[:m] = Vm[:m+1] Hm.
type Space struct {
	operator *phi.Operator
	poles    *phi.Table
	limit    int

	vm      [][]lanes.Vec
	hm      [phi.MaxSize][phi.MaxSize + 1]lanes.Vec // by column
	inverse [phi.MaxSize]lanes.Vec                  // of the subdiagonal; 0 past a lane's size
	beta    lanes.Vec
	size    [lanes.Width]int
	largest int
	phiHm   [3][phi.MaxSize]lanes.Vec // φ(τA) b = B Vm phiHm

	residuals [phi.Poles]recurrence
	weighted  []lanes.Vec
}

// NewSpace takes all the memory that a Space will need.
func NewSpace(operator *phi.Operator) *Space {
	n := len(operator.Metric)
	s := &Space{operator: operator, poles: phi.Approximant(), limit: min(n, phi.MaxSize), weighted: make([]lanes.Vec, n)}
	for range s.limit + 1 {
		s.vm = append(s.vm, make([]lanes.Vec, n))
	}
	return s
}

// Build runs Arnoldi's process on b in each lane, until the error of
// φ(thirds·hA/3) b is within tolerance and, if the space has room, within
// relative times the size of B b. It reports the lanes that met the tolerance; a
// space of full size always does.
func (s *Space) Build(b []lanes.Vec, thirds int, tolerance lanes.Vec, relative float64) (converged [lanes.Width]bool) {
	var open lanes.Vec // 1 while a lane's space grows
	s.beta = lanes.SquaredNorm(b, s.operator.Metric)
	for l := range open {
		s.beta[l], open[l] = math.Sqrt(s.beta[l]), 1
	}
	lanes.ScaleTo(s.vm[0], reciprocals(&s.beta), b)

	for m := 1; open != (lanes.Vec{}); m++ {
		w := s.vm[m]
		s.operator.Apply(w, s.vm[m-1], open)
		s.orthogonalise(m)
		factor, weight := s.estimate(m, thirds)
		lanes.ScaleTo(w, s.inverse[m-1], w)
		for l := range open {
			// Written so that a NaN closes its lane, unconverged.
			err, first := s.beta[l]*factor[l]*weight[l], s.hm[0][0][l]*s.hm[0][0][l]+s.hm[0][1][l]*s.hm[0][1][l]
			share := factor[l] * s.hm[m-1][m][l]
			wanting := err > tolerance[l] || relative > 0 && share*share > relative*relative*first
			if open[l] != 0 && (!wanting || m == s.limit) {
				open[l], s.size[l] = 0, m
				converged[l] = err <= tolerance[l] || m == len(b)
			}
		}
		s.largest = m
	}
	s.evaluate(thirds)
	return converged
}

// Size is the dimension m of a lane's space.
func (s *Space) Size(lane int) int { return s.size[lane] }

// orthogonalise makes one pass of classical Gram–Schmidt, and fills column m of Hm.
// Neither the products nor their estimates rely on orthogonality.
func (s *Space) orthogonalise(m int) {
	w, column := s.vm[m], &s.hm[m-1]
	lanes.MulTo(s.weighted, s.operator.Metric, w)
	for i, v := range s.vm[:m] {
		column[i] = lanes.Dot(s.weighted, v)
	}
	minusOne := lanes.Splat(-1)
	for i, v := range s.vm[:m] {
		lanes.Axpy(w, lanes.Mul(&minusOne, &column[i]), v)
	}
	for l, square := range lanes.SquaredNorm(w, s.operator.Metric) {
		column[m][l] = math.Sqrt(square)
	}
	s.inverse[m-1] = reciprocals(&column[m])
}

// reciprocals gives 0 for a norm of 0, so that a zero vector stays one.
func reciprocals(norms *lanes.Vec) (r lanes.Vec) {
	for l, norm := range norms {
		if norm != 0 {
			r[l] = 1 / norm
		}
	}
	return r
}
