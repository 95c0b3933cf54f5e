package cpu

import "github.com/exp4/exp4/internal/engine"

// interpolantObserver hands on the dense output of each accepted step.
type interpolantObserver struct {
	passive
	block       *block
	interpolant engine.Interpolant
}

func newInterpolantObserver(b *block) observer {
	if b.job.OnInterpolant == nil {
		return nil
	}
	return &interpolantObserver{block: b, interpolant: b.newInterpolant()}
}

func (o *interpolantObserver) observe() error {
	b, p := o.block, &o.interpolant
	b.interpolate()
	for l := range b.lanes {
		if b.lanes[l].accepted {
			b.extract(p, l)
			if err := b.job.OnInterpolant(*p); err != nil {
				return err
			}
		}
	}
	return nil
}
