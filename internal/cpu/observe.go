package cpu

import (
	"github.com/exp4/exp4/internal/ignition"
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/log"
)

// logBuffer is the number of records that a worker gathers before it hands them on.
const logBuffer = 1024

func (b *block) record(s *lane, start float64, e *job.Estimate, accepted bool) {
	if b.queue.Logged == nil || b.queue.Logged[s.system] == 0 {
		return
	}
	b.steps = append(b.steps, log.Step{
		System: s.system, T: start, H: s.control.H, Err: e.Error,
		M: int(e.Krylov[0]), M1: int(e.Krylov[1]), M2: int(e.Krylov[2]), Accepted: accepted,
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
	step := b.signalsOf(l, start)
	certain = s.tracker.Observe(&s.watch, &step)
	s.control.StepSize = min(s.control.StepSize, s.tracker.LongestStep(s.control.Time))
	return certain
}
