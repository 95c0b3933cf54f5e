package phi

import (
	"math"
	"testing"
)

// rateOf is the hλ of a probe.
func rateOf(probe int) float64 { return (1 - 1/GrowthProbes[probe].Shift) / Gamma }

// On a scalar hA = z, the table must give φ at each third of z.
func TestApproximantIsPhi(t *testing.T) {
	for _, c := range []struct{ z, tolerance float64 }{
		{-1e12, 1e-11}, {-1e4, 1e-11}, {-50, 1e-11}, {-3, 1e-11}, {-1e-9, 1e-11}, {1, 1e-7}, {rateOf(0), 1e-4},
	} {
		b := complex(1/(1-Gamma*c.z), 0)
		for third, poles := range Approximant() {
			got := 0.0
			for _, pole := range poles {
				got += real(b * complex(pole.Weight.Re, pole.Weight.Im) / (b - complex(pole.Shift.Re, pole.Shift.Im)))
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
func TestGrowthStopsShortOfTheFirstProbe(t *testing.T) {
	for i, probe := range GrowthProbes {
		if limit := probe.GrowthLimit; i == 0 && limit != 0 || i > 0 && (limit < 1 || limit*rateOf(i-1) > rateOf(0)+1e-12) {
			t.Errorf("probe %d has a growth limit of %v", i, limit)
		}
	}
}
