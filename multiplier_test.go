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
	b := chemtest.DenseStates(len(m.Species)).Select(chemtest.Cycle(11, 3)...)
	for i := range b.Len() {
		b.Multipliers = append(b.Multipliers, Multiplier{Reaction: 5 * i % reactions, Factor: 3})
		for reaction := range reactions {
			b.Factors = append(b.Factors, float64((i+reaction)%3))
		}
	}
	everyBackend.with(m).run(t, func(r testRun) {
		s := r.fixedStepSolver(Options{Multipliers: []Multiplier{{Reaction: 1, Factor: 2}, {Reaction: reactions - 1, Factor: 2}, {Reaction: 1, Factor: 2}}}, h)
		rates, err := s.ProductionRates(r.Context(), b)
		r.must(err)
		got, _ := r.advance(s, b, h)
		for i := range b.Len() {
			factors := b.Select(i).Factors
			factors[1] *= 4
			factors[reactions-1] *= 2
			factors[b.Multipliers[i].Reaction] *= 3
			plain := testRun{T: r.T, backend: processor, method: r.method, m: repeated(m, factors)}.fixedStepSolver(Options{}, h)
			state := Batch{T: b.T, P: b.P, Y: b.Y}.Select(i)
			wantRates, err := plain.ProductionRates(r.Context(), state)
			r.must(err)
			if got := rates[i*len(m.Species):][:len(m.Species)]; !floats.EqualApprox(got, wantRates, 1e-11) {
				r.Errorf("system %d has the rates %v, want %v", i, got, wantRates)
			}
			want, _ := r.advance(plain, state, h)
			if change := floats.Distance(want.Y, fractions(b, i), 2); !(floats.Distance(fractions(got, i), want.Y, 2) < 1e-8*change) {
				r.Errorf("system %d ends at %v, want %v", i, fractions(got, i), want.Y)
			}
		}
	})
}

func TestMultipliersDoNotOutlastTheirBatch(t *testing.T) {
	hardware.run(t, func(r testRun) {
		s, cells := r.solver(Options{}), r.cells.Select(0, 1, 2)
		before, _ := r.advance(s, cells, 1e-7)
		scaled := cells
		scaled.Factors = slices.Repeat([]float64{2}, cells.Len()*len(r.m.Reactions))
		twiceAsFast, _ := r.advance(s, scaled, 0.5e-7)
		if !floats.EqualApprox(twiceAsFast.Y, before.Y, 1e-9) {
			r.Errorf("twice the rates for half the time give %v, want %v", twiceAsFast.Y, before.Y)
		}
		after, _ := r.advance(s, cells, 1e-7)
		r.expectSameBits("an unscaled batch after a scaled one", after, before)
	})
}

func TestAGivenStepSizeIsTriedFirst(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		s, cells := r.solver(Options{}), r.cells.Select(0, 1, 0)
		_, chosen := r.advance(s, cells, 1e-15)
		cells.StepSizes = []float64{0, 1e-20, 1e-200}
		// Six steps of eightfold growth from 1e-20 fall short of 1e-15.
		_, results := r.advance(s, cells, 1e-15)
		if got := results.Outcomes; got[0] != chosen.Outcomes[0] || got[1].Steps != 7 || got[2] != got[0] {
			r.Errorf("the outcomes are %+v, and %+v without step sizes", results.Outcomes, chosen.Outcomes)
		}
	})
}

func TestBadMultipliersAndStepSizesAreRefused(t *testing.T) {
	r, reactions := onCPU(t), len(hydrogen.Reactions)
	s := r.solver(Options{})
	for name, b := range map[string]Batch{
		"no such reaction": {Multipliers: []Multiplier{{Reaction: reactions, Factor: 2}}}, "a negative index": {Multipliers: []Multiplier{{Reaction: -1, Factor: 2}}},
		"a negative factor": {Multipliers: []Multiplier{{Reaction: 0, Factor: -2}}}, "too many": {Multipliers: make([]Multiplier, 2)},
		"a NaN": {Factors: slices.Repeat([]float64{math.NaN()}, reactions)}, "a short row": {Factors: []float64{1}},
		"a negative step": {StepSizes: []float64{-1}}, "an infinite step": {StepSizes: []float64{math.Inf(1)}},
	} {
		join(&b, r.cells.Select(0))
		if _, err := s.Advance(t.Context(), b, 1e-6); !errors.Is(err, ErrInput) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if _, err := NewSolver(hydrogen, Options{Device: "cpu", Multipliers: []Multiplier{{Reaction: 0, Factor: math.Inf(1)}}}); !errors.Is(err, ErrInput) {
		t.Errorf("an infinite factor for all systems gives %v", err)
	}
}
