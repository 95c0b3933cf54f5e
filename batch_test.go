package exp4

import (
	"context"
	"errors"
	"testing"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/log"
)

// shortStep, in s, takes each hydrogen cell a different number of steps, and none many.
const shortStep = 2e-7

func TestRowsDoNotDependOnTheirBatch(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		s := r.solver(Options{Threads: 1, RTol: 1e-4, ATol: 1e-8})
		ends, outcomes := make([]Batch, r.cells.Len()), make([]Outcome, r.cells.Len())
		for i := range ends {
			end, results := r.advance(s, r.cells.Select(i), shortStep)
			ends[i], outcomes[i] = end, results.Outcomes[0]
		}
		observed := r.solver(Options{Threads: 3, RTol: 1e-4, ATol: 1e-8, Diagnostics: true, Log: appendTo(new([]log.Step))})
		for _, c := range []struct {
			s    *Solver
			rows []int
		}{
			{s, nil}, {s, []int{4, 3, 2, 1, 0}}, {s, chemtest.Cycle(33, 5)}, {observed, chemtest.Cycle(18, 5)},
		} {
			end, results := r.advance(c.s, r.cells.Select(c.rows...), shortStep)
			if len(results.Outcomes) != len(c.rows) {
				r.Fatalf("%d outcomes for %d systems", len(results.Outcomes), len(c.rows))
			}
			for i, row := range c.rows {
				if !sameBits(end.Select(i), ends[row]) || results.Outcomes[i] != outcomes[row] {
					r.Errorf("system %d of %d differs from the same cell alone", i+1, len(c.rows))
				}
			}
		}
	})
}

func TestFractionsAreDividedByTheirSum(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		s, scaled := r.solver(Options{}), cloneBatch(r.cell)
		floats.Scale(4, scaled.Y)
		want, _ := r.advance(s, r.cell, shortStep)
		got, _ := r.advance(s, scaled, shortStep)
		r.expectSameBits("four times the fractions", got, want)
	})
}

func TestFailuresAreNamedAndLeaveTheRestAlone(t *testing.T) {
	const limit = 12
	cells := chemtest.Cells(t, "h2o2").Select(1, 1, 1, 1)
	cells.P[0], cells.P[3] = 100, 200 // too thin to need many steps
	cells.T[2] = 1e200
	everyBackend.run(t, func(r testRun) {
		var steps []log.Step
		s, end := r.solver(Options{MaxSteps: limit, Diagnostics: true, Log: appendTo(&steps)}), cloneBatch(cells)
		results, err := s.Advance(r.Context(), end, 1e-5)
		r.must(err)
		r.expectLog(steps, results.Outcomes, 0, func(int) bool { return true })
		for i, want := range []string{"ok", "too-many-steps", "not-finite", "ok"} {
			if status := results.Outcomes[i].Status; status.String() != want || status.Failed() != (status.Remedy() != "") {
				r.Errorf("system %d ended as %+v, want %s", i+1, results.Outcomes[i], want)
			}
		}
		if o := results.Outcomes[1]; o.Steps+o.Rejected != limit || !(o.Time > 0 && o.Time < 1e-5 && o.StepSize > 0) {
			r.Errorf("the step limit gave %+v", o)
		}
		r.expectSameBits("the failed systems", end.Select(1, 2), cells.Select(1, 2))
		want, alone := r.advance(s, cells.Select(0, 3), 1e-5)
		if !sameBits(end.Select(0, 3), want) || results.Worst != alone.Worst {
			r.Errorf("the failures changed the other systems, or their worst %+v to %+v", alone.Worst, results.Worst)
		}
		// The last systems took the places that the failed ones had had.
		again, _ := r.advance(s, cells.Select(0, 0, 0, 3), 1e-5)
		r.expectSameBits("a later batch", again.Select(2, 3), want)
	})
}

func TestProgressCountsEverySystem(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		total := 0
		r.advance(r.solver(Options{Progress: func(finished int) { total += finished }}), r.cells, 1e-9)
		if total != r.cells.Len() {
			r.Errorf("%d of %d systems were reported", total, r.cells.Len())
		}
	})
}

// The fixed step is so short that the batch could not end by itself.
func TestCancellationStopsASystemAndSparesTheSolver(t *testing.T) {
	fastBackends.run(t, func(r testRun) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		s := r.fixedStepSolver(Options{MaxSteps: 1e8, Progress: func(int) { cancel() }}, 1e-12)
		for range 2 { // while it runs, and before it starts
			if _, err := s.Advance(ctx, cloneBatch(r.cell), 1); !errors.Is(err, context.Canceled) {
				r.Errorf("the error is %v", err)
			}
		}
		got, _ := r.advance(s, r.cell, 1e-11)
		want, _ := r.advance(r.fixedStepSolver(Options{}, 1e-12), r.cell, 1e-11)
		r.expectSameBits("after a cancellation", got, want)
	})
}

func TestConcurrentCallsTakeTurns(t *testing.T) {
	hardware.run(t, func(r testRun) {
		s := r.solver(Options{})
		want, _ := r.advance(s, r.cells, shortStep)
		var calls errgroup.Group
		for range 3 {
			calls.Go(func() error {
				end := cloneBatch(r.cells)
				_, err := s.Advance(r.Context(), end, shortStep)
				r.expectSameBits("one of three calls at once", end, want)
				return err
			})
		}
		r.must(calls.Wait())
	})
}

func TestStepsAllocateNothing(t *testing.T) {
	cell := chemtest.DenseStates(8)
	cpuOnly.with(chemtest.AllForms()).run(t, func(r testRun) {
		for name, o := range map[string]Options{"pressure": {}, "driven": {VolumeHistory: []VolumePoint{{Time: 0, V: 1}, {Time: 1, V: 0.5}}}} {
			o.Diagnostics = true
			s := r.fixedStepSolver(o, 1e-6)
			allocations := func(steps float64) float64 {
				return testing.AllocsPerRun(3, func() { r.advance(s, cell, steps*1e-6) })
			}
			// The margin is for what the runtime allocates for goroutines.
			if few, many := allocations(1), allocations(30); many > few+5 {
				r.Errorf("%s: %v allocations for one step, and %v for 30", name, few, many)
			}
		}
	})
}
