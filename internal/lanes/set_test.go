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
