package exp4

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/log"
)

// visited has a row for each call that a Run made.
type visited struct {
	Batch
	times []float64
}

func (r testRun) follow(s *Solver, b Batch, until, every float64) (v visited, outcome Outcome) {
	r.Helper()
	before := cloneBatch(b)
	results, err := s.Run(r.Context(), b, until, every, func(t, temperature, pressure float64, y []float64) error {
		v.times, v.T, v.P, v.Y = append(v.times, t), append(v.T, temperature), append(v.P, pressure), append(v.Y, y...)
		return nil
	})
	r.must(err)
	if !sameBits(b, before) || results.Outcomes[0].Status != OK {
		r.Fatalf("the run changed its input, or ended as %+v", results.Outcomes[0])
	}
	return v, results.Outcomes[0]
}

func TestRunSamplesTheDenseOutput(t *testing.T) {
	skipIfShort(t)
	everyBackend.run(t, func(r testRun) {
		s := r.solver(Options{})
		for _, c := range []struct {
			until, every float64
			times        []float64
		}{
			{1e-5, 4e-6, []float64{0, 4e-6, 8e-6, 1e-5}},
			{3.3e-6, 1.1e-6, []float64{0, 1.1e-6, 2.2e-6, 3.3e-6}},
			{2.1e-6, math.Nextafter(1.05e-6, 0), []float64{0, math.Nextafter(1.05e-6, 0), 2.1e-6}},
			{1e-6, 1, []float64{0, 1e-6}},
		} {
			path, _ := r.follow(s, r.cell, c.until, c.every)
			if !slices.Equal(path.times, c.times) {
				r.Fatalf("visited %v, want %v", path.times, c.times)
			}
			for i, time := range path.times {
				want := r.cell
				if i > 0 {
					want = r.converged(Options{}, time)
				}
				if err := chemtest.WeightedError(path.Select(i), want); !(err <= 5) || path.P[i] != r.cell.P[0] {
					r.Errorf("at %g s the error is %g tolerances and P is %v", time, err, path.P[i])
				}
			}
		}
	})
}

func TestRunVisitsEveryStep(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		var steps []log.Step
		s := r.solver(Options{Log: appendTo(&steps)})
		path, outcome := r.follow(s, r.cell, smoothSpan, 0)
		var starts []float64
		for _, step := range steps {
			if step.Accepted {
				starts = append(starts, step.T)
			}
		}
		if want := append(starts, smoothSpan); !slices.Equal(path.times, want) || len(starts) != int(outcome.Steps) {
			r.Errorf("visited %v in %d steps, want %v", path.times, outcome.Steps, want)
		}
		if _, sampled := r.follow(s, r.cell, smoothSpan, smoothSpan/1000); sampled != outcome && r.method != engine.Exp4 {
			r.Errorf("sampling changed %+v to %+v", outcome, sampled)
		}
	})
}

func TestRunGivesThePressureOfAClosedVolume(t *testing.T) {
	skipIfShort(t)
	cpuOnly.run(t, func(r testRun) {
		o := Options{Reactor: ConstantVolume}
		path, _ := r.follow(r.solver(o), r.cell, 1e-5, 4e-6)
		for i := 1; i < path.Len(); i++ {
			r.expectNear("P", path.P[i], r.converged(o, path.times[i]).P[0], 1e-5)
		}
	})
}

func TestVisitEndsARun(t *testing.T) {
	enough := errors.New("enough")
	everyBackend.run(t, func(r testRun) {
		visits := 0
		_, err := r.solver(Options{}).Run(r.Context(), r.cell, smoothSpan, 0, func(_, _, _ float64, _ []float64) error {
			if visits++; visits == 3 {
				return enough
			}
			return nil
		})
		if !errors.Is(err, enough) || visits != 3 {
			r.Errorf("the error is %v after %d visits", err, visits)
		}
	})
}
