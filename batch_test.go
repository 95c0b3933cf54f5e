package exp4

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/log"
)

// shortStep, in s, takes each hydrogen cell a different number of steps, and none many.
const shortStep = 2e-7

func TestRowsDoNotDependOnTheirBatch(t *testing.T) {
	m, cells := loadMechanism(t, "h2o2.yaml", ""), loadCells(t, "h2o2")
	onEveryBackend(t, func(r rig) {
		s := r.solver(m, Options{Threads: 1, RTol: 1e-4, ATol: 1e-8})
		ends, outcomes := make([]Batch, cells.Len()), make([]Outcome, cells.Len())
		for i := range ends {
			end, results := r.advance(s, pick(cells, i), shortStep)
			ends[i], outcomes[i] = end, results.Outcomes[0]
		}
		observed := r.solver(m, Options{Threads: 3, RTol: 1e-4, ATol: 1e-8, Diagnostics: true, Log: appendTo(new([]log.Step))})
		for _, c := range []struct {
			s    *Solver
			rows []int
		}{
			{s, nil}, {s, []int{4, 3, 2, 1, 0}}, {s, chemtest.Cycle(33, 5)}, {observed, chemtest.Cycle(18, 5)},
		} {
			end, results := r.advance(c.s, pick(cells, c.rows...), shortStep)
			if len(results.Outcomes) != len(c.rows) {
				r.Fatalf("%d outcomes for %d systems", len(results.Outcomes), len(c.rows))
			}
			for i, row := range c.rows {
				if !sameBits(pick(end, i), ends[row]) || results.Outcomes[i] != outcomes[row] {
					r.Errorf("system %d of %d differs from the same cell alone", i+1, len(c.rows))
				}
			}
		}
	})
}

func TestFractionsAreDividedByTheirSum(t *testing.T) {
	m, cell := loadMechanism(t, "h2o2.yaml", ""), smoothCell(t)
	scaled := cloneBatch(cell)
	for k := range scaled.Y {
		scaled.Y[k] *= 4
	}
	onEveryBackend(t, func(r rig) {
		s := r.solver(m, Options{})
		want, _ := r.advance(s, cell, shortStep)
		if got, _ := r.advance(s, scaled, shortStep); !sameBits(got, want) {
			r.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestFailuresAreNamedAndLeaveTheRestAlone(t *testing.T) {
	const limit = 12
	m := loadMechanism(t, "h2o2.yaml", "")
	cells := pick(loadCells(t, "h2o2"), 1, 1, 1, 1)
	cells.P[0], cells.P[3] = 100, 200 // too thin to need many steps
	cells.T[2] = 1e200
	onEveryBackend(t, func(r rig) {
		var steps []log.Step
		s, end := r.solver(m, Options{MaxSteps: limit, Diagnostics: true, Log: appendTo(&steps)}), cloneBatch(cells)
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
		if !sameBits(pick(end, 1, 2), pick(cells, 1, 2)) {
			r.Errorf("a failed system lost its state")
		}
		want, alone := r.advance(s, pick(cells, 0, 3), 1e-5)
		if !sameBits(pick(end, 0, 3), want) || results.Worst != alone.Worst {
			r.Errorf("the failures changed the other systems, or their worst %+v to %+v", alone.Worst, results.Worst)
		}
		// The last systems took the places that the failed ones had had.
		if again, _ := r.advance(s, pick(cells, 0, 0, 0, 3), 1e-5); !sameBits(pick(again, 2, 3), want) {
			r.Errorf("the failures changed a later batch")
		}
	})
}

func TestProgressCountsEverySystem(t *testing.T) {
	m, cells := loadMechanism(t, "h2o2.yaml", ""), loadCells(t, "h2o2")
	onEveryBackend(t, func(r rig) {
		total := 0
		r.advance(r.solver(m, Options{Progress: func(finished int) { total += finished }}), cells, 1e-9)
		if total != cells.Len() {
			r.Errorf("%d of %d systems were reported", total, cells.Len())
		}
	})
}

// The fixed step is so short that the batch could not end by itself.
func TestCancellationStopsASystemAndSparesTheSolver(t *testing.T) {
	m, cell := loadMechanism(t, "h2o2.yaml", ""), smoothCell(t)
	onFastBackends(t, func(r rig) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		s := r.fixedStepSolver(m, Options{MaxSteps: 1e8, Progress: func(int) { cancel() }}, 1e-12)
		for range 2 { // while it runs, and before it starts
			if _, err := s.Advance(ctx, cloneBatch(cell), 1); !errors.Is(err, context.Canceled) {
				r.Errorf("the error is %v", err)
			}
		}
		got, _ := r.advance(s, cell, 1e-11)
		if want, _ := r.advance(r.fixedStepSolver(m, Options{}, 1e-12), cell, 1e-11); !sameBits(got, want) {
			r.Errorf("got %v after a cancellation, want %v", got, want)
		}
	})
}

func TestConcurrentCallsTakeTurns(t *testing.T) {
	m, cells := loadMechanism(t, "h2o2.yaml", ""), loadCells(t, "h2o2")
	onHardware(t, func(r rig) {
		s := r.solver(m, Options{})
		want, _ := r.advance(s, cells, shortStep)
		ends, errs := []Batch{cloneBatch(cells), cloneBatch(cells), cloneBatch(cells)}, make(chan error)
		for _, b := range ends {
			go func() {
				_, err := s.Advance(r.Context(), b, shortStep)
				errs <- err
			}()
		}
		r.must(errors.Join(<-errs, <-errs, <-errs))
		if slices.ContainsFunc(ends, func(b Batch) bool { return !sameBits(b, want) }) {
			r.Errorf("the calls disturbed each other")
		}
	})
}

func TestStepsAllocateNothing(t *testing.T) {
	m, cell := chemtest.AllForms(), batchOf(chemtest.DenseStates(8))
	onCPU(t, func(r rig) {
		for name, o := range map[string]Options{"pressure": {}, "driven": {VolumeHistory: []VolumePoint{{0, 1}, {1, 0.5}}}} {
			o.Diagnostics = true
			s := r.fixedStepSolver(m, o, 1e-6)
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
