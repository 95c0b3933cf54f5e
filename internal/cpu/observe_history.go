package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
)

// stepOverhead is what a stored step takes beside its state, in values.
const stepOverhead = 16

// historyObserver stores every accepted step.
type historyObserver struct {
	passive
	block *block
}

func newHistoryObserver(b *block) observer {
	if b.job.Histories == nil {
		return nil
	}
	return &historyObserver{block: b}
}

func (o *historyObserver) observe() error {
	b, n := o.block, len(o.block.y0)
	b.interpolate()
	for l := range b.lanes {
		s := &b.lanes[l]
		if !s.accepted {
			continue
		}
		step := engine.StoredStep{
			Start: s.start, H: s.control.H, Segment: b.reactor.segment[l],
			State: make([]float64, n), Changes: make([]float32, 0, n*(len(b.dense)-1)),
		}
		lanes.Extract(step.State, b.y0, l)
		for _, coefficients := range b.dense[1:] {
			for i := range coefficients {
				step.Changes = append(step.Changes, float32(coefficients[i][l]))
			}
		}
		history := &b.job.Histories[s.system]
		history.Steps = append(history.Steps, step)
		if b.job.stored.Add(int64(n+stepOverhead)) <= int64(b.settings.StoredValues) {
			continue
		}
		if b.job.Len() > 1 {
			return engine.ErrHistoriesFull
		}
		s.control.Status, s.done = engine.TooManySteps, true
	}
	return nil
}

func (o *historyObserver) finish(l int) {
	b := o.block
	history := &b.job.Histories[b.lanes[l].system]
	history.Last = make([]float64, len(b.y0))
	lanes.Extract(history.Last, b.y0, l)
}
