package study

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
)

// A decays as exp(−k t), so the sensitivity of its fraction is −k t. There are more times than one call may have.
func TestManyResultsComeInOrderAndInParts(t *testing.T) {
	m, start, _ := oneReaction()
	times := floats.Span(make([]float64, 9), 0, 1e-2)
	a, err := m.Analysis(SensitivityOptions{Of: []string{"Y_A"}, At: times})
	chemtest.Must(t, err)
	a.atOnce = 5
	taken, parts := 0, 0
	chemtest.Must(t, a.Run(t.Context(), start.Select(0, 0), func(condition, first int, found []Sensitivity) error {
		if parts++; condition*len(times)+first != taken {
			t.Fatalf("result %d of condition %d comes after %d", first, condition, taken)
		}
		for n, f := range found {
			if at := times[first+n]; f.At != at || !(math.Abs(f.Values[0]+100*at) < 1e-5) {
				t.Fatalf("at %g s: %+v", at, f)
			}
		}
		taken += len(found)
		return nil
	}))
	if taken != 2*len(times) || parts != 4 {
		t.Errorf("%d results came in %d parts", taken, parts)
	}
}

func TestOnlyAStepOrANamedGPUTakesDifferences(t *testing.T) {
	m, _, _ := oneReaction()
	for _, c := range []struct {
		device, of string
		step, want float64
	}{
		{"auto", IgnitionDelay, 0, 0},
		{"cpu", IgnitionDelay, 0.5, 0.5},
		{"GPU:1", IgnitionDelay, 0, DefaultStep},
		{"gpu", FirstStageDelay, 0, 0},
	} {
		m.Options = exp4.Options{Device: c.device}
		if a, err := m.Analysis(SensitivityOptions{Of: []string{c.of}, Step: c.step}); err != nil || a.Step != c.want {
			t.Errorf("%+v gives %+v, %v", c, a, err)
		}
	}
}
