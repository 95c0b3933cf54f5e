package exp4

import (
	"math"
	"slices"
	"testing"
)

// seededHydrogen has a system at 1000 K and 1 atm for each mass fraction of H, with a trace
// of argon that is as negative.
func seededHydrogen(atoms ...float64) (b Batch) {
	for _, h := range atoms {
		b.T, b.P = append(b.T, 1000), append(b.P, 101325)
		b.Y = append(b.Y, 0.0285, h, 0, 0.2264, 0, 0, 0, 0, h, 0.7451-2*h)
	}
	return b
}

func TestNegativeRadicalsDoNotRunAway(t *testing.T) {
	const argon, burnt = 8, 2692.39 // Cantera 3.2, which clips
	m := loadMechanism(t, "h2o2.yaml", "")
	onHardware(t, func(r rig) {
		s := r.solver(m, Options{Diagnostics: true})
		start := seededHydrogen(0, -1e-10, -1e-15, -9e-7)
		end, results := r.advance(s, start, 1e-3)
		for i := range end.Len() {
			y, want := end.row(i), start.row(i)[argon]
			if math.Abs(end.T[i]-burnt) > 0.2 || slices.Min(y) < LowestFraction || math.Abs(y[argon]-want) > 1e-18+1e-9*-want {
				r.Errorf("system %d ends at %g K with %v", i+1, end.T[i], y)
			}
		}
		if lowest := results.Worst.LowestY; math.Abs(lowest+9e-7) > 1e-12 {
			r.Errorf("the lowest fraction is %g", lowest)
		}

		results, err := s.Ignite(r.Context(), start, Ignition{}, 1)
		r.must(err)
		for i, delay := range results.Delays {
			if !(math.Abs(delay.Main/results.Delays[0].Main-1) < 1e-4) {
				r.Errorf("system %d ignites at %g s, and a clean one at %g s", i+1, delay.Main, results.Delays[0].Main)
			}
		}
		if !sameBits(start, seededHydrogen(0, -1e-10, -1e-15, -9e-7)) {
			r.Error("Ignite changed its batch")
		}
	})
}

func TestFailedSystemKeepsItsNegativeFractions(t *testing.T) {
	m := loadMechanism(t, "h2o2.yaml", "")
	onCPU(t, func(r rig) {
		// The runaway fits in this many steps, and the ignition does not.
		b := seededHydrogen(-1e-10)
		results, err := r.solver(m, Options{MaxSteps: 250}).Advance(r.Context(), b, 1e-3)
		r.must(err)
		if results.Outcomes[0].Status != TooManySteps || !sameBits(b, seededHydrogen(-1e-10)) {
			r.Errorf("%+v leaves %+v", results.Outcomes[0], b)
		}
	})
}

func TestLowestFractionCanBeFedBack(t *testing.T) {
	m := loadMechanism(t, "h2o2.yaml", "")
	onCPU(t, func(r rig) {
		s, b := r.solver(m, Options{}), Batch{T: []float64{300}, P: []float64{1e5}, Y: append(make([]float64, 8), LowestFraction, 1)}
		for range 2 {
			if b, _ = r.advance(s, b, 1); b.Y[8] < LowestFraction || b.Y[8] > 0.999*LowestFraction {
				r.Errorf("the argon became %g", b.Y[8])
			}
		}
	})
}
