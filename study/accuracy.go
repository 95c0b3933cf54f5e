package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/log"
)

// These are the limits of AccuracyOptions.Tolerances.
const (
	MaxTolerances = 100 // their number
	LoosestRTol   = 0.1
	// MinJudgedRTol is the tightest whose error can be measured without a given reference.
	MinJudgedRTol = 1e-11
)

const (
	// The reference run is this much tighter than any other, down to where rounding error takes over.
	referenceTightening = 1e-2
	tightestRTol        = MinJudgedRTol / 10
	listedFailures      = 100
)

// DefaultTolerances returns the powers of ten from 1e-3 to 1e-8.
func DefaultTolerances() []float64 { return []float64{1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8} }

// AccuracyOptions configures [Model.Accuracy].
type AccuracyOptions struct {
	// Tolerances are the values of rtol to try, or else DefaultTolerances. The atol of each
	// keeps the ratio of the model's ATol to its RTol.
	Tolerances []float64
	// Reference holds the exact end states. Without it, they come from a much tighter run.
	Reference exp4.Batch
}

// Runs is the number of times that each state is advanced, for the reference too.
func (o AccuracyOptions) Runs() int {
	runs := cmp.Or(len(o.Tolerances), len(DefaultTolerances()))
	if o.Reference.Len() == 0 {
		runs++
	}
	return runs
}

// Accuracy is the error and the cost of a chemistry step at several tolerances.
type Accuracy struct {
	// Runs has an entry for each tolerance.
	Runs []log.Accuracy
	// Failures lists the first 100 systems that failed in each run.
	Failures []Failure
	// Reference holds the end states that counted as exact.
	Reference exp4.Batch
}

// Failure is a system that failed at some tolerance. If that was in the run that was to give
// the exact end states, it is the error of [Model.Accuracy].
type Failure struct {
	System  int // an index into the batch
	RTol    float64
	Outcome exp4.Outcome
}

func (f Failure) Error() string {
	return fmt.Sprintf("system %d failed at rtol %g: %s", f.System+1, f.RTol, f.Outcome.Status)
}

// Accuracy advances copies of the states by dt at each tolerance, and times that on a solver that
// has been warmed up. A system's error is the RMS over T and Y of difference/(atol + rtol·|reference|),
// always with the model's own tolerances, so that the runs compare.
func (m Model) Accuracy(ctx context.Context, states exp4.Batch, dt float64, o AccuracyOptions) (Accuracy, error) {
	if len(o.Tolerances) == 0 {
		o.Tolerances = DefaultTolerances()
	}
	if err := o.check(m, states); err != nil {
		return Accuracy{}, err
	}
	given, err := normalized(o.Reference)
	if err != nil {
		return Accuracy{}, err
	}
	exact := reference{given, cmp.Or(m.Options.RTol, exp4.DefaultRTol), cmp.Or(m.Options.ATol, exp4.DefaultATol)}
	at := func(rtol float64) Model { return m.withTolerances(rtol, units.Tidy(rtol*exact.atol/exact.rtol)) }
	if exact.states.Len() == 0 {
		tight := at(max(units.Tidy(referenceTightening*min(exact.rtol, slices.Min(o.Tolerances))), tightestRTol))
		tight.Options.MaxSteps = 0
		run, err := tight.advance(ctx, states, dt)
		if err != nil {
			return Accuracy{}, err
		}
		if exact.states = run.end; run.failures != nil {
			return Accuracy{}, run.failures[0]
		}
	}
	found := Accuracy{Reference: exact.states}
	for _, rtol := range o.Tolerances {
		model := at(rtol)
		run, err := model.advance(ctx, states, dt)
		if err != nil {
			return Accuracy{}, err
		}
		record := exact.measure(run.end, run.outcomes)
		record.RTol, record.ATol, record.Seconds = rtol, model.Options.ATol, run.seconds
		found.Runs, found.Failures = append(found.Runs, record), append(found.Failures, run.failures...)
	}
	return found, nil
}

func (o AccuracyOptions) check(m Model, states exp4.Batch) error {
	switch n, tightest := states.Len(), slices.Min(o.Tolerances); {
	case n == 0:
		return inputErrorf("there are no states to advance")
	case !(tightest > 0):
		return inputErrorf("rtol %g is not positive", tightest)
	case len(o.Tolerances) > MaxTolerances:
		return inputErrorf("%d tolerances are more than the limit of %d", len(o.Tolerances), MaxTolerances)
	case slices.Max(o.Tolerances) > LoosestRTol:
		return inputErrorf("the tolerances must not exceed %g", LoosestRTol)
	case o.Reference.Len() == 0 && tightest < MinJudgedRTol:
		return inputErrorf("no run is tight enough to judge rtol %g by, so it needs a reference", tightest)
	case o.Reference.Len() > 0 && (o.Reference.Len() != n || len(o.Reference.Y) != len(states.Y)):
		return inputErrorf("the reference needs a temperature and a composition for each of the %d states", n)
	}
	_, err := m.check()
	return err
}

type timedRun struct {
	end      exp4.Batch
	outcomes []exp4.Outcome
	failures []Failure
	seconds  float64
}

// advance times a copy of the states. A first call of about one step compiles the kernels and
// takes the memory, and counts towards neither the time nor the progress.
func (m Model) advance(ctx context.Context, states exp4.Batch, dt float64) (run timedRun, err error) {
	const warmUpTime = 1e-15
	warm, progress := false, m.Options.Progress
	m.Options.Progress = func(finished int) {
		if warm && progress != nil {
			progress(finished)
		}
	}
	err = m.useSolver(func(solver *exp4.Solver) error {
		first := states
		if !solver.OnGPU() && states.Len() > solver.BatchSize() {
			first = states.Slice(0, solver.BatchSize())
		}
		if _, err := solver.Advance(ctx, cloneStates(first), warmUpTime); err != nil {
			return err
		}
		run.end, warm = cloneStates(states), true
		start := time.Now()
		results, err := solver.Advance(ctx, run.end, dt)
		run.outcomes, run.seconds = results.Outcomes, time.Since(start).Seconds()
		return err
	})
	for i, outcome := range run.outcomes {
		if outcome.Status.Failed() && len(run.failures) < listedFailures {
			run.failures = append(run.failures, Failure{i, m.Options.RTol, outcome})
		}
	}
	return run, err
}

// cloneStates copies what Advance overwrites.
func cloneStates(b exp4.Batch) exp4.Batch {
	b.T, b.P, b.Y = slices.Clone(b.T), slices.Clone(b.P), slices.Clone(b.Y)
	return b
}
