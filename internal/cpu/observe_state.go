package cpu

import "slices"

// stateObserver replaces the input of each system that has not failed with its last state.
type stateObserver struct {
	passive
	block *block
}

func newStateObserver(b *block) observer {
	if !b.job.Overwrite {
		return nil
	}
	return &stateObserver{block: b}
}

func (o *stateObserver) finish(l int) {
	b, s := o.block, &o.block.lanes[l]
	if s.control.Status.Failed() {
		return
	}
	if s.until == 0 { // it keeps its bits, unless it needs a repair
		if y := b.input(s.system); slices.Min(y) < 0 {
			b.tables.Physical(y, slices.Clone(y))
		}
		return
	}
	temperature, y, moles := b.lastState(l)
	copy(b.input(s.system), y)
	b.job.T[s.system], b.job.P[s.system] = temperature, b.pressure(l, s.control.Time, temperature, moles)
}
