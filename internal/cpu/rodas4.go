package cpu

import (
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/rodas"
)

// rodas4 is the Rosenbrock method that package rodas describes.
type rodas4 struct {
	*stepper
	k          [rodas.Stages][]vec
	d, carried []vec
}

var gamma = lanes.Splat(rodas.Gamma)

func newRodas4(s *stepper) *rodas4 {
	r := &rodas4{stepper: s}
	allocate(len(s.f0), &r.d, &r.carried)
	for i := range r.k {
		r.k[i] = make([]vec, len(s.f0), len(s.f0)+1)
	}
	return r
}

func (r *rodas4) attempt() {
	r.factor(rodas.Gamma)
	r.ScaleTo(r.carried, r.h, r.f0)
	r.linear.apply(r.k[0], r.carried, &gamma)
	for s := 1; s < rodas.Stages; s++ {
		r.approach(r.k[:s], &rodas.A[s], &rodas.C[s])
		r.deriveAtY1(r.d)
		r.AxpyTo(r.carried, r.h, r.d, r.carried)
		r.linear.apply(r.k[s], r.carried, &gamma)
	}
	last := r.k[rodas.Stages-1]
	r.move(r.y1, r.y1, &one, last)
	r.estimateError(&one, last)
}

// approachGo sets y1 = y0 + Σ a k and carried = Σ c k, over the earlier stages.
//
//lanes:kernel approach
func (r *rodas4) approachGo(earlier [][]vec, a, c *rodas.Row) {
	moving := r.linear.moving
	for i := range moving {
		var step, carried vec
		for j := range earlier {
			k, weight, share := &earlier[j][i], a[j], c[j]
			for l := range lanes.Width {
				x := k[l]
				step[l] += weight * x
				carried[l] += share * x
			}
		}
		from, to := &r.y0[moving[i]], &r.y1[moving[i]]
		for l := range lanes.Width {
			to[l] = from[l] + step[l]
		}
		r.carried[i] = carried
	}
}

func (r *rodas4) interpolate(cubic *[4][]vec) {
	for i := range rodas.Dense {
		r.Combine(r.d, rodas.Dense[i][:], r.k[:]...)
		r.move(cubic[i+1], r.origin, &one, r.d)
	}
}
