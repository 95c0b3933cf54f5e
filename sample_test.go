package exp4

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
)

func (r testRun) sample(s *Solver, b Batch, times ...float64) (samples Batch, results Results) {
	r.Helper()
	before := cloneBatch(b)
	results, err := s.Sample(r.Context(), b, times, &samples)
	r.must(err)
	r.expectSameBits("the input", b, before)
	return samples, results
}

func TestSamplesFollowTheSolution(t *testing.T) {
	skipIfShort(t)
	// Several times lie in one step, and many steps between others.
	times := []float64{0, 1e-9, 2e-6, 2.001e-6, 2.002e-6, 7e-6, 1e-5}
	check := func(o Options) func(testRun) {
		return func(r testRun) {
			samples, _ := r.sample(r.solver(o), r.cell, times...)
			for i, time := range times {
				want := r.cell
				if i > 0 {
					want = r.converged(o, time)
				}
				if err := chemtest.WeightedError(samples.Select(i), want); !(err <= 5) {
					r.Errorf("at %g s the error is %g tolerances", time, err)
				}
				r.expectNear("P", samples.P[i], want.P[0], 1e-5)
			}
		}
	}
	everyBackend.run(t, check(Options{}))
	everyBackend.only(onCPU(t).method).run(t, check(Options{VolumeHistory: []VolumePoint{{Time: 0, V: 1}, {Time: 3e-6, V: 0.9}, {Time: 9e-6, V: 0.95}}}))
	hardware.run(t, check(Options{Reactor: ConstantVolume}))
}

func TestSamplesDependOnlyOnTheFirstAndTheLast(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		s, cells := r.solver(Options{}), r.cells.Select(chemtest.Cycle(11, 3)...)
		samples, _ := r.sample(s, cells, 1e-9, 5e-9, 1e-8)
		for i := range cells.Len() {
			alone, _ := r.sample(s, cells.Select(i%3), 1e-9, 1e-8)
			r.expectSameBits("a system among others", samples.Select(3*i, 3*i+2), alone)
		}
		end, _ := r.advance(s, cells, 1e-8)
		last, _ := r.sample(s, cells, 1e-8)
		r.expectSameBits("the only sample", last, end)
	})
}

// The first radicals settle within microseconds, and almost linearly. The values are Cantera's at rtol 1e-12.
func TestEarlySamplesFollowTheFirstRadicals(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		samples, _ := r.sample(r.solver(Options{}), r.state(1040, 4e5, "H2:1.2,O2:1,N2:3.76"), 0, 1e-6, 2e-6, 5e-6, 1e-4)
		water, err := r.m.SpeciesIndex("H2O")
		r.must(err)
		for i, want := range []float64{0, 4.7007e-11, 1.8234e-10, 8.4977e-10} {
			if got := fractions(samples, i)[water]; !(math.Abs(got-want) <= 40*DefaultATol) {
				r.Errorf("sample %d has %g of water, want %g", i, got, want)
			}
		}
	})
}

func TestAFailedSystemKeepsItsEarlierSamples(t *testing.T) {
	cells := chemtest.Cells(t, "h2o2").Select(1, 1, 1)
	cells.T[1], cells.P[2] = 1e200, 100
	times := []float64{0, 2e-8, 9e-6, 1e-5}
	everyBackend.run(t, func(r testRun) {
		samples, results := r.sample(r.solver(Options{MaxSteps: 30}), cells, times...)
		for i, want := range []struct {
			status  Status
			reached int
		}{{TooManySteps, 2}, {NotFinite, 1}, {OK, 4}} {
			for n := range times {
				row := samples.Select(i*len(times) + n)
				for _, x := range slices.Concat(row.T, row.P, row.Y) {
					if results.Outcomes[i].Status != want.status || math.IsNaN(x) != (n >= want.reached) {
						r.Fatalf("system %d ended as %+v, and has %v at %g s", i+1, results.Outcomes[i], row, times[n])
					}
				}
			}
		}
	})
}

func TestSampleAtTheStartAlone(t *testing.T) {
	r := onCPU(t)
	samples, results := r.sample(r.solver(Options{}), r.cell, 0)
	if err := chemtest.WeightedError(samples, r.cell); !(err < 1e-6) || results.Outcomes[0].Status != OK {
		t.Errorf("the error is %g tolerances, after %+v", err, results.Outcomes[0])
	}
}

func TestBadTimesAreRefused(t *testing.T) {
	r := onCPU(t)
	s := r.solver(Options{})
	for _, times := range [][]float64{nil, {-1, 1}, {1, 1}, {2, 1}, {math.NaN()}, {math.Inf(1)}} {
		if _, err := s.Sample(t.Context(), r.cell, times, new(Batch)); !errors.Is(err, ErrInput) {
			t.Errorf("the times %v gave %v", times, err)
		}
	}
	if err := CheckTimes([]float64{1, 2, 3}, MaxSampledValues/2); !errors.Is(err, ErrInput) {
		t.Errorf("too many values gave %v", err)
	}
}

func TestEvenTimesEndOnTheEnd(t *testing.T) {
	for _, want := range [][]float64{{0, 4e-6, 8e-6, 1e-5}, {0, 1.1e-6, 2.2e-6, 3.3e-6}, {0, math.Nextafter(1, 0), 2}} {
		if got, err := EvenTimes(want[len(want)-1], want[1]); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
	}
	for _, every := range []float64{0, -1, 1e-300, math.NaN()} {
		if _, err := EvenTimes(1, every); !errors.Is(err, ErrInput) {
			t.Errorf("the interval %g gave %v", every, err)
		}
	}
}
