package plot

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func barChart(conditions []Condition, values ...float64) Figure {
	equations := []string{"A^2 => B", strings.Repeat("x", 2*maxCategory)}
	var subjects []Subject
	for _, c := range conditions {
		subjects = append(subjects, Subject{T: c.T, P: c.P, Phi: c.Phi})
	}
	return Sensitivities(equations, subjects, slices.Repeat([][]float64{values}, len(conditions)), 2)
}

func TestBarsNameWhatDiffers(t *testing.T) {
	nan := math.NaN()
	expectLabels(t, barChart([]Condition{{1000, 1e5, 1}, {1200, 1e5, 1}}, -1, 0.5),
		[]string{"1 bar, φ = 1", "1000 K", "1200 K", "R1: A^2 =&gt; B", "R2: " + strings.Repeat("x", 45) + "…" + strings.Repeat("x", 50)}, nil)
	expectLabels(t, barChart([]Condition{{1000, 1e5, nan}, {1000, 1e5, nan}}, -1, nan), []string{"1000 K, 1 bar", "#1", "#2"}, nil)
	expectLabels(t, barChart(nil), []string{"no data"}, nil)
	if got := leading([][]float64{{nan, 0.5, -2, 0, -0.5}, {1, 0, 0, -3, 0}}, 3); !slices.Equal(got, []int{3, 2, 0}) {
		t.Errorf("led by %v", got)
	}
}

func TestABandEndsAtTheTimeLimit(t *testing.T) {
	inf := math.Inf(1)
	curve := func(seconds ...float64) (delays []Delay) {
		for i, x := range seconds {
			delays = append(delays, Delay{T: 1000 * float64(i+1), Seconds: x})
		}
		return delays
	}
	shapes := shade(curve(1, 2, inf, 3), curve(inf, 4, inf, 5), 10, colours[0])
	if len(shapes) != 2 || !shapes[0].filled || !slices.Equal(shapes[0].points, []point{{1, 1}, {0.5, 2}, {0.5, 4}, {1, 10}}) ||
		!shapes[1].line || !slices.Equal(shapes[1].points, []point{{0.25, 3}, {0.25, 5}}) {
		t.Errorf("got %+v", shapes)
	}
}

func TestOddStudiesGiveAFiniteFigure(t *testing.T) {
	for _, x := range []float64{0, 1, math.NaN(), math.Inf(1), 1e-320} {
		at := []Condition{{1000, 1e5, 1}, {1100, 1e5, 1}, {1000, 2e5, 1}}
		var bands []Band
		for _, c := range at {
			bands = append(bands, Band{c, [5]float64{x, x, x, x, x}})
		}
		for _, f := range []Figure{barChart(at, x, x), Bands(bands, 10)} {
			expectFinite(t, f, x)
			render(t, f, ".pdf")
		}
	}
}
