package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
)

// rosenbrock takes the steps of any engine.Tableau.
type rosenbrock struct {
	*stepper
	tableau     *engine.Tableau
	powers      [][]float64 // of the dense output
	gamma       vec
	k           [][]vec
	d, coupling []vec
}

func newRosenbrock(s *stepper, tableau *engine.Tableau) *rosenbrock {
	r := &rosenbrock{stepper: s, tableau: tableau, powers: tableau.Powers(), gamma: lanes.Splat(tableau.Gamma)}
	allocate(len(s.f0), &r.d, &r.coupling)
	for range tableau.Stages() {
		r.k = append(r.k, make([]vec, len(s.f0), len(s.f0)+1))
	}
	return r
}

func (r *rosenbrock) attempt() {
	r.factor()
	r.ScaleTo(r.coupling, r.h, r.f0)
	r.linear.apply(r.k[0], r.coupling, &r.gamma)
	for s := 1; s < len(r.k); s++ {
		r.startStage(r.k[:s], r.tableau.A[s], r.tableau.C[s])
		r.rightHandSideAtY1(r.d)
		r.AxpyTo(r.coupling, r.h, r.d, r.coupling)
		r.linear.apply(r.k[s], r.coupling, &r.gamma)
	}
	last := r.k[len(r.k)-1]
	r.move(r.y1, r.y1, &one, last)
	r.estimateError(&one, last)
}

// startStageGo sets y1 = y0 + Σ a k and coupling = Σ c k, over the earlier stages.
//
//lanes:kernel startStage
func (r *rosenbrock) startStageGo(earlier [][]vec, a, c []float64) {
	active := r.linear.active
	for i := range active {
		var step, coupling vec
		for j := range earlier {
			k, weight, share := &earlier[j][i], a[j], c[j]
			for l := range lanes.Width {
				x := k[l]
				step[l] += weight * x
				coupling[l] += share * x
			}
		}
		from, to := &r.y0[active[i]], &r.y1[active[i]]
		for l := range lanes.Width {
			to[l] = from[l] + step[l]
		}
		r.coupling[i] = coupling
	}
}

func (r *rosenbrock) interpolate() {
	for i, weights := range r.powers {
		r.Combine(r.d, weights, r.k...)
		r.move(r.dense[i+1], r.origin, &one, r.d)
	}
}

func (r *rosenbrock) slopeError() []vec {
	var back vec
	for l, h := range r.h {
		back[l] = -h
	}
	r.Combine(r.d, r.powers[0], r.k...)
	r.AxpyTo(r.d, back, r.f0, r.d)
	return r.d
}
