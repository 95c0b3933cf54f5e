package exp4

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/log"
)

// visited has a row for each call that a Run made.
type visited struct {
	Batch
	times []float64
}

func (r rig) follow(s *Solver, b Batch, until, every float64) (v visited, outcome Outcome) {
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
	m, cell := loadMechanism(t, "h2o2.yaml", ""), smoothCell(t)
	onEveryBackend(t, func(r rig) {
		s := r.solver(m, Options{})
		for _, c := range []struct {
			until, every float64
			times        []float64
		}{
			{1e-5, 4e-6, []float64{0, 4e-6, 8e-6, 1e-5}},
			{3.3e-6, 1.1e-6, []float64{0, 1.1e-6, 2.2e-6, 3.3e-6}},
			{2.1e-6, math.Nextafter(1.05e-6, 0), []float64{0, math.Nextafter(1.05e-6, 0), 2.1e-6}},
			{1e-6, 1, []float64{0, 1e-6}},
		} {
			path, _ := r.follow(s, cell, c.until, c.every)
			if !slices.Equal(path.times, c.times) {
				r.Fatalf("visited %v, want %v", path.times, c.times)
			}
			for i, time := range path.times {
				want := cell
				if i > 0 {
					want = r.converged(Options{}, cell, time)
				}
				if err := chemtest.WeightedError(pick(path.Batch, i).states(), want.states()); !(err <= 5) || path.P[i] != cell.P[0] {
					r.Errorf("at %g s the error is %g tolerances and P is %v", time, err, path.P[i])
				}
			}
		}
	})
}

func TestRunVisitsEveryStep(t *testing.T) {
	m, cell := loadMechanism(t, "h2o2.yaml", ""), smoothCell(t)
	onEveryBackend(t, func(r rig) {
		var steps []log.Step
		s := r.solver(m, Options{Log: appendTo(&steps)})
		path, outcome := r.follow(s, cell, smoothSpan, 0)
		var starts []float64
		for _, step := range steps {
			if step.Accepted {
				starts = append(starts, step.T)
			}
		}
		if want := append(starts, smoothSpan); !slices.Equal(path.times, want) || len(starts) != int(outcome.Steps) {
			r.Errorf("visited %v in %d steps, want %v", path.times, outcome.Steps, want)
		}
		if _, sampled := r.follow(s, cell, smoothSpan, smoothSpan/1000); sampled != outcome {
			r.Errorf("sampling changed %+v to %+v", outcome, sampled)
		}
	})
}

func TestRunGivesThePressureOfAClosedVolume(t *testing.T) {
	skipIfShort(t)
	onCPU(t, func(r rig) {
		o, cell := Options{Reactor: ConstantVolume}, smoothCell(r)
		path, _ := r.follow(r.solver(loadMechanism(r, "h2o2.yaml", ""), o), cell, 1e-5, 4e-6)
		for i := 1; i < path.Len(); i++ {
			if want := r.converged(o, cell, path.times[i]).P[0]; !(math.Abs(path.P[i]/want-1) <= 1e-5) {
				r.Errorf("P is %v at %g s, want %v", path.P[i], path.times[i], want)
			}
		}
	})
}

func TestVisitEndsARun(t *testing.T) {
	m, enough := loadMechanism(t, "h2o2.yaml", ""), errors.New("enough")
	onEveryBackend(t, func(r rig) {
		visits := 0
		_, err := r.solver(m, Options{}).Run(r.Context(), smoothCell(r), smoothSpan, 0, func(_, _, _ float64, _ []float64) error {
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
