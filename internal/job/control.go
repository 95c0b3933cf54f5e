package job

import (
	"cmp"
	"math"
)

// The step controller's constants. The GPU's copy of it is compiled with them.
const (
	// Safety shrinks each predicted step, to make a rejection rare.
	Safety = 0.92
	// MostGrowth and MostShrinkage bound the ratio of one step to the last.
	MostGrowth, MostShrinkage = 8.0, 0.1
	// GuardShrinkage is the ratio after a step that gave no estimate.
	GuardShrinkage = 0.4
	// Stretch is how far a step may grow to reach a stop rather than leave a sliver.
	Stretch = 1.05
	// SmallestStep, in s, is far below the time scale of any molecule.
	SmallestStep = 1e-40
	// MostIdleSteps bounds the steps in a row that are too short to change t. A few
	// are needed where a reactant of negative order runs out.
	MostIdleSteps = 1000
	// An attempt makes headway if it is accepted, takes time, and either ends on a stop or moves
	// the species by over Headway tolerances. A system has stalled once the other attempts
	// outnumber those by MostStalled.
	Headway, MostStalled = 10.0, 100_000
	// MostSteps keeps the sums of an Outcome in range.
	MostSteps = 100_000_000
)

// Control chooses the steps of one system and keeps its Outcome, whose StepSize
// is the one proposed for the next attempt.
type Control struct {
	Outcome
	// H is the size of the current attempt, and End the time at which it ends.
	H, End float64

	lastH, lastRoot float64 // of the last accepted step; the latter is that of its error
	idleSteps       int
	stalled         int
	justRejected    bool
	reachesStop     bool
}

// Estimate is what an attempt says about itself.
type Estimate struct {
	Error  float64 // over the tolerance; +Inf if the step is invalid
	Motion float64 // the change of the species, in tolerances
	Growth float64 // the most that the next step may grow by
	Krylov [3]int32
}

// Require rejects the step unless it is valid.
func (e *Estimate) Require(valid bool) {
	if !valid {
		e.Error = math.Inf(1)
	}
}

// Plan sets H and End for an attempt that must not pass stop. speed is the
// weighted norm of f, which sizes the first one.
func (c *Control) Plan(s *Settings, stop, speed float64) {
	if s.FixedStep > 0 {
		c.StepSize = s.FixedStep
	} else if c.StepSize == 0 {
		c.StepSize = min(stop, 1/(math.Sqrt(s.RTol)*speed))
	}
	c.H, c.End = c.StepSize, c.Time+c.StepSize
	if c.reachesStop = c.Time+Stretch*c.H >= stop; c.reachesStop {
		c.H, c.End = stop-c.Time, stop
	}
}

// Judge accepts or rejects the attempt.
func (c *Control) Judge(s *Settings, e *Estimate) (accepted bool) {
	accepted = e.Error <= 1 || s.FixedStep > 0
	if accepted && c.End > c.Time && (c.reachesStop || e.Motion > Headway) {
		c.stalled = max(c.stalled-1, 0)
	} else {
		c.stalled++
	}
	if accepted {
		c.accept(max(e.Error, 1e-10), e.Growth)
		for i, m := range e.Krylov {
			c.Krylov[i] += m
		}
	} else {
		c.reject(e.Error)
	}
	c.justRejected = !accepted
	return accepted
}

// accept uses Gustafsson's predictive rule where that is the more careful one.
func (c *Control) accept(err, growth float64) {
	root := inverseFourthRoot(err)
	ratio := Safety * root
	if c.Steps > 0 && c.H >= c.StepSize {
		ratio *= min(1, c.H*root/(c.lastH*c.lastRoot))
	}
	if c.justRejected {
		growth = 1
	}
	next := c.H * max(MostShrinkage, min(ratio, growth))
	if c.H < c.StepSize && ratio >= 1 {
		next = max(next, c.StepSize) // a step cut short by a stop says little about the next
	} else {
		c.lastH, c.lastRoot = c.H, min(root, inverseFourthRoot(1e-2))
	}
	if c.idleSteps++; c.End > c.Time {
		c.idleSteps = 0
	}
	c.Time, c.StepSize = c.End, next
	c.Steps++
}

func (c *Control) reject(err float64) {
	ratio := GuardShrinkage
	if !math.IsInf(err, 1) {
		ratio = inverseFourthRoot(err)
		if c.Steps == 0 { // stiff modes have yet to settle, and their error falls slowly with h
			ratio *= ratio * ratio
		}
		ratio = max(MostShrinkage, Safety*ratio)
	} else if c.justRejected {
		ratio = MostShrinkage
	}
	c.StepSize = c.H * ratio
	c.Rejected++
}

// Stuck reports whether an unfinished system must be given up, and sets its Status.
func (c *Control) Stuck(s *Settings) bool {
	if int(c.Steps+c.Rejected) >= cmp.Or(s.MaxSteps, MostSteps) || s.MaxSteps == 0 && c.stalled >= MostStalled {
		c.Status = TooManySteps
	} else if c.justRejected && c.StepSize < SmallestStep || c.idleSteps > MostIdleSteps {
		c.Status = StepTooSmall
	}
	return c.Status.Failed()
}

func inverseFourthRoot(x float64) float64 { return 1 / math.Sqrt(math.Sqrt(x)) }
