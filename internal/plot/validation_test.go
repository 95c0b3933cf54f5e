package plot

import (
	"fmt"
	"io"
	"math"
	"slices"
	"testing"
)

// experiments have one shot without a result each. The later they are, the further off is the other.
func experiments(n int) (all []Experiment) {
	for i := range n {
		off := math.Pow(1.01, float64(i*(1-i%2*2)))
		shots := []Shot{{Interval{990, 1000, 1010}, Interval{-1e-3, 1e-3, 3e-3}, math.NaN()}, {Interval{1200, 1200, 1200}, Interval{1e-4, 1e-4, 1e-4}, 1e-4 * off}}
		all = append(all, Experiment{fmt.Sprintf("Stranic_2012_2-b_phi1.0_xO2_%d", i), shots, i%2 == 0})
	}
	return all
}

func TestValidationNamesAFewExperiments(t *testing.T) {
	expectLabels(t, func(w io.Writer, format Format) error { return Validation(w, format, experiments(maxNamed)) },
		[]string{"measured", "simulated", "Stranic_201…hi1.0_xO2_13"}, []string{"furthest off:", "no data"})
}

func TestValidationOfManyNamesThoseFurthestOff(t *testing.T) {
	expectLabels(t, func(w io.Writer, format Format) error { return Validation(w, format, experiments(351)) },
		[]string{"simulated / measured", "Stranic_201…i1.0_xO2_349", "Stranic_201…i1.0_xO2_344", "344 other files", "points left out: 351"},
		[]string{"Stranic_201…i1.0_xO2_343", "no data"})
}

func TestErrorBarsSpanTheUncertainty(t *testing.T) {
	got := slices.DeleteFunc(Shot{T: Interval{800, 1000, 1250}, Measured: Interval{-5, 10, 25}}.errorBars(), point.isGap)
	if want := []point{{1, 1}, {1, 25}, {0.8, 10}, {1.25, 10}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
