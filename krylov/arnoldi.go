// Package krylov computes φ(τA) b, with φ(z) = (eᶻ − 1)/z, for τ = h/3, 2h/3 and h.
//
// It works on eight independent systems at a time, in Krylov spaces of the
// shift-invert operator B = (I − hA/10)⁻¹, whose size hardly grows with stiffness.
// Its API is for package exp4: it names internal types.
package krylov

import (
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/phi"
)

type vec = lanes.Vec

// Space is a Krylov space in each lane, with B Vm[:m] = Vm[:m+1] Hm.
type Space struct {
	*projection
	operator *phi.Operator
	poles    [3][phi.Poles]pole
	probes   [phi.Probes]pole
	limit    int

	vm      [][]vec
	size    [lanes.Width]int
	largest int
}

// projection is all whose size does not depend on that of the system. It holds no
// pointer, so that Go aligns it to a cache line.
type projection struct {
	hm      [phi.MaxSize][phi.MaxSize + 1]vec // by column
	inverse [phi.MaxSize]vec                  // of the subdiagonal; 0 past a lane's size
	last    [phi.MaxSize]vec                  // 1 at a lane's last vector, and otherwise 0
	beta    vec
	phiHm   [3][phi.MaxSize]vec // φ(τA) b = B Vm phiHm

	// series has a number for each pole: first the residuals' pᵢ, then Hyman's xᵢ.
	series [phi.MaxSize + 1][phi.Poles]complexVec
	// remainder is the next of the series, before its division by the subdiagonal.
	remainder   [phi.Poles]complexVec
	mixed       [phi.MaxSize]vec
	coordinates [phi.MaxSize + 1]vec
}

type complexVec struct{ re, im vec }

// NewSpace takes all the memory that a Space will need.
func NewSpace(operator *phi.Operator) *Space {
	n := len(operator.Metric)
	s := &Space{projection: new(projection), operator: operator, limit: min(n, phi.MaxSize)}
	s.setPoles()
	for range s.limit + 1 {
		s.vm = append(s.vm, make([]vec, n))
	}
	return s
}

// Build runs Arnoldi's process on b in each lane, until the error of
// φ(thirds·hA/3) b is within tolerance and, if the space has room, within
// relative times the size of B b. It reports the lanes that met the tolerance; a
// space of full size always does.
func (s *Space) Build(b []vec, thirds int, tolerance vec, relative float64) (converged [lanes.Width]bool) {
	open := lanes.Splat(1) // 1 while a lane's space grows
	s.normalise(s.vm[0], b, &s.beta, &s.inverse[0])
	for m, growing := 1, lanes.Width; growing > 0; m++ {
		w := s.vm[m]
		s.operator.Apply(w, s.vm[m-1], open)
		s.orthogonalise(m)
		err, share := s.estimate(m, thirds)
		s.last[m-1] = vec{}
		for l := range open {
			// Written so that a NaN closes its lane, unconverged.
			first := s.hm[0][0][l]*s.hm[0][0][l] + s.hm[0][1][l]*s.hm[0][1][l]
			wanting := err[l] > tolerance[l] || relative > 0 && share[l]*share[l] > relative*relative*first
			if open[l] != 0 && (!wanting || m == s.limit) {
				open[l], s.size[l], s.last[m-1][l] = 0, m, 1
				converged[l] = err[l] <= tolerance[l] || m == len(b)
				growing--
			}
		}
		s.largest = m
	}
	for third := range thirds {
		s.sumPoles(s.phiHm[third][:s.largest], &s.poles[third])
	}
	return converged
}

// Size is the dimension m of a lane's space.
func (s *Space) Size(lane int) int { return s.size[lane] }

// orthogonalise makes one pass of classical Gram–Schmidt, and fills column m of Hm.
// Neither the products nor their estimates rely on orthogonality.
func (s *Space) orthogonalise(m int) {
	w, column := s.vm[m], &s.hm[m-1]
	project(column[:m], s.coordinates[:m], s.vm, w, s.operator.Metric)
	lanes.Accumulate(w, s.coordinates[:m], s.vm)
	s.normalise(w, w, &column[m], &s.inverse[m-1])
}

func (s *Space) normalise(dst, x []vec, norm, inverse *vec) {
	*norm = lanes.Norm(x, s.operator.Metric)
	invert(inverse, norm)
	lanes.ScaleTo(dst, *inverse, x)
}

// projectGo sets products[j] = Σ metric·w·basis[j], and negated[j] to its negative.
//
//lanes:kernel project
func projectGo(products, negated []vec, basis [][]vec, w, metric []vec) {
	last := len(products) - 1
	for j := 0; j <= last; j += 3 {
		var p, q, r vec
		u, v, x := basis[j], basis[min(j+1, last)], basis[min(j+2, last)]
		for i := range w {
			weight, wi, a, b, c := &metric[i], &w[i], &u[i], &v[i], &x[i]
			for l := range lanes.Width {
				weighted := weight[l] * wi[l]
				p[l] += weighted * a[l]
				q[l] += weighted * b[l]
				r[l] += weighted * c[l]
			}
		}
		products[j], products[min(j+1, last)], products[min(j+2, last)] = p, q, r
	}
	for j := range products {
		for l := range lanes.Width {
			negated[j][l] = -products[j][l]
		}
	}
}

// invertGo gives 0 for a norm of 0, so that a zero vector stays one.
//
//lanes:kernel invert
func invertGo(inverse, norm *vec) {
	for l := range lanes.Width {
		r := 1 / norm[l]
		if norm[l] == 0 {
			r = 0
		}
		inverse[l] = r
	}
}
