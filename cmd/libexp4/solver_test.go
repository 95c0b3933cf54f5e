//go:build cgo && unix

package main

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
)

const species = 10

func hydrogen(t *testing.T, o exp4.Options) *solver {
	t.Helper()
	o.Device = "cpu"
	s, err := newSolver(chemtest.Load(t, "h2o2.yaml", ""), o)
	chemtest.Must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	s.partSize = 4
	return s
}

func mixtures(count int) (b exp4.Batch) {
	for i := range count {
		b.T, b.P = append(b.T, 1200+20*float64(i)), append(b.P, 1e5)
		b.Y = append(b.Y, 0.028, 0, 0, 0.226, 0, 0, 0, 0, 0, 0.746)
	}
	return b
}

// layout places T, P and Y in one array.
type layout struct{ t, p, y, scalarStride, rowStride, columnStride int }

const count = 11

var layouts = map[string]layout{
	"dense":         {0, count, 2 * count, 1, species, 1},
	"interleaved":   {0, 1, 2, species + 3, species + 3, 1},
	"species-major": {1, count + 3, 2*count + 5, 1, 1, count + 2},
	"sections":      {0, 1, 2 * count, 2, 2, 2 * count},
}

func (b *batch) setStepSizes(sizes []float64) {
	b.stepSizes, b.inputs = sizes, append(b.inputs, newField("step_sizes", &sizes[0], count, 1, 1, 1))
}

func (l layout) place(t *testing.T, states exp4.Batch) (*batch, []float64) {
	t.Helper()
	memory := slices.Repeat([]float64{-7}, 4*count*species)
	b := &batch{
		count:  count,
		delays: make([]float64, count),
		inputs: []field{
			newField("T", &memory[l.t], count, 1, l.scalarStride, 1),
			newField("P", &memory[l.p], count, 1, l.scalarStride, 1),
			newField("Y", &memory[l.y], count, species, l.rowStride, l.columnStride),
		},
	}
	chemtest.Must(t, b.check())
	for i := range count {
		memory[l.t+i*l.scalarStride], memory[l.p+i*l.scalarStride] = states.T[i], states.P[i]
		for k := range species {
			memory[l.y+i*l.rowStride+k*l.columnStride] = states.Y[i*species+k]
		}
	}
	return b, memory
}

func TestEveryLayoutGivesTheSolversBits(t *testing.T) {
	s := hydrogen(t, exp4.Options{})
	want := mixtures(count)
	ignited, err := s.Ignite(t.Context(), want, exp4.Ignition{}, 1)
	chemtest.Must(t, err)
	want.StepSizes = make([]float64, count)
	for range 2 {
		results, err := s.Advance(t.Context(), want, 3e-5)
		chemtest.Must(t, err)
		for i, outcome := range results.Outcomes {
			want.StepSizes[i] = outcome.StepSize
		}
	}
	for name, l := range layouts {
		b, memory := l.place(t, mixtures(count))
		chemtest.Must(t, s.ignite(b, "max-slope:T", 1))
		b.setStepSizes(make([]float64, count))
		chemtest.Must(t, errors.Join(s.advance(b, 3e-5), s.advance(b, 3e-5)))
		if _, wanted := l.place(t, want); !slices.Equal(memory, wanted) || !slices.Equal(b.stepSizes, want.StepSizes) {
			t.Errorf("%s: the states, the step sizes or the gaps differ", name)
		}
		if !slices.EqualFunc(b.delays, ignited.Delays, func(got float64, want exp4.Delay) bool { return got == want.Main }) {
			t.Errorf("%s: the delays are %v, not %v", name, b.delays, ignited.Delays)
		}
	}
}

func TestOnlyStridedBatchesAreCopiedAndOnlyInParts(t *testing.T) {
	for name, l := range layouts {
		s := hydrogen(t, exp4.Options{})
		b, _ := l.place(t, mixtures(count))
		chemtest.Must(t, s.advance(b, 1e-9))
		if held := cap(s.buffers["Y"]); (held == 0) != (name == "dense") || held >= 2*s.partSize*species {
			t.Errorf("%s: the solver holds a copy of %d fractions", name, held)
		}
	}
}

func TestABadStateInTheLastPartChangesNothing(t *testing.T) {
	s, states := hydrogen(t, exp4.Options{}), mixtures(count)
	states.P[count-1] = -1
	for name, l := range layouts {
		b, memory := l.place(t, states)
		before := slices.Clone(memory)
		err := s.advance(b, 1e-4)
		if !errors.Is(err, exp4.ErrInput) || !strings.Contains(err.Error(), "system 11") || !slices.Equal(memory, before) {
			t.Errorf("%s: got %v, and the states must stay as they were", name, err)
		}
	}
}

func TestASourceThatEmptiesTheLastPartChangesNothing(t *testing.T) {
	s, sources := hydrogen(t, exp4.Options{}), make([]float64, count*species)
	sources[len(sources)-1] = -1e4
	for name, l := range layouts {
		b, memory := l.place(t, mixtures(count))
		b.inputs = append(b.inputs, newField("sources", &sources[0], count, species, species, 1))
		before := slices.Clone(memory)
		if err := s.advance(b, 1e-4); !errors.Is(err, exp4.ErrInput) || !strings.Contains(err.Error(), "system 11") || !slices.Equal(memory, before) {
			t.Errorf("%s: got %v after changing %t", name, err, !slices.Equal(memory, before))
		}
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	if v := resultOf(func() error { panic("on purpose") }); v.code != codeInternal || v.message == nil {
		t.Errorf("got %+v", v)
	}
}

// A panic in one of the solver's own goroutines would end the caller's process.
func TestExtremeStatesEndInAStatus(t *testing.T) {
	extremes := []float64{math.SmallestNonzeroFloat64, 1e-300, 1, 1500, 1e9, 1e150, math.MaxFloat64}
	for _, o := range []exp4.Options{{MaxSteps: 30}, {MaxSteps: 30, Method: exp4.MethodRodas4, Reactor: exp4.ConstantVolume}} {
		s, n := hydrogen(t, o), len(extremes)
		for i := range n * n * n {
			states := mixtures(count)
			for system := range count {
				states.T[system], states.P[system] = extremes[i%n], extremes[i/n%n]
				states.Y[system*species+system%species] = extremes[i/(n*n)]
			}
			b, _ := layouts["dense"].place(t, states)
			b.setStepSizes(slices.Concat(extremes, make([]float64, count-n)))
			until := []float64{1e-20, 1e-4, 1e30}[i%3]
			for _, err := range []error{s.advance(b, until), s.ignite(b, "half-peak:OH", until)} {
				if err != nil && !errors.Is(err, errSystemsFailed) {
					t.Fatalf("T = %g, P = %g, Y = %g: %v", extremes[i%n], extremes[i/n%n], extremes[i/(n*n)], err)
				}
			}
		}
	}
}
