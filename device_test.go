package exp4

import "testing"

func TestArithmeticNamesTheModelsButNotTheNumberOfCards(t *testing.T) {
	for want, models := range map[string][]string{
		"gpu (Card (rev. 2))": {"Card (rev. 2)", "Card (rev. 2)", "Card (rev. 2)"},
		"gpu (A, B)":          {"B", "A", "B"},
		"gpu (A)":             {"A"},
	} {
		s := Solver{device: device{gpuModels: models}}
		if s.Arithmetic() != want || s.GPUs() != len(models) || !s.OnGPU() {
			t.Errorf("%q gives %s on %d GPUs", models, s.Arithmetic(), s.GPUs())
		}
	}
}
