package exp4

import (
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
)

// seededHydrogen has a system at 1000 K and 1 atm for each mass fraction of H.
func seededHydrogen(atoms ...float64) (b Batch) {
	for _, h := range atoms {
		b.T, b.P = append(b.T, 1000), append(b.P, 101325)
		b.Y = append(b.Y, 0.0285-h, h, 0, 0.2264, 0, 0, 0, 0, 0, 0.7451)
	}
	return b
}

func isPhysical(y []float64) bool { return !slices.ContainsFunc(y, math.Signbit) }

func TestNegativeRadicalsDoNotStopAnIgnition(t *testing.T) {
	const burnt = 2692.39 // Cantera 3.2, which clips
	start := seededHydrogen(0, -1e-10, -1e-15, -1e-5, LowestFraction)
	fastBackends.run(t, func(r testRun) {
		s, b := r.solver(Options{}), start
		for step := range 100 {
			if b, _ = r.advance(s, b, 1e-5); !isPhysical(b.Y) {
				r.Fatalf("step %d gives %v", step+1, b.Y)
			}
		}
		delays := r.ignite(s, start, "max-slope:T", 1).Delays
		for i := range b.Len() {
			if d := r.drift(ConstantPressure, start.Select(i), b.Select(i)); math.Abs(b.T[i]-burnt) > 0.2 || d.ElementDrift > 1e-12 {
				r.Errorf("system %d ends at %g K, with a drift of %g", i+1, b.T[i], d.ElementDrift)
			}
			r.expectNear("the delay", delays[i].Main, delays[0].Main, 1e-4)
		}
		path, _ := r.follow(s, start.Select(3), 1e-3, 1e-6)
		if r.expectNear("the last T of a run", path.T[path.Len()-1], burnt, 1e-4); !isPhysical(path.Y) {
			r.Error("a run has negative fractions")
		}
	})
}

func TestRepairKeepsTheElementsThatItCan(t *testing.T) {
	const argon = 8
	cells := chemtest.Cells(t, "h2o2").Select(1, 3, 0)
	for i, names := range [][]string{{"H2O2", "HO2"}, {"H", "O", "OH", "HO2", "H2O2"}, {"H", "OH", "AR"}} {
		y := fractions(cells, i)
		for _, name := range names {
			k, _ := hydrogen.SpeciesIndex(name)
			y[len(y)-1], y[k] = y[len(y)-1]+y[k]+1e-4, -1e-4
		}
	}
	everyBackend.run(t, func(r testRun) {
		end, results := r.advance(r.solver(Options{Diagnostics: true}), cells, 1e-7)
		for i, d := range results.Diagnostics {
			lost := max(-fractions(cells, i)[argon], 0) // less than no argon cannot be kept
			want := r.drift(ConstantPressure, cells.Select(i), end.Select(i)).ElementDrift
			if !isPhysical(fractions(end, i)) || math.Abs(want-lost) > 1e-11 || math.Abs(d.ElementDrift-want) > 1e-11 {
				r.Errorf("system %d ends as %v, with a drift of %g that is reported as %g", i+1, fractions(end, i), want, d.ElementDrift)
			}
		}
	})
}

// Water alone cannot make up for the hydrogen, and a trace must not be blown up to do so.
func TestRepairMakesNoRadicals(t *testing.T) {
	const atom, radical, water = 1, 4, 5
	b := Batch{T: []float64{300}, P: []float64{1e5}, Y: make([]float64, len(hydrogen.Species))}
	b.Y[atom], b.Y[radical], b.Y[water] = -1e-5, 1e-14, 1
	everyBackend.run(t, func(r testRun) {
		if end, _ := r.advance(r.solver(Options{}), b, 1e-9); math.Abs(end.Y[water]-1) > 1e-12 {
			r.Errorf("the water became %v", end.Y)
		}
	})
}

func TestFailedSystemKeepsItsNegativeFractions(t *testing.T) {
	fastBackends.run(t, func(r testRun) {
		b := seededHydrogen(-1e-10)
		results, err := r.solver(Options{MaxSteps: 20}).Advance(r.Context(), b, 1e-3)
		r.must(err)
		if results.Outcomes[0].Status != TooManySteps || !sameBits(b, seededHydrogen(-1e-10)) {
			r.Errorf("%+v leaves %+v", results.Outcomes[0], b)
		}
	})
}
