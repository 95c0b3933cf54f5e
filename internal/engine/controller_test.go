package engine

import (
	"math"
	"testing"
)

var controlled = Settings{Method: Exp4, RTol: 1e-6, MaxSteps: 1000}

// attempt plans a step towards stop, and judges it by the error that it is given.
func attempt(c *Controller, stop float64, errorOf func(h float64) float64) bool {
	c.ChooseStep(&controlled, stop, math.Inf(1), 1e9)
	return c.AcceptOrReject(&controlled, &StepResult{Error: errorOf(c.H), GrowthLimit: MaxGrowth, Krylov: [3]int32{3, 2, 1}})
}

func always(err float64) func(float64) float64 { return func(float64) float64 { return err } }

func TestStepsSettleBelowTheToleranceAndEndOnTheStop(t *testing.T) {
	const longest, stop = 0.01, 0.7
	var c Controller
	sum := 0.0
	for c.Time < stop && !c.GiveUp(&controlled) {
		last := c.H
		if attempt(&c, stop, func(h float64) float64 { return math.Pow(h/longest, 4) }) {
			sum += c.H
		}
		if c.Steps > 1 && c.H > MaxGrowth*last {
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
		c := Controller{Outcome: Outcome{StepSize: 1}}
		if attempt(&c, 100, always(err)) || c.Outcome != (Outcome{Rejected: 1, StepSize: c.StepSize}) ||
			!(c.StepSize >= MaxShrinkage && c.StepSize <= Safety) {
			t.Errorf("an error of %g gave %+v", err, c.Outcome)
		}
		if !attempt(&c, 100, always(0)) || c.StepSize > c.H {
			t.Errorf("after an error of %g, a step of %g led to one of %g", err, c.H, c.StepSize)
		}
	}
}

func TestStopsLeaveNoSliverAndCostNoStepSize(t *testing.T) {
	c := Controller{Outcome: Outcome{StepSize: 1}}
	if attempt(&c, 1.01, always(0.1)); c.Time != 1.01 {
		t.Errorf("a step of 1 towards 1.01 ended at %v", c.Time)
	}
	before := c.StepSize
	if attempt(&c, 1.011, always(0)); c.Time != 1.011 || c.StepSize < before {
		t.Errorf("a short step to %v cut the step size from %v to %v", c.Time, before, c.StepSize)
	}
}

func TestGrowthIsCappedByTheMethod(t *testing.T) {
	c := Controller{Outcome: Outcome{StepSize: 1}}
	c.ChooseStep(&controlled, 100, math.Inf(1), 1)
	if c.AcceptOrReject(&controlled, &StepResult{GrowthLimit: 2}); c.StepSize != 2 {
		t.Errorf("the next step is %v, want 2", c.StepSize)
	}
}

func TestHopelessSystemsAreNamed(t *testing.T) {
	for want, err := range map[Status]float64{StepTooSmall: math.Inf(1), TooManySteps: 0.9} {
		var c Controller
		for n := 0; n <= controlled.MaxSteps && !c.GiveUp(&controlled); n++ {
			attempt(&c, 1, always(err))
		}
		if c.Status != want || int(c.Steps+c.Rejected) > controlled.MaxSteps {
			t.Errorf("errors of %g ended as %+v, want the status %d", err, c.Outcome, want)
		}
	}
}

func TestStepsThatLeaveTimeBehindEndTheSystem(t *testing.T) {
	patient := Settings{Method: Exp4, RTol: 1e-6, MaxSteps: 100 * MaxIdleSteps}
	c := Controller{Outcome: Outcome{Time: 5, StepSize: 1e-30}}
	for !c.GiveUp(&patient) {
		c.ChooseStep(&patient, 10, math.Inf(1), 1)
		c.AcceptOrReject(&patient, &StepResult{Error: math.Pow(c.H/1e-30, 4) / 2, GrowthLimit: MaxGrowth})
	}
	if c.Status != StepTooSmall || c.Steps != MaxIdleSteps+1 {
		t.Errorf("ended as %+v", c.Outcome)
	}
}

func TestOnlyASystemThatHasStalledIsGivenUp(t *testing.T) {
	const attempts = 3 * MaxStalled
	for name, c := range map[string]struct {
		limit           int
		change, spacing float64 // the latter is that of the stops
		want            int32
	}{
		"stalled":      {0, 1, 1, MaxStalled},
		"moving":       {0, 1000, 1, attempts},
		"many stops":   {0, 0, 1e-9, attempts},
		"a high limit": {2 * MaxStalled, 1, 1, 2 * MaxStalled},
	} {
		s, control := Settings{Method: Exp4, RTol: 1e-6, MaxSteps: c.limit}, Controller{Outcome: Outcome{StepSize: 1e-9}}
		for control.Steps < attempts && !control.GiveUp(&s) {
			control.ChooseStep(&s, control.Time+c.spacing, math.Inf(1), 1)
			control.AcceptOrReject(&s, &StepResult{Change: c.change, GrowthLimit: 1})
		}
		if control.Steps != c.want || (control.Status == TooManySteps) != (c.want < attempts) {
			t.Errorf("%s: ended as %+v, want %d steps", name, control.Outcome, c.want)
		}
	}
}

func TestTheNextStepFollowsTheMethodsOrder(t *testing.T) {
	for order := 2; order <= 6; order++ {
		s, c := Settings{Method: &Method{Order: order}, RTol: 1e-6}, Controller{Outcome: Outcome{StepSize: 1}}
		c.ChooseStep(&s, 100, math.Inf(1), 1)
		c.AcceptOrReject(&s, &StepResult{Error: math.Pow(0.5, float64(order)), GrowthLimit: MaxGrowth})
		if math.Abs(c.StepSize-2*Safety) > 1e-6 {
			t.Errorf("at order %d, a step of half the right size led to one of %v", order, c.StepSize)
		}
	}
}

func TestOnlyErrorsThatLaterStepsDampAreDiscounted(t *testing.T) {
	const longest = 0.01
	for _, method := range Methods {
		s := Settings{Method: method, RTol: 1e-6, MaxSteps: 1000}
		for end := 0.1; end < 0.11; end += longest / 17 {
			c, last := Controller{Outcome: Outcome{StepSize: longest}}, 0.0
			for c.Time < end && !c.GiveUp(&s) {
				c.ChooseStep(&s, end, end, 1e9)
				if follows := end - c.End; c.Damped && follows < method.DampingTime()*c.H/Stretch*(1-1e-12) || !c.Damped && follows > 0 {
					t.Errorf("%s: a step of %g with %g to follow has Damped = %t", method.Name, c.H, follows, c.Damped)
				}
				last = c.H
				c.AcceptOrReject(&s, &StepResult{Error: math.Pow(Safety*c.H/longest, float64(method.Order)), GrowthLimit: MaxGrowth})
			}
			if c.Time != end || c.Damped || last > Stretch*method.DampingTime()*longest*1.01 {
				t.Errorf("%s: a system to %g ended at %g on a step of %g, with Damped = %t", method.Name, end, c.Time, last, c.Damped)
			}
		}
	}
}
