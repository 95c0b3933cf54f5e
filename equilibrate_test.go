package exp4

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mixture"
)

func TestEquilibriaDependOnNeitherBatchNorThreads(t *testing.T) {
	r, cells := onCPU(t), chemtest.Cells(t, "h2o2")
	order, finished := chemtest.Cycle(150, cells.Len()), 0
	many := cells.Select(order...)
	_, err := r.solver(Options{Threads: 3, Progress: func(n int) { finished += n }}).Equilibrate(t.Context(), many, mixture.UV)
	r.must(err)
	for i := range cells.Len() {
		cells.T[i], cells.P[i], err = mixture.NewEquilibrator(hydrogen).Equilibrate(mixture.UV, cells.T[i], cells.P[i], fractions(cells, i))
		r.must(err)
	}
	r.expectSameBits("repeated cells", many, many.Select(order...))
	if worst := chemtest.WeightedError(many, cells.Select(order...)); !(worst < 1e-3) || finished != len(order) {
		t.Errorf("%d are reported, with an error of %g tolerances", finished, worst)
	}
}

func TestEquilibrateRepairsNegativeFractionsAsAdvanceDoes(t *testing.T) {
	r, given := onCPU(t), chemtest.Cells(t, "h2o2").Select(0)
	given.Y[1], given.Durations = -1e-3, []float64{0}
	s := r.solver(Options{})
	repaired, _ := r.advance(s, given, 0)
	for _, b := range []Batch{given, repaired} {
		_, err := s.Equilibrate(t.Context(), b, mixture.HP)
		r.must(err)
	}
	if math.Abs(given.T[0]-repaired.T[0]) > 1e-6 || slices.Min(given.Y) < 0 {
		t.Errorf("%g K with %g, want %g K", given.T[0], given.Y, repaired.T[0])
	}
}

func TestAFailedEquilibriumKeepsItsState(t *testing.T) {
	r, b := onCPU(t), chemtest.Cells(t, "h2o2").Select(0, 0)
	b.T[0] = 1e100
	s, before := r.solver(Options{}), cloneBatch(b)
	results, err := s.Equilibrate(t.Context(), b, mixture.HP)
	r.must(err)
	r.expectSameBits("the failed system", b.Select(0), before.Select(0))
	if results.Outcomes[0].Status != NotConverged || results.Outcomes[1].Status != OK {
		t.Errorf("outcomes %v", results.Outcomes)
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, cancelled := s.Equilibrate(ended, b, mixture.HP)
	_, badHold := s.Equilibrate(t.Context(), b, 3)
	_, empty := s.Equilibrate(t.Context(), Batch{}, mixture.HP)
	b.P[1] = -1
	_, badState := s.Equilibrate(t.Context(), b, mixture.HP)
	if !errors.Is(cancelled, context.Canceled) || !errors.Is(badHold, ErrInput) || !errors.Is(badState, ErrInput) || empty != nil {
		t.Errorf("errors: %v; %v; %v; %v", cancelled, badHold, badState, empty)
	}
}
