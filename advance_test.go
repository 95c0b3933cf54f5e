package exp4

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestEachSystemGoesForItsOwnDuration(t *testing.T) {
	durations := []float64{0, 1e-9, 0, 0, 3e-8, 1e-8, 0, 0, 0, 0, 2e-9, 0}
	everyBackend.run(t, func(r testRun) {
		s, cells := r.solver(Options{}), r.cells.Select(0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2)
		cells.Durations = durations
		got, results := r.advance(s, cells, 0)
		for i, dt := range durations {
			want := cells.Select(i)
			if want.Durations = nil; dt > 0 {
				want, _ = r.advance(s, want, dt)
			}
			if r.expectSameBits("a system", got.Select(i), want); results.Outcomes[i].Time != dt {
				r.Errorf("system %d ended as %+v, not at %g s", i+1, results.Outcomes[i], dt)
			}
		}
	})
}

func TestAPressureRiseDoesNotDependOnOtherDurations(t *testing.T) {
	r := onCPU(t)
	s, cells := r.solver(Options{PressureRise: 1e3}), r.cell.Select(0, 0, 0)
	cells.Durations = []float64{1e-6, 1e-3, 0}
	got, _ := r.advance(s, cells, 0)
	want, _ := r.advance(s, r.cell, 1e-6)
	r.expectSameBits("the shorter system", got.Select(0), want)
}

func TestASystemWithNoTimeToGoLosesItsNegativeFractions(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		r.cell.Y[0], r.cell.Y[1], r.cell.Durations = r.cell.Y[0]+r.cell.Y[1], -1e-9, []float64{0}
		got, _ := r.advance(r.solver(Options{}), r.cell, 0)
		if slices.Min(got.Y) != 0 || !floats.EqualApprox(got.Y, r.cell.Y, 1e-7) || got.T[0] != r.cell.T[0] || got.P[0] != r.cell.P[0] {
			r.Errorf("%v became %v", r.cell, got)
		}
	})
}

func TestASystemThatTakesNoStepReportsItsOwnLowestFraction(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		cell := r.cell.Select(0)
		cell.Y[0], cell.Y[1], cell.Durations = cell.Y[0]+cell.Y[1], -1e-9, []float64{0}
		_, results := r.advance(r.solver(Options{Diagnostics: true}), cell, 0)
		if got := results.Diagnostics[0].LowestY; math.Abs(got+1e-9) > 1e-12 || results.Worst.LowestY != got {
			r.Errorf("the lowest fraction is %g, and the batch's %g, not -1e-9", got, results.Worst.LowestY)
		}
	})
}

func TestBadDurationsAreRefused(t *testing.T) {
	r := onCPU(t)
	for _, durations := range [][]float64{{-1}, {math.NaN()}, {math.Inf(1)}, {1e-50}, {1, 1}} {
		r.cell.Durations = durations
		if _, err := r.solver(Options{}).Advance(t.Context(), r.cell, 1); !errors.Is(err, ErrInput) {
			t.Errorf("the durations %v gave %v", durations, err)
		}
	}
}
