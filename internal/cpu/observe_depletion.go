package cpu

import "github.com/exp4/exp4/internal/engine"

// depletionObserver fails a system once a source has taken more of a species than there is.
type depletionObserver struct {
	passive
	block *block
}

func newDepletionObserver(b *block) observer {
	if b.job.Sources == nil {
		return nil
	}
	return &depletionObserver{block: b}
}

// observe withdraws such a step, so that no later observer reports it.
func (o *depletionObserver) observe() error {
	b := o.block
	for l := range b.lanes {
		s := &b.lanes[l]
		for k := 0; s.accepted && k < b.tables.Species; k++ {
			y := b.tables.Weights[k] * b.y1[k][l]
			if y >= 0 || b.job.Source(s.system, k, b.tables.Species) >= 0 {
				continue
			}
			b.allowAllNegative(l)
			if tolerance := b.settings.ATol + b.settings.RTol*max(b.input(s.system)[k], 0); y < -engine.MaxOverdraft*tolerance {
				s.control.Status, s.accepted, s.done = engine.Depleted, false, true
			}
		}
	}
	return nil
}
