package cpu

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
)

const (
	// A backward step spans at most maxSpan forward ones, so that it misses nothing that they saw.
	maxSpan = 6
	// An adjoint is given up after attemptsPerStep for each forward step, and spareAttempts.
	attemptsPerStep, spareAttempts = 100, 10_000
	// Around an event, a smaller share of the delay may be lost in the rounding of λ, and the steps would stall.
	leastEventTolerance = 1e-6
)

// SolveAdjoints goes back over the Histories that Integrate has given the job.
func (b *Backend) SolveAdjoints(ctx context.Context, j *engine.Job, adjoints []engine.Adjoint) error {
	workers := b.workersFor(len(adjoints))
	for len(b.adjointBlocks) < workers {
		b.adjointBlocks = append(b.adjointBlocks, nil)
	}
	var taken atomic.Int64
	take := func() *engine.Adjoint {
		if i := int(taken.Add(1)) - 1; i < len(adjoints) {
			return &adjoints[i]
		}
		return nil
	}
	return engine.RunWorkers(ctx, workers, func(ctx context.Context, i int) error {
		if b.adjointBlocks[i] == nil {
			stepper := newAdjointStepper(b.program(), b.wholeJacobian(), &b.settings)
			b.adjointBlocks[i] = &adjointBlock{adjointStepper: stepper, joints: jointTemperatures(stepper.reactor.Joints)}
		}
		b.adjointBlocks[i].work(ctx, j, take)
		return nil
	})
}

// adjointLane is the part of an adjoint that is not in the vectors.
type adjointLane struct {
	*engine.Adjoint // nil if the lane is idle
	history         *engine.History
	seeds           []engine.Seed // those still to come
	crossings       []crossing    // likewise, but from the last
	// The attempt goes back from time to end. stepSize is that proposed for the next.
	time, end, stepSize float64
	attempts            int
	// ByShift is the mean over the time shifted so far, which stops growing once measured is set.
	shifted  float64
	measured bool
	// λ·f has been constant from the time smoothSince back, and smoothGain is its integral.
	smoothSince, smoothGain float64
}

// adjointBlock is one worker: it solves an adjoint in each lane, and refills a lane as soon as it is done.
type adjointBlock struct {
	*adjointStepper
	lanes  [lanes.Width]adjointLane
	joints []float64 // of the thermo fits
}

func (b *adjointBlock) work(ctx context.Context, j *engine.Job, take func() *engine.Adjoint) {
	b.lanes = [lanes.Width]adjointLane{}
	b.reactor.expectScaling(j)
	for ctx.Err() == nil && b.refill(j, take) {
		b.crossJoints()
		for l := range b.lanes {
			if b.lanes[l].Adjoint != nil {
				b.chooseStep(l)
			}
		}
		b.attempt(b.setStates)
		for l := range b.lanes {
			if b.lanes[l].Adjoint != nil {
				b.acceptOrReject(l)
			}
		}
	}
}

// refill reports whether any lane is busy.
func (b *adjointBlock) refill(j *engine.Job, take func() *engine.Adjoint) bool {
	last := none
	for l := range b.lanes {
		for s := &b.lanes[l]; s.Adjoint == nil; b.arrive(l) {
			a := take()
			if a == nil {
				break
			}
			*s = adjointLane{Adjoint: a, history: &j.Histories[a.System], seeds: a.Seeds, time: a.Seeds[0].Time}
			s.crossings = b.crossingsOf(s.history, s.time)
			b.start(l, j, a.System)
		}
		if b.lanes[l].Adjoint != nil {
			last = l
		}
	}
	b.Narrow = last < lanes.NarrowWidth
	return last != none
}

// arrive adds the seeds that a lane has reached, and ends it at t = 0.
func (b *adjointBlock) arrive(l int) {
	s := &b.lanes[l]
	for ; len(s.seeds) > 0 && s.seeds[0].Time >= s.time; s.seeds = s.seeds[1:] {
		for i, k := range b.linear.active {
			b.lambda[i][l] += s.seeds[0].Weights[k]
		}
		s.smoothSince, s.smoothGain = s.time, 0
	}
	if s.time == 0 {
		b.report(l, s.Adjoint)
		s.Adjoint = nil
	}
}

// chooseStep ends the attempt on the next seed or crossing, or on the start of the path's segment, if it gets that far.
func (b *adjointBlock) chooseStep(l int) {
	s := &b.lanes[l]
	if s.Steady {
		s.end, b.h[l] = 0, s.time
		return
	}
	index := s.history.Index(s.time)
	step := &s.history.Steps[index]
	b.reactor.segment[l] = step.Segment
	stop := max(step.Segment.Start, s.nextCrossing().time)
	if len(s.seeds) > 0 {
		stop = max(stop, s.seeds[0].Time)
	}
	if s.stepSize == 0 {
		s.stepSize = step.H
	}
	h := s.stepSize
	if index > maxSpan {
		h = min(h, s.time-s.history.Steps[index-maxSpan].Start)
	}
	if s.end = s.time - h; s.time-stop <= engine.Stretch*h {
		s.end = stop
	}
	b.h[l] = s.time - s.end
}

