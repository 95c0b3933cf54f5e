package cpu

import "github.com/exp4/exp4/log"

// logBuffer is the most records that a worker gathers before it hands them on.
const logBuffer = 1024

// logObserver records every attempt of the systems that are logged.
type logObserver struct {
	passive
	block *block
	steps []log.Step
}

func newLogObserver(b *block) observer {
	if b.job.Logged == nil {
		return nil
	}
	return &logObserver{block: b}
}

func (o *logObserver) observe() error {
	b := o.block
	for l := range b.lanes {
		if s, r := &b.lanes[l], &b.results[l]; s.busy && b.job.Logged[s.system] != 0 {
			o.steps = append(o.steps, log.Step{
				System: b.job.Offset + s.system + 1, T: s.start, H: s.control.H, Err: r.Error,
				M: int(r.Krylov[0]), M1: int(r.Krylov[1]), M2: int(r.Krylov[2]), Accepted: s.accepted,
			})
		}
	}
	if len(o.steps) >= logBuffer {
		o.flush()
	}
	return nil
}

func (o *logObserver) finish(int) { o.flush() }

func (o *logObserver) flush() {
	if len(o.steps) > 0 {
		o.block.job.deliver(o.steps)
		o.steps = o.steps[:0]
	}
}
