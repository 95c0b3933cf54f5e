// Package krylov computes φ(τA) b, with φ(z) = (eᶻ − 1)/z, for τ = h/3, 2h/3 and h.
//
// It works on eight independent systems at a time, in Krylov spaces of the
// shift-invert operator B = (I − hA/10)⁻¹, whose size hardly grows with stiffness.
// Its API is for package exp4: it names internal types.
package krylov

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/phi"
)

type vec = lanes.Vec

// Operator sets dst = factor·B src in each lane. It may use one more entry of dst, beyond its length.
type Operator func(dst, src []vec, factor *vec)

// Space is a Krylov space in each lane, with B Vm[:m] = Vm[:m+1] Hm.
type Space struct {
	*lanes.Unit
	*projection
	apply  Operator
	poles  phi.Table
	probes [phi.Probes]phi.Probe
	limit  int

	metric, errorMetric []vec
	vm                  [][]vec
	largest             int
}

// projection is all whose size does not depend on that of the system. It holds no
// pointer, so that Go aligns it to a cache line.
type projection struct {
	hm [phi.MaxSize][phi.MaxSize + 1]vec // by column
	// monic is similar to Hm and has a subdiagonal of ones: its row and column i are
	// divided and multiplied by reach[i], the product of Hm's subdiagonal down to that row.
	monic     [phi.MaxSize][phi.MaxSize]vec
	reach     [phi.MaxSize + 1]vec
	last      [phi.MaxSize]vec // 1 at a lane's last vector, and otherwise 0
	beta      vec
	open      vec                 // 1 while a lane's space grows
	size, err vec                 // the latter is the estimate at that size
	weight    vec                 // the error norm of the newest vector
	phiHm     [3][phi.MaxSize]vec // φ(τA) b = B Vm phiHm

	// series has a number for each pole: first the residuals' pᵢ, then Hyman's xᵢ.
	series      [phi.MaxSize + 1][phi.Poles]complexVec
	mixed       [phi.MaxSize]vec
	coordinates [phi.MaxSize + 1]vec
}

type complexVec struct{ re, im vec }

// NewSpace takes all the memory that a Space will need. metric weighs its inner product, and
// errorMetric the squared norm of an error.
func NewSpace(unit *lanes.Unit, operator Operator, metric, errorMetric []vec) *Space {
	n := len(metric)
	s := &Space{Unit: unit, projection: new(projection), apply: operator, limit: min(n, phi.MaxSize), metric: metric, errorMetric: errorMetric}
	s.poles, s.probes = *phi.Approximant(), phi.GrowthProbes
	for range s.limit + 1 {
		s.vm = append(s.vm, make([]vec, n, n+1))
	}
	return s
}

// Build runs Arnoldi's process on b in each lane, until the error of
// φ(thirds·hA/3) b is within tolerance and, if the space has room, within
// relative times the size of B b, which may be infinite. It reports the lanes that met the tolerance; a
// space of full size always does.
func (s *Space) Build(b []vec, thirds int, tolerance, relative vec) (converged [lanes.Width]bool) {
	s.begin(b)
	for m := 1; s.growing(); m++ {
		s.apply(s.vm[m], s.vm[m-1], &s.open)
		s.orthogonalise(m)
		s.extend(m, &s.poles[thirds-1])
		s.estimateError(m, &s.poles[thirds-1], &tolerance, &relative, m < s.limit)
		s.largest = m
	}
	for l := range converged {
		converged[l] = s.err[l] <= tolerance[l] || s.Size(l) == len(b)
	}
	for third := range thirds {
		s.sumPoles(s.phiHm[third][:s.largest], &s.poles[third])
	}
	return converged
}

func (s *Space) growing() bool {
	var open uint64
	for _, x := range &s.open {
		open |= math.Float64bits(x)
	}
	return open != 0
}

// Size is the dimension m of a lane's space.
func (s *Space) Size(lane int) int { return int(s.size[lane]) }

// beginGo opens a space on b in every lane.
//
//lanes:kernel begin
func (s *Space) beginGo(b []vec) {
	s.beta = s.Norm(b, s.metric)
	s.ScaleTo(s.vm[0], reciprocal(s.beta), b)
	p := s.projection
	for l := range lanes.Width {
		p.open[l], p.size[l], p.reach[0][l] = 1, 0, 1
		for k := range phi.Poles {
			p.series[0][k].re[l], p.series[0][k].im[l] = 1, 0
		}
	}
}

// orthogonaliseGo makes one pass of classical Gram–Schmidt, and fills column m of Hm.
// Neither the products nor their estimates rely on orthogonality.
//
//lanes:kernel orthogonalise
func (s *Space) orthogonaliseGo(m int) {
	w := s.vm[m]
	column := s.hm[m-1][:m]
	s.project(column, w)
	s.Accumulate(w, s.coordinates[:m-1], s.vm)
	last, product := s.vm[m-1], column[m-1]
	var norm, weight vec
	metric, errorMetric := s.metric, s.errorMetric
	for i := range w {
		x, v, a, b := &w[i], &last[i], &metric[i], &errorMetric[i]
		for l := range lanes.Width {
			rest := x[l] - product[l]*v[l]
			square := rest * rest
			x[l] = rest
			norm[l] += square * a[l]
			weight[l] += square * b[l]
		}
	}
	for l := range lanes.Width {
		norm[l], s.weight[l] = math.Sqrt(norm[l]), math.Sqrt(weight[l])
	}
	s.ScaleTo(w, reciprocal(norm), w)
	s.closeColumn(m, norm)
}

// closeColumn sets the subdiagonal of column m of Hm, and the same column of monic.
func (p *projection) closeColumn(m int, subdiagonal vec) {
	var product vec
	column, monic, reach := &p.hm[m-1], &p.monic[m-1], p.reach[m-1:]
	for l := range lanes.Width {
		column[m][l], reach[1][l] = subdiagonal[l], reach[0][l]*subdiagonal[l]
		monic[m-1][l], product[l] = column[m-1][l], 1
	}
	for i := m - 2; i >= 0; i-- {
		to, from, below := &monic[i], &column[i], &p.hm[i][i+1]
		for l := range lanes.Width {
			product[l] *= below[l]
			to[l] = from[l] * product[l]
		}
	}
}

// project sets products[j] = Σ metric·w·Vm[j], and the coordinates to their negatives.
func (s *Space) project(products, w []vec) {
	last := len(products) - 1
	for j := 0; j <= last; j += 3 {
		var p, q, r vec
		metric, u, v, x := s.metric, s.vm[j], s.vm[min(j+1, last)], s.vm[min(j+2, last)]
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
		product, negated := &products[j], &s.coordinates[j]
		for l := range lanes.Width {
			negated[l] = -product[l]
		}
	}
}

// reciprocal gives 0 for a norm of 0, so that a zero vector stays one.
func reciprocal(norm vec) (r vec) {
	for l := range lanes.Width {
		if r[l] = 1 / norm[l]; norm[l] == 0 {
			r[l] = 0
		}
	}
	return r
}