// setStates sets y to each lane's state, a share of its step back.
func (b *adjointBlock) setStates(share float64) {
	for l := range b.lanes {
		switch s := &b.lanes[l]; {
		case s.Adjoint == nil:
		case s.Steady:
			lanes.Insert(b.y, l, s.history.Last)
		default:
			// At the step's end, the state comes from the same side as the others.
			b.setState(l, max(s.time-share*b.h[l], math.Nextafter(s.end, s.time)))
		}
	}
}

func (b *adjointBlock) setState(l int, t float64) {
	b.lanes[l].history.Find(t).At(b.state, t)
	lanes.Insert(b.y, l, b.state)
}

func (b *adjointBlock) acceptOrReject(l int) {
	s, err := &b.lanes[l], 0.0
	if !s.Steady {
		err = b.errorOf(l, s)
	}
	ratio := min(max(engine.Safety/math.Sqrt(math.Sqrt(err)), engine.MaxShrinkage), engine.MaxGrowth)
	if s.attempts++; !(err <= 1) {
		if s.stepSize = b.h[l] * ratio; math.IsNaN(err) {
			s.stepSize = b.h[l] * engine.MaxShrinkage
		}
	} else {
		if next := b.h[l] * ratio; ratio < 1 || next > s.stepSize { // a step cut short says little about the next
			s.stepSize = next
		}
		b.accept(l)
		if s.time <= s.Event {
			b.measureShift(l, s)
		} else if s.Delay == 0 && !s.Steady { // a delay is checked by what this would enforce
			b.holdShift(l, s)
		}
		s.time = s.end
		b.arrive(l)
	}
	if s.Adjoint != nil && (s.attempts > attemptsPerStep*len(s.history.Steps)+spareAttempts || s.time-s.stepSize == s.time) {
		s.Status, s.Adjoint = engine.NotConverged, nil
	}
}

// measureShift averages λ·f, which is constant along a smooth path. At any one time it is far
// less exact, where the system is close to equilibrium.
func (b *adjointBlock) measureShift(l int, s *adjointLane) {
	if !s.measured {
		s.shifted += b.h[l]
		s.ByShift += (b.gain[len(b.reactor.Rows)+shiftIntegral][l] - s.ByShift*b.h[l]) / s.shifted
		s.measured = s.end <= max(s.Event/2, b.reactor.segment[l].Start)
	}
}

// holdShift keeps λ·f at its mean while T changes fast. There it is a small sum of large terms, and
// an error in it would make the result seem to depend on the delay, by the ratio of that to the time of the burn.
func (b *adjointBlock) holdShift(l int, s *adjointLane) {
	s.smoothGain += b.gain[len(b.reactor.Rows)+shiftIntegral][l]
	row, span := b.linear.reacting, s.smoothSince-s.end
	// Over a shorter span the mean is no better than the sum, and after a shorter time nothing magnifies its error.
	if rate := b.f[row][l]; math.Abs(rate)*min(span, s.end) > b.y[b.reactor.Species][l] {
		drift := -s.smoothGain / span
		for i := range b.lambda {
			drift += b.lambda[i][l] * b.f[i][l]
		}
		b.lambda[row][l] -= drift / rate
	}
	if s.end == b.reactor.segment[l].Start { // f may jump there
		s.smoothSince, s.smoothGain = s.end, 0
	}
}

// errorOf weighs the error of each λ by how far a parameter may move its variable, and compares
// that and the errors of the integrals with the largest such product or integral. The result is in tolerances.
//
// The starting state may move a variable by its size. A rate may move it by its change so far, or by
// making everything happen earlier. The last drops out around an event, since it is measured afterwards.
func (b *adjointBlock) errorOf(l int, s *adjointLane) float64 {
	var byRates, byStart struct{ err, scale float64 }
	inEvent := s.Delay > 0 && s.time > s.Event
	s.history.Find(s.time).At(b.state, s.time)
	for i, k := range b.linear.active[:b.linear.reacting+1] {
		later, earlier := b.state[k], b.y[k][l]
		size, change := max(math.Abs(later), math.Abs(earlier)), math.Abs(later-s.history.Steps[0].State[k])
		if !inEvent {
			change += math.Abs(later-earlier) * s.time / b.h[l]
		}
		err, lambda := math.Abs(b.lambdaError[i][l]), max(math.Abs(b.lambda[i][l]), math.Abs(b.next[i][l]))
		byRates.err, byRates.scale = max(byRates.err, err*change), max(byRates.scale, lambda*change)
		byStart.err, byStart.scale = max(byStart.err, err*size), max(byStart.scale, lambda*size)
	}
	for row := range b.reactor.Rows {
		byRates.err, byRates.scale = max(byRates.err, math.Abs(b.gainError[row][l])), max(byRates.scale, math.Abs(b.integrals[row][l]))
	}
	tolerance := b.settings.AdjointTolerance()
	if inEvent { // the seeds are large and cancel, so λ is no measure of the result
		return byRates.err / (s.Delay * max(tolerance, leastEventTolerance))
	}
	const least = 1e-300
	return max(byRates.err/max(byRates.scale, least), byStart.err/max(byStart.scale, byRates.scale, least)) / tolerance
}
