package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/ignition"
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/log"
)

// lane is the part of a system that is not in the vectors.
type lane struct {
	busy    bool
	repeats bool // it is idle, and has the factors and tolerances of system
	system  int
	until   float64
	segment int32 // in the job's Volumes
	control job.Control
	balance job.EnergyBalance
	watch   ignition.Watch
	tracker ignition.Tracker
	lowestY float64
}

// block is one worker: it integrates a system in each lane, and refills a lane
// as soon as its system is done.
type block struct {
	*stepper
	tables   *kinetics.Tables
	settings *job.Settings
	method   method
	lanes    [lanes.Width]lane
	queue    *queue

	cubic           [4][]vec // the dense output; the first is y0
	signals         signals
	arc             job.Arc
	steps           []log.Step
	first, state, y []float64 // scratch for one system
}

func newBlock(p *program, j *structure, settings *job.Settings) *block {
	b := &block{stepper: newStepper(p, j, settings), tables: p.Tables, settings: settings, signals: newSignals(p.Tables)}
	b.method = methods[settings.Method](b.stepper)
	b.cubic[0], b.y = b.y0, make([]float64, p.Species)
	allocate(j.Size, &b.cubic[1], &b.cubic[2], &b.cubic[3])
	for _, row := range []*[]float64{&b.first, &b.state, &b.arc.Last, &b.arc.Cubic[0], &b.arc.Cubic[1], &b.arc.Cubic[2], &b.arc.Cubic[3]} {
		*row = make([]float64, j.Size)
	}
	return b
}

// work integrates systems from the queue until it is empty or stopped.
func (b *block) work(q *queue) {
	b.queue, b.lanes = q, [lanes.Width]lane{}
	b.reactor.expectScaling(q.Scaling)
	for !q.stopped() && b.refill() {
		b.plan(b.linearise())
		b.method.attempt()
		if q.Event.Kind != ignition.None || q.OnArc != nil {
			b.method.interpolate(&b.cubic)
		}
		if q.Event.Kind != ignition.None {
			b.reduceSignals()
		}
		b.conclude()
	}
	b.flushLog()
}

// refill reports whether any lane is busy. Once only the first few are, the kernels
// skip the others.
func (b *block) refill() bool {
	last := none
	for l := range b.lanes {
		if !b.lanes[l].busy {
			if system, ok := b.queue.take(); ok {
				b.start(l, system)
			}
		}
		if b.lanes[l].busy {
			last = l
		}
	}
	if last == none {
		return false
	}
	b.Narrow = last < lanes.NarrowWidth
	for l := range b.Width() {
		if !b.lanes[l].busy {
			b.repeat(l, last)
		}
	}
	return true
}

// repeat makes an idle lane follow a busy one, so that it meets no NaN and never
// makes a Krylov space larger.
func (b *block) repeat(l, model int) {
	idle, busy := &b.lanes[l], &b.lanes[model]
	if idle.system != busy.system || !idle.repeats {
		b.reactor.setFactors(l, b.queue.Scaling, busy.system)
		b.resolve(l, busy.watch.Species())
	}
	idle.system, idle.repeats, idle.control, idle.until = busy.system, true, busy.control, busy.until
	b.reactor.held[l], b.reactor.segment[l] = b.reactor.held[model], b.reactor.segment[model]
	lanes.Extract(b.state, b.y0, model)
	lanes.Insert(b.y0, l, b.state)
	b.lastATol[l] = b.lastATol[model]
}

// initialState sets first to a system's input, and returns Σ z.
func (b *block) initialState(system int) float64 {
	b.first[b.tables.Species] = b.queue.T[system]
	return b.tables.Moles(b.first, b.input(system))
}

func (b *block) input(system int) []float64 {
	return b.queue.Y[system*b.tables.Species:][:b.tables.Species]
}

