package job

import (
	"math"
	"testing"
)

var controlled = Settings{RTol: 1e-6, MaxSteps: 1000}

// attempt plans a step towards stop, and judges it by the error that it is given.
func attempt(c *Control, stop float64, errorOf func(h float64) float64) bool {
	c.Plan(&controlled, stop, 1e9)
	return c.Judge(&controlled, &Estimate{Error: errorOf(c.H), Growth: MostGrowth, Krylov: [3]int32{3, 2, 1}})
}

func always(err float64) func(float64) float64 { return func(float64) float64 { return err } }

func TestStepsSettleBelowTheToleranceAndEndOnTheStop(t *testing.T) {
	const longest, stop = 0.01, 0.7
	var c Control
	sum := 0.0
	for c.Time < stop && !c.Stuck(&controlled) {
		last := c.H
		if attempt(&c, stop, func(h float64) float64 { return math.Pow(h/longest, 4) }) {
			sum += c.H
		}
		if c.Steps > 1 && c.H > MostGrowth*last {
			t.Errorf("the step grew from %g to %g", last, c.H)
		}
	}
	ideal := int32(math.Ceil(stop / (Safety * longest)))
	if c.Status != OK || c.Time != stop || math.Abs(sum-stop) > 1e-14 || c.Rejected != 0 || c.Steps < ideal || c.Steps > ideal+8 {
		t.Errorf("ended as %+v, with steps that add up to %v; about %d are needed", c.Outcome, sum, ideal)
	}
	if c.Krylov != [3]int32{3 * c.Steps, 2 * c.Steps, c.Steps} {
		t.Errorf("the Krylov sizes of %d steps add up to %v", c.Steps, c.Krylov)
	}
}

func TestRejectionShrinksTheStepAndHoldsTheNext(t *testing.T) {
	for _, err := range []float64{math.Nextafter(1, 2), 50, 1e300, math.Inf(1)} {
		c := Control{Outcome: Outcome{StepSize: 1}}
		if attempt(&c, 100, always(err)) || c.Outcome != (Outcome{Rejected: 1, StepSize: c.StepSize}) ||
			!(c.StepSize >= MostShrinkage && c.StepSize <= Safety) {
			t.Errorf("an error of %g gave %+v", err, c.Outcome)
		}
		if !attempt(&c, 100, always(0)) || c.StepSize > c.H {
			t.Errorf("after an error of %g, a step of %g led to one of %g", err, c.H, c.StepSize)
		}
	}
}

func TestStopsLeaveNoSliverAndCostNoStepSize(t *testing.T) {
	c := Control{Outcome: Outcome{StepSize: 1}}
	if attempt(&c, 1.01, always(0.1)); c.Time != 1.01 {
		t.Errorf("a step of 1 towards 1.01 ended at %v", c.Time)
	}
	before := c.StepSize
	if attempt(&c, 1.011, always(0)); c.Time != 1.011 || c.StepSize < before {
		t.Errorf("a short step to %v cut the step size from %v to %v", c.Time, before, c.StepSize)
	}
}

func TestGrowthIsCappedByTheMethod(t *testing.T) {
	c := Control{Outcome: Outcome{StepSize: 1}}
	c.Plan(&controlled, 100, 1)
	if c.Judge(&controlled, &Estimate{Growth: 2}); c.StepSize != 2 {
		t.Errorf("the next step is %v, want 2", c.StepSize)
	}
}

func TestHopelessSystemsAreNamed(t *testing.T) {
	for want, err := range map[Status]float64{StepTooSmall: math.Inf(1), TooManySteps: 0.9} {
		var c Control
		for n := 0; n <= controlled.MaxSteps && !c.Stuck(&controlled); n++ {
			attempt(&c, 1, always(err))
		}
		if c.Status != want || int(c.Steps+c.Rejected) > controlled.MaxSteps {
			t.Errorf("errors of %g ended as %+v, want the status %d", err, c.Outcome, want)
		}
	}
}

func TestStepsThatLeaveTimeBehindEndTheSystem(t *testing.T) {
	patient := Settings{RTol: 1e-6, MaxSteps: 100 * MostIdleSteps}
	c := Control{Outcome: Outcome{Time: 5, StepSize: 1e-30}}
	for !c.Stuck(&patient) {
		c.Plan(&patient, 10, 1)
		c.Judge(&patient, &Estimate{Error: math.Pow(c.H/1e-30, 4) / 2, Growth: MostGrowth})
	}
	if c.Status != StepTooSmall || c.Steps != MostIdleSteps+1 {
		t.Errorf("ended as %+v", c.Outcome)
	}
}

func TestOnlyASystemThatHasStalledIsGivenUp(t *testing.T) {
	const attempts = 3 * MostStalled
	for name, c := range map[string]struct {
		limit           int
		motion, spacing float64 // the latter is that of the stops
		want            int32
	}{
		"stalled":      {0, 1, 1, MostStalled},
		"moving":       {0, 1000, 1, attempts},
		"many stops":   {0, 0, 1e-9, attempts},
		"a high limit": {2 * MostStalled, 1, 1, 2 * MostStalled},
	} {
		s, control := Settings{RTol: 1e-6, MaxSteps: c.limit}, Control{Outcome: Outcome{StepSize: 1e-9}}
		for control.Steps < attempts && !control.Stuck(&s) {
			control.Plan(&s, control.Time+c.spacing, 1)
			control.Judge(&s, &Estimate{Motion: c.motion, Growth: 1})
		}
		if control.Steps != c.want || (control.Status == TooManySteps) != (c.want < attempts) {
			t.Errorf("%s: ended as %+v, want %d steps", name, control.Outcome, c.want)
		}
	}
}
