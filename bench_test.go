package exp4

import (
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
)

// BenchmarkSmallCall is what a call costs beyond its work, since no system has any time to go.
func BenchmarkSmallCall(b *testing.B) {
	s, err := NewSolver(hydrogen, Options{Device: "cpu"})
	chemtest.Must(b, err)
	cells := chemtest.Cells(b, "h2o2").Select(0, 1)
	cells.Durations = []float64{0, 0}
	for b.Loop() {
		if _, err := s.Advance(b.Context(), cells, 0); err != nil {
			b.Fatal(err)
		}
	}
}
