package mechanism

import "testing"

func TestShippedMechanisms(t *testing.T) {
	for file, want := range map[string][2]int{"h2o2.yaml": {10, 29}, "gri30.yaml": {53, 325}} {
		m, err := Load("../testdata/"+file, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]int{len(m.Species), len(m.Reactions)}; got != want || m.Validate() != nil {
			t.Errorf("%s: size %v, want %v; Validate: %v", file, got, want, m.Validate())
		}
	}
}
