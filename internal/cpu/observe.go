package cpu

import (
	"github.com/exp4/exp4/internal/ignition"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/log"
)

// logBuffer is the number of records that a worker gathers before it hands them on.
const logBuffer = 1024

func (b *block) record(s *lane, start float64, v *verdict, accepted bool) {
	if b.queue.Logged == nil || b.queue.Logged[s.system] == 0 {
		return
	}
	b.steps = append(b.steps, log.Step{
		System: s.system, T: start, H: s.control.H, Err: v.err,
		M: int(v.krylov[0]), M1: int(v.krylov[1]), M2: int(v.krylov[2]), Accepted: accepted,
	})
	if len(b.steps) == logBuffer {
		b.flushLog()
	}
}

func (b *block) flushLog() {
	if len(b.steps) > 0 {
		b.queue.deliver(b.steps)
		b.steps = b.steps[:0]
	}
}

// observe shows a lane's accepted step to all who asked for it, and reports
// whether the system's event is certain.
func (b *block) observe(l int, start float64) (certain bool) {
	q, s := b.queue, &b.lanes[l]
	if q.Diagnostics != nil {
		for k, weight := range b.tables.Weights {
			s.lowestY = min(s.lowestY, weight*b.y1[k][l])
		}
	}
	if q.OnArc != nil {
		b.arc.Start, b.arc.H, b.arc.End = start, s.control.H, s.control.Time
		for i, c := range b.cubic {
			lanes.Extract(b.arc.Cubic[i], c, l)
		}
		lanes.Extract(b.arc.Last, b.y1, l)
		if err := q.OnArc(b.arc); err != nil {
			q.stop(err)
		}
	}
	if q.Event.Kind == ignition.None {
		return false
	}
	step := b.signals.step(l)
	for i, c := range b.cubic {
		step.Species[i] = c[max(s.watch.Signal, 0)][l]
	}
	step.Start, step.H, step.Volume = start, s.control.H, b.reactor.segment[l].Over(start, s.control.H)
	return s.tracker.Observe(&s.watch, &step)
}

// signals reduces the dense output to what an event watches.
type signals struct {
	valences  []float64
	oxidisers *lanes.Sums

	temperature, moles, oxidiser [4]vec
}

func newSignals(t *kinetics.Tables) signals {
	var oxidisers []lanes.Term
	for k, valence := range t.Valences {
		if valence < 0 {
			oxidisers = append(oxidisers, lanes.Term{Weight: -valence, Index: k})
		}
	}
	return signals{valences: t.Valences, oxidisers: lanes.NewSums([][]lanes.Term{oxidisers})}
}

func (s *signals) mixture(state []float64) ignition.Mixture {
	m := ignition.Mixture{Temperature: state[len(s.valences)]}
	for k, valence := range s.valences {
		m.Moles += state[k]
		m.Fuel += max(valence, 0) * state[k]
		m.Oxidiser += max(-valence, 0) * state[k]
	}
	return m
}

func (s *signals) reduce(cubic *[4][]vec) {
	n := len(s.valences)
	for i, c := range cubic {
		s.temperature[i], s.moles[i] = c[n], lanes.Sum(c[:n])
		s.oxidisers.Apply(s.oxidiser[i:], c)
	}
}

func (s *signals) step(l int) (step ignition.Step) {
	for i := range step.Temperature {
		step.Temperature[i], step.Moles[i], step.Oxidiser[i] = s.temperature[i][l], s.moles[i][l], s.oxidiser[i][l]
	}
	return step
}
