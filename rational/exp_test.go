package rational

import (
	"math"
	"math/cmplx"
	"testing"
)

func approximatePhi(t *testing.T, degree int) func(complex128) complex128 {
	t.Helper()
	poles, residues, err := Exp(degree)
	if err != nil {
		t.Fatal(err)
	}
	return func(z complex128) (sum complex128) {
		for j, pole := range poles {
			weight := residues[j] / pole
			sum += weight/(z-pole) + cmplx.Conj(weight)/(z-cmplx.Conj(pole))
		}
		return sum
	}
}

// The bound is relative, so it holds the stiff components, where φ is small, too.
func TestPhiOnTheNegativeAxis(t *testing.T) {
	bounds := map[int]float64{2: 0.1, 4: 2e-3, 6: 3e-5, 8: 4e-7, 10: 5e-9, 12: 7e-11, 14: 2e-12}
	for degree, bound := range bounds {
		phi := approximatePhi(t, degree)
		worst := cmplx.Abs(phi(0) - 1)
		for z := -1e-10; z > -1e14; z *= 1.01 {
			worst = max(worst, math.Abs(real(phi(complex(z, 0)))*z/math.Expm1(z)-1))
		}
		if !(worst <= bound) {
			t.Errorf("degree %d: relative error %.2g, want at most %g", degree, worst, bound)
		}
	}
}

func TestPhiOnGrowingAndOscillatingModes(t *testing.T) {
	points := [...]complex128{1, 2, 4, 5i}
	bounds := map[int][len(points)]float64{
		10: {2.1e-5, 1.6e-3, 0.45, 1.6e-2},
		12: {7.5e-7, 9e-5, 0.08, 1.3e-3},
		14: {2.7e-8, 5e-6, 8e-3, 9e-5},
	}
	for degree, bound := range bounds {
		phi := approximatePhi(t, degree)
		for i, z := range points {
			if got := cmplx.Abs(phi(z)*z/(cmplx.Exp(z)-1) - 1); !(got <= bound[i]) {
				t.Errorf("degree %d at %v: relative error %.2g, want at most %g", degree, z, got, bound[i])
			}
		}
	}
}

func TestPolesAreTheOrderedUpperHalf(t *testing.T) {
	for degree := 2; degree <= maxDegree; degree += 2 {
		poles, residues, err := Exp(degree)
		if err != nil || len(poles) != degree/2 || len(residues) != degree/2 {
			t.Fatalf("degree %d: %d poles, %d residues, error %v", degree, len(poles), len(residues), err)
		}
		below := 0.0
		for _, pole := range poles {
			if imag(pole) <= below {
				t.Errorf("degree %d: the imaginary parts of %v do not rise from 0", degree, poles)
			}
			below = imag(pole)
		}
	}
}

func TestBadDegreesAreRefused(t *testing.T) {
	for _, degree := range []int{-2, 0, 1, 7, 16} {
		if _, _, err := Exp(degree); err == nil {
			t.Errorf("degree %d was accepted", degree)
		}
	}
}
