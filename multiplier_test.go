package exp4

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
)

// repeated has each reaction of m as often as its factor says.
func repeated(m *mechanism.Mechanism, factors []float64) *mechanism.Mechanism {
	copied := *m
	copied.Reactions = nil
	for i, reaction := range m.Reactions {
		copied.Reactions = append(copied.Reactions, slices.Repeat([]mechanism.Reaction{reaction}, int(factors[i]))...)
	}
	return &copied
}

// One long step depends on every entry of the Jacobian, so that must be scaled too.
func TestAFactorOfNIsAReactionWrittenNTimes(t *testing.T) {
	const h = 1e-3
	m := chemtest.AllForms()
	reactions := len(m.Reactions)
	b := batchOf(chemtest.Pick(chemtest.DenseStates(len(m.Species)), chemtest.Cycle(11, 3)...))
	for i := range b.Len() {
		b.Multipliers = append(b.Multipliers, Multiplier{5 * i % reactions, 3})
		for reaction := range reactions {
			b.Factors = append(b.Factors, float64((i+reaction)%3))
		}
	}
	onEveryBackend(t, func(r rig) {
		s := r.fixedStepSolver(m, Options{Multipliers: []Multiplier{{1, 2}, {reactions - 1, 2}, {1, 2}}}, h)
		rates, err := s.ProductionRates(r.Context(), b)
		r.must(err)
		got, _ := r.advance(s, b, h)
		for i := range b.Len() {
			factors := slices.Clone(rowOf(b.Factors, i, b.Len()))
			factors[1] *= 4
			factors[reactions-1] *= 2
			factors[b.Multipliers[i].Reaction] *= 3
			plain := rig{r.T, processor, r.method}.fixedStepSolver(repeated(m, factors), Options{}, h)
			wantRates, err := plain.ProductionRates(r.Context(), pick(b, i))
			r.must(err)
			if !floats.EqualApprox(rowOf(rates, i, b.Len()), wantRates, 1e-11) {
				r.Errorf("system %d has the rates %v, want %v", i, rowOf(rates, i, b.Len()), wantRates)
			}
			want, _ := r.advance(plain, pick(b, i), h)
			if change := floats.Distance(want.Y, b.row(i), 2); !(floats.Distance(got.row(i), want.Y, 2) < 1e-8*change) {
				r.Errorf("system %d ends at %v, want %v", i, got.row(i), want.Y)
			}
		}
	})
}

func TestMultipliersDoNotOutlastTheirBatch(t *testing.T) {
	m, cells := loadMechanism(t, "h2o2.yaml", ""), pick(loadCells(t, "h2o2"), 0, 1, 2)
	onHardware(t, func(r rig) {
		s := r.solver(m, Options{})
		before, _ := r.advance(s, cells, 1e-7)
		scaled := cells
		scaled.Factors = slices.Repeat([]float64{2}, cells.Len()*len(m.Reactions))
		twiceAsFast, _ := r.advance(s, scaled, 0.5e-7)
		if !floats.EqualApprox(twiceAsFast.Y, before.Y, 1e-9) {
			r.Errorf("twice the rates for half the time give %v, want %v", twiceAsFast.Y, before.Y)
		}
		if after, _ := r.advance(s, cells, 1e-7); !sameBits(after, before) {
			r.Error("an unscaled batch depends on the one before it")
		}
	})
}

func TestAGivenStepSizeIsTriedFirst(t *testing.T) {
	m, cells := loadMechanism(t, "h2o2.yaml", ""), pick(loadCells(t, "h2o2"), 0, 1, 0)
	onEveryBackend(t, func(r rig) {
		s := r.solver(m, Options{})
		_, chosen := r.advance(s, cells, 1e-15)
		given := cells
		given.StepSizes = []float64{0, 1e-20, 1e-200}
		// Six steps of eightfold growth from 1e-20 fall short of 1e-15.
		_, results := r.advance(s, given, 1e-15)
		if got := results.Outcomes; got[0] != chosen.Outcomes[0] || got[1].Steps != 7 || got[2] != got[0] {
			r.Errorf("the outcomes are %+v, and %+v without step sizes", results.Outcomes, chosen.Outcomes)
		}
	})
}

func TestBadMultipliersAndStepSizesAreRefused(t *testing.T) {
	m, cell := loadMechanism(t, "h2o2.yaml", ""), pick(loadCells(t, "h2o2"), 0)
	reactions := len(m.Reactions)
	s := rig{t, processor, methods[0]}.solver(m, Options{})
	for name, b := range map[string]Batch{
		"no such reaction": {Multipliers: []Multiplier{{reactions, 2}}}, "a negative index": {Multipliers: []Multiplier{{-1, 2}}},
		"a negative factor": {Multipliers: []Multiplier{{0, -2}}}, "too many": {Multipliers: make([]Multiplier, 2)},
		"a NaN": {Factors: slices.Repeat([]float64{math.NaN()}, reactions)}, "a short row": {Factors: []float64{1}},
		"a negative step": {StepSizes: []float64{-1}}, "an infinite step": {StepSizes: []float64{math.Inf(1)}},
	} {
		b.T, b.P, b.Y = cell.T, cell.P, cell.Y
		if _, err := s.Advance(t.Context(), b, 1e-6); !errors.Is(err, ErrInput) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if _, err := NewSolver(m, Options{Device: "cpu", Multipliers: []Multiplier{{0, math.Inf(1)}}}); !errors.Is(err, ErrInput) {
		t.Errorf("an infinite factor for all systems gives %v", err)
	}
}
