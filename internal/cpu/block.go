package cpu

import (
	"context"
	"math"
	"slices"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/mechanism"
)

// lane is the part of a system that is not in the vectors.
type lane struct {
	busy    bool
	repeats bool // it is idle, and has the reactor and tolerances of system
	system  int
	until   float64
	signal  int // the species whose traces matter to an observer, or negative
	control engine.Controller

	// The last attempt began at start. done is set if it ends the system.
	start          float64
	accepted, done bool
}

// block is one worker: it integrates a system in each lane, and refills a lane
// as soon as its system is done.
type block struct {
	*stepper
	tables        *kinetics.Tables
	conservative  bool
	isobaric, fed bool
	method        method
	lanes         [lanes.Width]lane
	job           *queue
	interpolated  bool // dense is that of the last attempt
	observers     []observer
	state, y      []float64 // scratch for one system
}

func newBlock(p *program, j *structure, settings *engine.Settings) *block {
	s := newStepper(p, j, settings)
	return &block{
		stepper: s, tables: p.Tables, conservative: settings.Reactor.Conservative(), isobaric: settings.Reactor.Has(engine.ConstantPressure),
		fed: settings.Reactor.Fed(), method: newMethod(s, settings.Method), state: make([]float64, j.Size), y: make([]float64, p.Species),
	}
}

// work integrates systems from the queue until it is empty, the context ends or an observer fails.
// One worker reports the progress of all.
func (b *block) work(ctx context.Context, q *queue, reports bool) error {
	b.job, b.lanes, b.observers = q, [lanes.Width]lane{}, nil
	for _, newObserver := range observers {
		if o := newObserver(b); o != nil {
			b.observers = append(b.observers, o)
		}
	}
	b.reactor.expectScaling(q.Job)
	for ctx.Err() == nil && b.refill() {
		b.followPaths()
		b.chooseSteps(b.linearise())
		b.method.attempt()
		b.interpolated = false
		if slices.Contains(b.read[:b.Width()], true) {
			b.checkDenseOutput(b.method.slopeError())
		}
		if b.conservative {
			b.checkEnergy()
		}
		b.acceptOrReject()
		for _, o := range b.observers {
			if err := o.observe(); err != nil {
				return err
			}
		}
		b.advance()
		if reports {
			q.reportProgress(progressInterval)
		}
	}
	return nil
}

