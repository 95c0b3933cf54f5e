package plot

import (
	"bytes"
	"errors"
	"image/png"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/log"
)

func render(t *testing.T, f Figure, extension string) []byte {
	t.Helper()
	var out bytes.Buffer
	chemtest.Must(t, f.Write(&out, formats[extension]))
	return out.Bytes()
}

var textElement = regexp.MustCompile(`>([^<]*)</text>`)

func expectLabels(t *testing.T, f Figure, present, absent []string) {
	t.Helper()
	var texts []string
	for _, match := range textElement.FindAllSubmatch(render(t, f, ".svg"), -1) {
		texts = append(texts, string(match[1]))
	}
	for _, text := range slices.Concat(present, absent) {
		if want := slices.Contains(present, text); slices.Contains(texts, text) != want {
			t.Errorf("%q: shown should be %v, among %q", text, want, texts)
		}
	}
}

// everyPlot fills each plot with n records whose numbers come from value.
func everyPlot(n int, value func(i int) float64) map[string]Figure {
	history := History{Condition: Condition{T: 1000, P: 1e5}}
	var delays []Delay
	var states []State
	var records []log.Accuracy
	var steps []log.Step
	for i := range n {
		x, t := value(i), value(0)*float64(i)
		history.Times, history.Values = append(history.Times, t), append(history.Values, x, x*x, -x)
		delays = append(delays, Delay{T: t + x, P: float64(i % 20), Phi: float64(i % 13), Seconds: x})
		states = append(states, State{Condition{t + x, float64(i % 2), 1}, math.NaN(), []float64{x, x * x, -x}})
		steps = append(steps, log.Step{T: t, H: x, M: i % 9, Accepted: i%3 != 1})
		if i < 20 {
			records = append(records, log.Accuracy{RTol: x, Median: x, P99: x, Worst: x, Steps: i + 1, Seconds: x})
		}
	}
	columns := []Column{{"Y_A<&", ""}, {"Y_B", ""}, {"T", "K"}}
	return map[string]Figure{
		"trajectory": Trajectories{Columns: columns, Chosen: true, Systems: []History{history}}.Figure(Time),
		"overlay":    Trajectories{Columns: columns, Systems: []History{history, history}}.Figure(Distance),
		"states":     States(Trajectories{Columns: columns}, states),
		"production": Production("A", columns, []History{history}, Time, true),
		"delays":     Delays(delays), "accuracy": Accuracy(records), "steps": Steps(steps, Time),
	}
}

func expectFinite(t *testing.T, f Figure, what ...any) {
	t.Helper()
	if svg := render(t, f, ".svg"); bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
		t.Errorf("%v has a coordinate that is not finite", what)
	}
}

func TestOddDataGivesAFiniteFigure(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, values := range [][]float64{
		{}, {1}, {0, 0}, {5, 5, 5}, {nan, nan}, {1, nan, 2, inf, -inf, -3, 0}, {1e-320, 5e-324}, {1e-299, 1e299, math.MaxFloat64},
		{1000, 1000 + 1e-13}, {1, 1 + 1e-15}, {1e-250, 2e-250},
	} {
		for name, d := range everyPlot(len(values), func(i int) float64 { return values[i] }) {
			expectFinite(t, d, name, values)
		}
	}
	for _, d := range everyPlot(0, nil) {
		expectLabels(t, d, []string{"no data"}, nil)
	}
}

func TestLongSeriesStaySmall(t *testing.T) {
	for name, d := range everyPlot(60000, func(i int) float64 { return 2 + math.Sin(float64(i*i)) }) {
		if size := len(render(t, d, ".svg")); size > 2<<20 {
			t.Errorf("%s takes %d bytes", name, size)
		}
	}
}

func TestThinningKeepsSpikesAndEnds(t *testing.T) {
	points := make([]point, 10000)
	for i := range points {
		points[i].x = float64(i)
	}
	points[1234].y, points[7777].y, points[5000].y = 5, -5, math.NaN()
	kept := thin(points, span{0, 10000}, 10)
	for _, i := range []int{0, 1234, 7777, 9999} {
		if !slices.Contains(kept, points[i]) {
			t.Errorf("point %d was dropped", i)
		}
	}
	if len(kept) > 50 || !slices.ContainsFunc(kept, point.isGap) {
		t.Errorf("kept %v", kept)
	}
}

func TestFormats(t *testing.T) {
	d := everyPlot(3, func(i int) float64 { return float64(i + 1) })["delays"]
	for name, start := range map[string]string{"a.png": "\x89PNG", "b.c.SVG": "<?xml", "d.pdf": "%PDF"} {
		format, err := FormatOf(name)
		chemtest.Must(t, err)
		var drawn bytes.Buffer
		if err := d.Write(&drawn, format); err != nil || !strings.HasPrefix(drawn.String(), start) {
			t.Errorf("%s starts with %.8q, error %v", name, &drawn, err)
		}
		if config, err := png.DecodeConfig(&drawn); name == "a.png" && (err != nil || config.Width < 1800) {
			t.Errorf("the PNG is %d wide, error %v", config.Width, err)
		}
		if err := d.Write(closedFile{}, format); !errors.Is(err, os.ErrClosed) {
			t.Errorf("%s: a failed write gave %v", name, err)
		}
	}
	for _, name := range []string{"a.jpg", "png", ""} {
		if _, err := FormatOf(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

type closedFile struct{}

func (closedFile) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestDelaysLegend(t *testing.T) {
	grid := func(pressures, ratios []float64) Figure {
		var delays []Delay
		for _, p := range pressures {
			for _, phi := range ratios {
				delays = append(delays, Delay{1000, p, phi, 1e-3}, Delay{1200, p, phi, 1e-4})
			}
		}
		return Delays(delays)
	}
	expectLabels(t, grid([]float64{101325, 20e5}, []float64{0.5, 1}), []string{"1 atm", "20 bar", "φ = 0.5", "φ = 1"}, nil)
	expectLabels(t, grid([]float64{1e5}, []float64{math.NaN()}), []string{"1 bar"}, []string{"φ = NaN"})
	var pressures, ratios []float64
	for i := 1.0; i <= 30; i++ {
		pressures, ratios = append(pressures, i*1e5), append(ratios, i/10)
	}
	expectLabels(t, grid(pressures, ratios), []string{"1 bar", "30 bar", "φ = 0.1 to 3"}, []string{"2 bar"})
}

func TestTicks(t *testing.T) {
	logarithmic := axis{logarithmic: true}
	for _, c := range []struct {
		axis
		low, high float64
		want      string
	}{
		{axis{}, -0.01, 0.23, "0.00 0.05 0.10 0.15 0.20"},
		{axis{}, -1.1e-6, 2.1e-6, "−10^−6 −5×10^−7 0 5×10^−7 10^−6 1.5×10^−6 2×10^−6"},
		{axis{whole: true}, -0.1, 2.1, "0 1 2"},
		{logarithmic, 1.1e-5, 0.3, "10^−4 10^−3 10^−2 10^−1"},
		{logarithmic, 2e-13, 2e3, "10^−12 10^−9 10^−6 10^−3 10^0 10^3"},
		{logarithmic, 0.04, 0.7, "0.05 0.1 0.2 0.5"},
		{logarithmic, 2.9, 4.1, "3.0 3.2 3.4 3.6 3.8 4.0"},
	} {
		var got []string
		for _, tick := range c.Ticks(c.position(c.low), c.position(c.high)) {
			if !tick.IsMinor() {
				got = append(got, tick.Label)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%g to %g: got %q, want %s", c.low, c.high, got, c.want)
		}
	}
}
