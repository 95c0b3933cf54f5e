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

func newRodas4(s *stepper) *rodas4 {
	r := &rodas4{stepper: s}
	allocate(len(s.y0), &r.d, &r.carried)
	for i := range r.k {
		allocate(len(s.y0), &r.k[i])
	}
	return r
}

func (r *rodas4) attempt() {
	r.factor(rodas.Gamma)
	one, gamma := lanes.Splat(1), lanes.Splat(rodas.Gamma)
	lanes.ScaleTo(r.carried, r.h, r.f0)
	r.linear.apply(r.k[0], r.carried, gamma)
	for s := 1; s < rodas.Stages; s++ {
		lanes.Combine(r.y1, rodas.A[s][:s], r.k[:s]...)
		lanes.AxpyTo(r.y1, one, r.y0, r.y1)
		r.reactor.derive(r.d, r.y1, false)
		lanes.Combine(r.carried, rodas.C[s][:s], r.k[:s]...)
		lanes.AxpyTo(r.carried, r.h, r.d, r.carried)
		r.linear.apply(r.k[s], r.carried, gamma)
	}
	last := r.k[rodas.Stages-1]
	lanes.AxpyTo(r.y1, one, last, r.y1)
	r.weighErrors()
	for l, err := range lanes.Norm(last, r.errorMetric) {
		r.verdicts[l].estimate(err)
	}
}

func (r *rodas4) interpolate(cubic *[4][]vec) {
	for i := range rodas.Dense {
		lanes.Combine(cubic[i+1], rodas.Dense[i][:], r.k[:]...)
	}
}
