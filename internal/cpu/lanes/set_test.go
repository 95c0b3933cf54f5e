package lanes

import "testing"

func TestChoiceOfSet(t *testing.T) {
	supported := []Set{Go, AVX2}
	for name, want := range map[string]Set{"": AVX2, "avx2": AVX2, "go": Go} {
		if got, err := choose(name, supported); got != want || err != nil {
			t.Errorf("%q gives %v and %v, want %v", name, got, err, want)
		}
	}
	for _, name := range []string{"avx512", "fast"} {
		if got, err := choose(name, supported); got != Go || err == nil {
			t.Errorf("%q gives %v and %v, want an error", name, got, err)
		}
	}
}

func TestNarrowUnitLeavesTheOtherLanes(t *testing.T) {
	unit, x := Unit{Narrow: true}, []Vec{Splat(3)}
	unit.ScaleTo(x, Splat(2), x)
	want := Vec{6, 6, 3, 3, 3, 3, 3, 3}
	if Active == Go {
		want = Splat(6)
	}
	if x[0] != want || x[0][unit.Width()-1] != 6 {
		t.Errorf("got %v with a width of %d, want %v", x[0], unit.Width(), want)
	}
}
