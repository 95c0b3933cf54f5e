package engine

import (
	"cmp"
	"math"
)

// The step controller's constants. The GPU's copy of it is compiled with them.
const (
	// Safety shrinks each predicted step, to make a rejection rare.
	Safety = 0.92
	// MaxGrowth and MaxShrinkage bound the ratio of one step to the last.
	MaxGrowth, MaxShrinkage = 8.0, 0.1
	// MaxTrend bounds how far a step is lengthened because the earlier ones have been growing.
	// An error below MinTrendError says nothing of that.
	MaxTrend, MinTrendError = 1.15, 1e-2
	// The first step moves the state by FirstChange/√rtol tolerances.
	FirstChange = 3.0
	// FailureShrinkage is the ratio after a step that gave no estimate.
	FailureShrinkage = 0.4
	// Stretch is how far a step may grow to reach a stop rather than leave a sliver.
	Stretch = 1.05
	// SmallestStep, in s, is far below the time scale of any molecule.
	SmallestStep = 1e-40
	// MaxIdleSteps bounds the steps in a row that are too short to change t. A few
	// are needed where a reactant of negative order runs out.
	MaxIdleSteps = 1000
	// An attempt makes headway if it is accepted, takes time, and either ends on a stop or moves
	// the species by over Headway tolerances. A system has stalled once the other attempts
	// outnumber those by MaxStalled.
	Headway, MaxStalled = 10.0, 100_000
	// StepLimit keeps the sums of an Outcome in range.
	StepLimit = 100_000_000
)

// Controller chooses the steps of one system and keeps its Outcome, whose StepSize
// is the one proposed for the next attempt.
type Controller struct {
	Outcome
	// H is the size of the current attempt, and End the time at which it ends.
	H, End float64
	// Damped is set if enough time follows the attempt to damp its error, as Method.DampingSolves do.
	Damped bool

	lastH, lastRoot float64 // of the last accepted step; the latter is that of its error
	maxTrend        float64
	idleSteps       int
	stalled         int
	justRejected    bool
	reachesStop     bool
}

// StepResult is what an attempt says about itself.
type StepResult struct {
	Error       float64 // over the tolerance; +Inf if the step is invalid
	Change      float64 // the change of the species, in tolerances
	GrowthLimit float64 // the most that the next step may grow by
	Krylov      [3]int32
}

// Require rejects the step unless it is valid.
func (e *StepResult) Require(valid bool) {
	if !valid {
		e.Error = math.Inf(1)
	}
}

// ChooseStep sets H and End for an attempt that must not pass stop, in a system that ends at until.
// speed is the weighted norm of f, which sizes the first one.
func (c *Controller) ChooseStep(s *Settings, stop, until, speed float64) {
	if s.FixedStep > 0 {
		c.StepSize = s.FixedStep
	} else if c.StepSize == 0 {
		c.StepSize = min(stop, FirstChange/(math.Sqrt(s.RTol)*speed))
	}
	left, share := stop-c.Time, s.Method.DampingTime()
	if c.H = c.StepSize; stop == until && c.Steps > 0 && s.FixedStep == 0 {
		c.H = taper(c.StepSize, left, share)
	}
	c.End = c.Time + c.H
	if c.reachesStop = left <= Stretch*c.H; c.reachesStop {
		c.H, c.End = left, stop
	}
	c.Damped = Stretch*(until-c.End) >= share*c.H
}

// Read reports whether the attempt is held to MaxTransient: its species may be read, by an event with
// a signal that is not negative or by samples from some first one on, and it can be rejected.
func (c *Controller) Read(s *Settings, signal int, firstSample float64) bool {
	return s.FixedStep == 0 && (signal >= 0 || firstSample > 0 && c.End > firstSample)
}

// taper shortens a step of size h so that a system ends on steps of √share·h and share·h. Those
// damp the errors of the steps before, and the last, whose error nothing damps, makes little.
func taper(h, left, share float64) float64 {
	switch before := math.Sqrt(share); {
	case left <= Stretch*share*h:
		return left
	case left <= Stretch*(before+share)*h:
		return left * before / (before + share)
	default:
		return min(h, left/(1+before+share))
	}
}

// AcceptOrReject accepts or rejects the attempt.
func (c *Controller) AcceptOrReject(s *Settings, e *StepResult) (accepted bool) {
	if !c.Damped && c.reachesStop {
		e.Error *= 1 + s.Method.LastStepMargin
	}
	accepted = e.Error <= 1 || s.FixedStep > 0
	if accepted && c.End > c.Time && (c.reachesStop || e.Change > Headway) {
		c.stalled = max(c.stalled-1, 0)
	} else {
		c.stalled++
	}
	if accepted {
		c.accept(s.Method.Order, max(e.Error, 1e-10), e.GrowthLimit)
		for i, m := range e.Krylov {
			c.Krylov[i] += m
		}
	} else {
		c.reject(s.Method.Order, e.Error)
	}
	c.justRejected = !accepted
	return accepted
}

// accept uses Gustafsson's predictive rule.
func (c *Controller) accept(order int, err, growth float64) {
	root := inverseRoot(err, order)
	ratio := Safety * root
	if c.Steps > 0 && c.H >= c.StepSize {
		ratio *= min(c.maxTrend, c.H*root/(c.lastH*c.lastRoot))
	}
	if c.justRejected {
		growth = 1
	}
	next := c.H * max(MaxShrinkage, min(ratio, growth))
	if c.H < c.StepSize && ratio >= 1 {
		next = max(next, c.StepSize) // a step cut short by a stop says little about the next
	} else {
		if c.lastH, c.lastRoot, c.maxTrend = c.H, root, MaxTrend; err < MinTrendError {
			c.lastRoot, c.maxTrend = inverseRoot(MinTrendError, order), 1
		}
	}
	if c.idleSteps++; c.End > c.Time {
		c.idleSteps = 0
	}
	c.Time, c.StepSize = c.End, next
	c.Steps++
}

func (c *Controller) reject(order int, err float64) {
	ratio := FailureShrinkage
	if !math.IsInf(err, 1) {
		ratio = inverseRoot(err, order)
		if c.Steps == 0 { // stiff modes have yet to settle, and their error falls slowly with h
			ratio *= ratio * ratio
		}
		ratio = max(MaxShrinkage, Safety*ratio)
	} else if c.justRejected {
		ratio = MaxShrinkage
	}
	c.StepSize = c.H * ratio
	c.Rejected++
}

// GiveUp reports whether an unfinished system must be given up, and sets its Status.
func (c *Controller) GiveUp(s *Settings) bool {
	if int(c.Steps+c.Rejected) >= cmp.Or(s.MaxSteps, StepLimit) || s.MaxSteps == 0 && c.stalled >= MaxStalled {
		c.Status = TooManySteps
	} else if c.justRejected && c.StepSize < SmallestStep || c.idleSteps > MaxIdleSteps {
		c.Status = StepTooSmall
	}
	return c.Status.Failed()
}

// inverseRoot is the ratio of steps that would bring an error to 1, for a method of some order.
func inverseRoot(err float64, order int) float64 {
	if order == 4 { // several times as quick
		return 1 / math.Sqrt(math.Sqrt(err))
	}
	return math.Exp(-math.Log(err) / float64(order))
}
