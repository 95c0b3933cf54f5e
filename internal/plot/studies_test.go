package plot

import (
	"bytes"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

func barChart(conditions []Condition, values ...float64) drawing {
	return func(w io.Writer, f Format) error {
		reactions := []string{"R1: A^2 => B", strings.Repeat("x", 2*maxCategory)}
		return Sensitivities(w, f, reactions, conditions, slices.Repeat([][]float64{values}, len(conditions)))
	}
}

func TestBarsNameWhatDiffers(t *testing.T) {
	nan := math.NaN()
	expectLabels(t, barChart([]Condition{{1000, 1e5, 1}, {1200, 1e5, 1}}, -1, 0.5),
		[]string{"1 bar, φ = 1", "1000 K", "1200 K", "R1: A^2 =&gt; B", strings.Repeat("x", maxCategory-1) + "…"}, nil)
	expectLabels(t, barChart([]Condition{{1000, 1e5, nan}, {1000, 1e5, nan}}, -1, nan), []string{"1000 K, 1 bar", "#1", "#2"}, nil)
	expectLabels(t, barChart(nil), []string{"no data"}, nil)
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

func TestOddStudiesGiveAFinitePicture(t *testing.T) {
	for _, x := range []float64{0, 1, math.NaN(), math.Inf(1), 1e-320} {
		at := []Condition{{1000, 1e5, 1}, {1100, 1e5, 1}, {1000, 2e5, 1}}
		var bands []Band
		for _, c := range at {
			bands = append(bands, Band{c, [5]float64{x, x, x, x, x}})
		}
		for _, d := range []drawing{barChart(at, x, x), func(w io.Writer, f Format) error { return Bands(w, f, bands, 10) }} {
			if svg := render(t, d, SVG); bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
				t.Errorf("%g gives a coordinate that is not finite", x)
			}
			render(t, d, PDF)
		}
	}
}
