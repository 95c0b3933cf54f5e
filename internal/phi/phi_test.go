package phi

import (
	"math"
	"testing"
)

// On a scalar hA = z, the table must give φ at each third of z.
func TestApproximantIsPhi(t *testing.T) {
	for _, c := range []struct{ z, tolerance float64 }{
		{-1e12, 1e-11}, {-1e4, 1e-11}, {-50, 1e-11}, {-3, 1e-11}, {-1e-9, 1e-11}, {1, 1e-7}, {GrowthProbes[0], 1e-4},
	} {
		b := complex(1/(1-Gamma*c.z), 0)
		for third, poles := range Approximant() {
			got := 0.0
			for _, pole := range poles {
				got += real(b * pole.Weight / (b - pole.Shift))
			}
			x := c.z * float64(third+1) / 3
			if want := math.Expm1(x) / x; !(math.Abs(got-want) <= c.tolerance) {
				t.Errorf("φ(%g) is %v, want %v", x, got, want)
			}
		}
	}
}

// A mode that is past a probe may be just short of the one before, and must not
// be carried past the first.
func TestHeadroomStopsShortOfTheFirstProbe(t *testing.T) {
	if Headroom(0) != 0 {
		t.Errorf("a mode past the first probe has a headroom of %v", Headroom(0))
	}
	for probe := 1; probe < Probes; probe++ {
		if room := Headroom(probe); room < 1 || room*GrowthProbes[probe-1] > GrowthProbes[0] {
			t.Errorf("probe %d has a headroom of %v", probe, room)
		}
	}
}
