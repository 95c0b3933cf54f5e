package plot

import (
	"fmt"
	"io"
	"math"
	"slices"
	"testing"
)

func TestValidationNamesWhatFits(t *testing.T) {
	var experiments []Experiment
	for i := range 20 {
		shots := []Shot{{Interval{990, 1000, 1010}, Interval{-1e-3, 1e-3, 3e-3}, math.NaN()}, {Interval{1200, 1200, 1200}, Interval{1e-4, 1e-4, 1e-4}, 2e-4}}
		experiments = append(experiments, Experiment{fmt.Sprintf("Stranic_2012_2-b_phi1.0_xO2_%d", i), shots, i%2 == 0})
	}
	expectLabels(t, func(w io.Writer, format Format) error { return Validation(w, format, experiments) },
		[]string{"measured", "simulated", "Stranic_201…hi1.0_xO2_13", "and 6 more"}, []string{"Stranic_201…hi1.0_xO2_14", "no data"})
}

func TestErrorBarsSpanTheUncertainty(t *testing.T) {
	got := slices.DeleteFunc(Shot{T: Interval{800, 1000, 1250}, Measured: Interval{-5, 10, 25}}.errorBars(), point.isGap)
	if want := []point{{1, 1}, {1, 25}, {0.8, 10}, {1.25, 10}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