func (b *block) start(l, system int) {
	q := b.queue
	b.lanes[l] = lane{busy: true, system: system, until: q.Until, lowestY: 1}
	s := &b.lanes[l]
	moles := b.initialState(system)
	lanes.Insert(b.y0, l, b.first)
	b.reactor.hold(l, q.T[system], q.P[system], moles)
	b.reactor.setFactors(l, q.Scaling, system)
	if q.StepSizes != nil && q.StepSizes[system] >= job.SmallestStep {
		s.control.StepSize = q.StepSizes[system]
	}
	if b.settings.Driven {
		s.segment = q.Volumes.First[system]
		b.reactor.segment[l] = q.Volumes.Segments[s.segment]
	}
	if q.Event.Kind != ignition.None {
		target := q.Target(system)
		s.watch, s.until = b.settings.Watch(target.Event), target.Until
		s.tracker = ignition.NewTracker(&s.watch, b.signals.start(l, b.first), target.Level)
	}
	b.resolve(l, s.watch.Species())
	b.lastATol[l] = b.settings.ATol
}

func (b *block) plan(speed vec) {
	for l := range b.Width() {
		s := &b.lanes[l]
		if s.busy && !(speed[l] <= math.MaxFloat64) {
			s.control.Status = job.NotFinite
			b.finish(l)
		}
		if gas := b.reactor.gas; b.settings.Conservative() {
			s.balance.Measure(b.settings, s.control.Steps == 0, gas.energy[l], gas.heatCapacity[l], gas.temperature[l])
		}
		s.control.Plan(b.settings, min(s.until, b.reactor.segment[l].End), speed[l])
		b.h[l] = s.control.H
	}
}

// conclude acts on the estimates. An accepted y1 becomes the next y0.
func (b *block) conclude() {
	var accepted vec
	var done [lanes.Width]bool
	for l := range b.lanes {
		if s := &b.lanes[l]; s.busy {
			if start := s.control.Time; b.judge(l) {
				accepted[l], done[l] = 1, b.observe(l, start) || s.control.Time >= s.until
			}
		}
	}
	b.accept(&accepted)
	for l := range b.lanes {
		if accepted[l] != 0 {
			b.y0[b.tables.Species][l] -= b.lanes[l].balance.Excess
			b.followVolume(l)
		}
		if s := &b.lanes[l]; s.busy && (done[l] || s.control.Stuck(b.settings)) {
			b.finish(l)
		}
	}
}

func (b *block) judge(l int) (accepted bool) {
	s, e := &b.lanes[l], &b.estimates[l]
	e.Require(b.y1[b.tables.Species][l] > 0)
	start := s.control.Time
	accepted = s.control.Judge(b.settings, e)
	b.record(s, start, e, accepted)
	return accepted
}

// followVolume moves on to the next segment of the volume if one has ended.
func (b *block) followVolume(l int) {
	if s, segment := &b.lanes[l], &b.reactor.segment[l]; b.settings.Driven {
		for s.control.Time >= segment.End && s.control.Time < s.until {
			s.segment++
			*segment = b.queue.Volumes.Segments[s.segment]
		}
		b.y0[b.tables.Species+1][l] = s.control.Time - segment.Start
	}
}

func (b *block) finish(l int) {
	q, s, n := b.queue, &b.lanes[l], b.tables.Species
	s.busy = false
	failed := s.control.Status.Failed()
	if q.Event.Kind != ignition.None {
		q.Findings[s.system] = s.tracker.Finding(&s.watch)
		if !failed && math.IsNaN(q.Findings[s.system].Delay) {
			s.control.Status = job.NoIgnition
			if s.tracker.Reacted() {
				s.control.Status = job.NoEvent
			}
		}
	}
	q.Outcomes[s.system] = s.control.Outcome
	lanes.Extract(b.state, b.y0, l)
	moles := b.tables.MassFractions(b.y, b.state, b.input(s.system))
	if q.Diagnostics != nil {
		q.Diagnostics[s.system] = b.diagnose(s)
	}
	if q.Overwrite && !failed {
		copy(b.input(s.system), b.y)
		q.T[s.system] = b.state[n]
		if b.settings.ConstantVolume {
			q.P[s.system] = b.reactor.pressure(l, b.state, moles)
		}
	}
	q.finished.Add(1)
}
