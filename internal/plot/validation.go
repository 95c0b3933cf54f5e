package plot

import (
	"cmp"
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Experiment is a series of measured and simulated delays.
type Experiment struct {
	Name  string
	Shots []Shot
	// Curve is set if a line through the simulated delays means something.
	Curve bool
}

// Shot is one point, in K and s. Simulated is NaN without a result.
type Shot struct {
	T, Measured Interval
	Simulated   float64
}

// Interval is a value within its bounds, which equal it if they are unknown.
type Interval struct{ Low, Value, High float64 }

// maxNamed is the most experiments that the legend has room for.
const maxNamed = 14

// Validation draws delays over 1000/T, with a colour for each experiment. Where they are too many to
// tell apart, it draws how well they agree instead.
func Validation(w io.Writer, format Format, experiments []Experiment) error {
	if len(experiments) > maxNamed {
		return agreement(experiments).write(w, format)
	}
	measured := style{colour: color.Gray{Y: 90}, marker: draw.CircleGlyph{}}
	simulated := style{colour: measured.colour, marker: draw.CrossGlyph{}}
	p := panel{
		x:   axis{label: "1000/T (1/K)"},
		y:   axis{label: "ignition delay (s)", logarithmic: true},
		key: []series{{name: "measured", style: measured}, {name: "simulated", style: simulated}},
	}
	palette := levels{values: make([]float64, len(experiments))}
	for i, e := range experiments {
		colour := palette.colour(i)
		measured.colour, simulated.colour, simulated.line = colour, colour, e.Curve
		bars, dots, crosses := series{style: style{colour: colour, line: true}}, series{style: measured}, series{style: simulated}
		for _, s := range slices.SortedFunc(slices.Values(e.Shots), func(a, b Shot) int { return cmp.Compare(a.T.Value, b.T.Value) }) {
			bars.points = append(bars.points, s.errorBars()...)
			dots.points = append(dots.points, point{1000 / s.T.Value, s.Measured.Value})
			crosses.points = append(crosses.points, point{1000 / s.T.Value, s.Simulated})
		}
		p.series = append(p.series, bars, dots, crosses)
		p.key = append(p.key, series{name: keepEnds(e.Name), style: style{colour: colour, filled: true}})
	}
	return figure{rows: [][]panel{{p}}, rowHeight: 10 * vg.Centimeter}.write(w, format)
}

// errorBars are strokes between gaps. One that would reach zero stops short.
func (s Shot) errorBars() (points []point) {
	x, y, gap := 1000/s.T.Value, s.Measured.Value, point{math.NaN(), math.NaN()}
	if s.Measured.Low < s.Measured.High {
		points = append(points, point{x, max(s.Measured.Low, y/10)}, point{x, s.Measured.High}, gap)
	}
	if s.T.Low < s.T.High {
		points = append(points, point{1000 / s.T.High, y}, point{1000 / max(s.T.Low, s.T.Value/2), y}, gap)
	}
	return points
}

// keepEnds shortens a name in the middle, since the files of one paper differ at the end.
func keepEnds(name string) string {
	letters := []rune(name)
	if len(letters) <= maxName {
		return name
	}
	return string(letters[:maxName/2-1]) + "…" + string(letters[len(letters)-maxName/2:])
}