// refill reports whether any lane is busy. Once only the first few are, the kernels
// skip the others.
func (b *block) refill() bool {
	last := none
	for l := range b.lanes {
		for !b.lanes[l].busy {
			system, ok := b.job.take()
			if !ok {
				break
			}
			if b.start(l, system); b.lanes[l].until == 0 {
				b.finish(l)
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
		b.reactor.load(l, b.job.Job, busy.system, b.y0)
		b.setFloors(l, busy.signal)
		b.allowOverdrafts(l, b.job.Job, busy.system)
	}
	idle.system, idle.repeats, idle.control, idle.until = busy.system, true, busy.control, busy.until
	lanes.Extract(b.state, b.y0, model)
	lanes.Insert(b.y0, l, b.state)
	b.lastATol[l] = b.lastATol[model]
}

func (b *block) start(l, system int) {
	s := &b.lanes[l]
	*s = lane{busy: true, system: system, until: b.job.End(system), signal: none}
	b.reactor.load(l, b.job.Job, system, b.y0)
	if sizes := b.job.StepSizes; sizes != nil && sizes[system] >= engine.SmallestStep {
		s.control.StepSize = sizes[system]
	}
	for _, o := range b.observers {
		o.start(l)
	}
	b.setFloors(l, s.signal)
	b.allowOverdrafts(l, b.job.Job, system)
	b.lastATol[l] = b.settings.ATol
}

func (b *block) followPaths() {
	if b.reactor.hasPath {
		for l := range b.Width() {
			b.reactor.followPath(l, b.lanes[l].control.Time, b.y0)
		}
	}
}

// chooseSteps sets each lane's h. speed is the weighted norm of f0.
func (b *block) chooseSteps(speed vec) {
	for l := range b.Width() {
		s := &b.lanes[l]
		if s.busy && !(speed[l] <= math.MaxFloat64) {
			s.control.Status = engine.NotFinite
			b.finish(l)
		}
		s.control.ChooseStep(b.settings, min(s.until, b.reactor.segment[l].End), s.until, speed[l])
		b.h[l], b.damped[l] = s.control.H, s.control.Damped && b.job.OnInterpolant == nil
		b.read[l] = s.busy && s.control.Read(b.settings, s.signal, b.job.FirstSample)
	}
}

func (b *block) acceptOrReject() {
	for l := range b.lanes {
		if s, result := &b.lanes[l], &b.results[l]; s.busy {
			result.Require(b.y1[b.tables.Species][l] > 0)
			s.start = s.control.Time
			s.accepted = s.control.AcceptOrReject(b.settings, result)
			s.done = s.control.Time >= s.until
		}
	}
}

// advance makes each accepted y1 the next y0, and finishes the systems that have ended.
func (b *block) advance() {
	var accepted vec
	for l := range b.lanes {
		if b.lanes[l].accepted {
			accepted[l] = 1
		}
	}
	b.accept(&accepted)
	for l := range b.lanes {
		s := &b.lanes[l]
		if s.accepted {
			b.y0[b.tables.Species][l] -= b.excess[l]
		}
		if s.busy && (s.done || s.control.GiveUp(b.settings)) {
			b.finish(l)
		}
	}
}

func (b *block) finish(l int) {
	s := &b.lanes[l]
	s.busy, s.accepted = false, false
	for _, o := range b.observers {
		o.finish(l)
	}
	b.job.Outcomes[s.system] = s.control.Outcome
	b.job.finished.Add(1)
}

// input is the mass fractions that a system was given.
func (b *block) input(system int) []float64 {
	return b.job.Y[system*b.tables.Species:][:b.tables.Species]
}

// lastState gives a lane's T, its mass fractions, and its Σ z.
func (b *block) lastState(l int) (temperature float64, y []float64, moles float64) {
	lanes.Extract(b.state, b.y0, l)
	return b.state[b.tables.Species], b.y, b.fractions(b.y, b.lanes[l].system)
}

// fractions sets y to those of the block's state, and returns its Σ z. Unless the system
// is fed, they have the elements of its input.
func (b *block) fractions(y []float64, system int) (moles float64) {
	if b.fed {
		return b.tables.MassFractions(y, b.state, nil)
	}
	return b.tables.MassFractions(y, b.state, b.input(system))
}

// pressure is that of a lane's state at a time within its last step.
func (b *block) pressure(l int, time, temperature, moles float64) float64 {
	if b.isobaric {
		return b.job.P[b.lanes[l].system]
	}
	segment := &b.reactor.segment[l]
	v, _, _ := segment.At(time - segment.Start)
	return b.reactor.held[l] / v * moles * mechanism.GasConstant * temperature
}

// interpolate sets the dense output, once for all observers.
func (b *block) interpolate() {
	if !b.interpolated {
		b.method.interpolate()
		b.interpolated = true
	}
}

// extract sets an interpolant to the dense output of a lane's last step.
func (b *block) extract(p *engine.Interpolant, l int) {
	s := &b.lanes[l]
	p.Start, p.H, p.End = s.start, s.control.H, s.control.Time
	for power, c := range b.dense {
		lanes.Extract(p.Coefficients[power], c, l)
	}
	lanes.Extract(p.Last, b.y1, l)
}

func (b *block) newInterpolant() engine.Interpolant {
	p := engine.Interpolant{Last: make([]float64, len(b.y0))}
	for range b.dense {
		p.Coefficients = append(p.Coefficients, make([]float64, len(b.y0)))
	}
	return p
}
