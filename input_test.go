package exp4

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
)

func expectInputError(t testing.TB, err error, cause string) {
	t.Helper()
	if !errors.Is(err, ErrInput) || !strings.Contains(err.Error(), cause) {
		t.Errorf("the error is %v, want bad input with %q", err, cause)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	m, nan := chemtest.NewToy("A").Mechanism, math.NaN()
	for cause, o := range map[string]Options{
		"rtol -1": {RTol: -1}, "rtol NaN": {RTol: nan}, "rtol 1e-16": {RTol: 1e-16}, "rtol 1 ": {RTol: 1},
		"atol -1": {ATol: -1}, "atol NaN": {ATol: nan}, "atol +Inf": {ATol: math.Inf(1)},
		"step limit -1": {MaxSteps: -1}, "step limit 2147483647": {MaxSteps: math.MaxInt32},
		"thread count -1": {Threads: -1}, "team size 48": {Team: 48}, "reactor 5": {Reactor: 5}, "method -1": {Method: -1},
		`"tpu"`: {Device: "tpu"}, `"gpu:-1"`: {Device: "gpu:-1"}, `"gpu:"`: {Device: "gpu:"}, `"gpu:0,"`: {Device: "gpu:0,"},
	} {
		_, err := NewSolver(m, o)
		expectInputError(t, err, cause)
	}
}

func TestBadMechanismsAreRefused(t *testing.T) {
	broken := chemtest.NewToy("A B")
	broken.Add("A => B", mechanism.Arrhenius{A: math.NaN()})
	for cause, m := range map[string]*mechanism.Mechanism{"no mechanism": nil, "no species": {}, "reaction 1": broken.Mechanism} {
		_, err := NewSolver(m, Options{Device: "cpu"})
		expectInputError(t, err, cause)
	}
}

func TestAbsentGPUIsAnError(t *testing.T) {
	if _, err := NewSolver(chemtest.NewToy("A").Mechanism, Options{Device: "gpu:999"}); err == nil || errors.Is(err, ErrInput) {
		t.Errorf("the error is %v", err)
	}
}

func TestBadStatesAreRefusedBeforeAnyIsAdvanced(t *testing.T) {
	r := onCPU(t)
	s, nan := r.solver(Options{}), math.NaN()
	for cause, spoil := range map[string]func(b *Batch){
		"system 12: the temperature 0 K":      func(b *Batch) { b.T[1] = 0 },
		"system 12: the temperature NaN K":    func(b *Batch) { b.T[1] = nan },
		"pressure -1 Pa must be positive":     func(b *Batch) { b.P[1] = -1 },
		"pressure +Inf Pa must be positive":   func(b *Batch) { b.P[1] = math.Inf(1) },
		"system 12: mass fraction 3 is -0.02": func(b *Batch) { b.Y[12] = 2 * LowestFraction },
		"add up to NaN":                       func(b *Batch) { b.Y[12] = nan },
		"add up to +Inf":                      func(b *Batch) { b.Y[12] = math.Inf(1) },
		"add up to 0":                         func(b *Batch) { clear(b.Y[10:]) },
		"2 entries in its P, not 1":           func(b *Batch) { b.P = b.P[:1] },
		"20 entries in its Y, not 19":         func(b *Batch) { b.Y = b.Y[:19] },
	} {
		b := r.cells.Select(1, 2)
		b.Offset = 10
		spoil(&b)
		before := cloneBatch(b)
		_, err := s.Advance(t.Context(), b, shortStep)
		expectInputError(t, err, cause)
		_, err = s.ProductionRates(t.Context(), b)
		expectInputError(t, err, cause)
		r.expectSameBits(cause, b, before)
	}
}

func TestBadCallsAreRefused(t *testing.T) {
	r := onCPU(t)
	s, cell := r.solver(Options{}), r.cell
	for _, bad := range []float64{-1, math.NaN(), math.Inf(1), 1e-300} {
		_, err := s.Advance(t.Context(), cell, bad)
		expectInputError(t, err, "the time")
		_, err = s.Run(t.Context(), cell, bad, 0, nil)
		expectInputError(t, err, "the time")
		_, err = s.Run(t.Context(), cell, 1, bad, nil)
		expectInputError(t, err, "the interval")
	}
	_, err := s.Run(t.Context(), cell.Select(0, 0), 1, 0, nil)
	expectInputError(t, err, "one system, not 2")

	r.must(s.Close())
	if _, err := s.Advance(t.Context(), cell, shortStep); !errors.Is(err, errClosed) {
		t.Errorf("a closed solver gives the error %v", err)
	}
}
