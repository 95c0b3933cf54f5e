package plot

import (
	"cmp"
	"image/color"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg/draw"

	"github.com/exp4/exp4/study"
)

// maxNamed is the most files that the legend has room for.
const maxNamed = 14

// Validation draws delays over 1000/T, with a colour for each file of experiments. Where they are too
// many to tell apart, it draws how well they agree instead.
func Validation(v study.Validation) Figure {
	if len(v.Series) > maxNamed {
		return agreement(v)
	}
	measured := style{colour: color.Gray{Y: 90}, marker: draw.CircleGlyph{}}
	simulated := style{colour: measured.colour, marker: draw.CrossGlyph{}}
	p := panel{key: []series{{name: "measured", style: measured}, {name: "simulated", style: simulated}}}
	for i, file := range v.Series {
		colour := nthColour(i, len(v.Series))
		measured.colour, simulated.colour, simulated.line = colour, colour, file.IsCurve()
		bars, dots, crosses := series{style: style{colour: colour, line: true}}, series{style: measured}, series{style: simulated}
		for _, c := range slices.SortedFunc(slices.Values(file), func(a, b *study.Case) int { return cmp.Compare(a.Nominal().T, b.Nominal().T) }) {
			bars.points = append(bars.points, errorBars(c)...)
			dots.points = append(dots.points, point{1000 / c.Nominal().T, c.Point.Delay.Value})
			crosses.points = append(crosses.points, point{1000 / c.Nominal().T, c.Simulated.Main})
		}
		p.series = append(p.series, bars, dots, crosses)
		p.key = append(p.key, series{name: nameOf(file), style: style{colour: colour, filled: true}})
	}
	return arrhenius(p)
}

// errorBars are lines between gaps. One that would reach zero stops short.
func errorBars(c *study.Case) (points []point) {
	temperature, delay := c.Point.T, c.Point.Delay
	if !math.IsNaN(c.Compressed.T) {
		temperature = c.Point.CompressedT
	}
	t, y, gap := c.Nominal().T, delay.Value, point{math.NaN(), math.NaN()}
	if delay.Below+delay.Above > 0 {
		points = append(points, point{1000 / t, max(y-delay.Below, y/10)}, point{1000 / t, y + delay.Above}, gap)
	}
	if temperature.Below+temperature.Above > 0 {
		points = append(points, point{1000 / (t + temperature.Above), y}, point{1000 / max(t-temperature.Below, t/2), y}, gap)
	}
	return points
}

func nameOf(file study.Series) string {
	name := filepath.Base(file[0].File.Name)
	return strings.TrimSuffix(name, filepath.Ext(name))
}
