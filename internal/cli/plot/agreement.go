package plot

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"github.com/exp4/exp4/study"
)

// agreement has the simulated delays over the measured ones, and their ratio over 1000/T. The
// files that are furthest off stand out from the others, and have their names in the legend.
func agreement(v study.Validation) Figure {
	parity := panel{x: axis{label: "measured delay (s)", logarithmic: true}, y: axis{label: "simulated delay (s)", logarithmic: true}}
	ratio := panel{x: inverseTAxis, y: axis{label: "simulated / measured", logarithmic: true}}
	worstFirst := slices.SortedStableFunc(slices.Values(v.Series), func(a, b study.Series) int { return cmp.Compare(b.Score().RMS, a.Score().RMS) })
	others := style{colour: color.Gray{Y: 150}}
	delays, inverseT := emptySpan(), emptySpan()
	var named []series
	for rank, file := range slices.Backward(worstFirst) {
		left := series{style: others}
		if rank < len(colours) && file.Score().Compared > 0 {
			left = series{style: style{colour: colours[rank], marker: markers[rank%len(markers)]}, inFront: true}
			named = slices.Insert(named, 0, series{name: nameOf(file), style: left.style})
		}
		right := left
		for _, c := range file {
			x, measured := 1000/c.Nominal().T, c.Point.Delay.Value
			left.points = append(left.points, point{measured, c.Simulated.Main})
			right.points = append(right.points, point{x, c.Simulated.Main / measured})
			delays.include(measured)
			inverseT.include(x)
		}
		parity.series, ratio.series = append(parity.series, left), append(ratio.series, right)
	}
	equal, twofold := style{colour: color.Black, line: true}, style{colour: color.Black, line: true, dashes: dashes[2]}
	for i, factor := range []float64{1, 2, 0.5} {
		guide := []style{equal, twofold, twofold}[i]
		parity.series = append(parity.series, series{style: guide, points: []point{{delays.low, factor * delays.low}, {delays.high, factor * delays.high}}})
		ratio.series = append(ratio.series, series{style: guide, points: []point{{inverseT.low, factor}, {inverseT.high, factor}}})
	}
	parity.key = slices.Concat([]series{{name: "equal", style: equal}, {name: "a factor of 2", style: twofold}, {name: "furthest off:"}},
		named, []series{{name: fmt.Sprintf("%d other files", len(v.Series)-len(named)), style: style{colour: others.colour, filled: true}}})
	if all := v.Cases().Score(); all.Compared < all.Cases {
		parity.key = append(parity.key, series{name: fmt.Sprintf("points left out: %d", all.Cases-all.Compared)})
	}
	return Figure{rows: [][]panel{{parity, ratio}}, rowHeight: 10 * cm, widening: 10 * cm}
}
