package plot

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// misfit is the mean square of log10(simulated/measured) over the shots that have both, which it counts.
func (e Experiment) misfit() (meanSquare float64, compared int) {
	for _, s := range e.Shots {
		if s.Simulated > 0 {
			meanSquare, compared = meanSquare+math.Pow(math.Log10(s.Simulated/s.Measured.Value), 2), compared+1
		}
	}
	return meanSquare / float64(max(compared, 1)), compared
}

// agreement has the simulated delays over the measured ones, and their ratio over 1000/T. The
// experiments that are furthest off stand out from the others, and have their names in the legend.
func agreement(experiments []Experiment) figure {
	parity := panel{x: axis{label: "measured delay (s)", logarithmic: true}, y: axis{label: "simulated delay (s)", logarithmic: true}}
	ratio := panel{x: axis{label: "1000/T (1/K)"}, y: axis{label: "simulated / measured", logarithmic: true}}
	worstFirst := slices.SortedStableFunc(slices.Values(experiments), func(a, b Experiment) int {
		first, _ := a.misfit()
		second, _ := b.misfit()
		return cmp.Compare(second, first)
	})
	others := style{colour: color.Gray{Y: 150}}
	delays, inverseT := emptySpan(), emptySpan()
	var named []series
	lacking := 0
	for rank, e := range slices.Backward(worstFirst) {
		_, compared := e.misfit()
		lacking += len(e.Shots) - compared
		left := series{style: others}
		if rank < len(colours) && compared > 0 {
			left = series{style: style{colour: colours[rank], marker: markers[rank%len(markers)]}, inFront: true}
			named = slices.Insert(named, 0, series{name: keepEnds(e.Name), style: left.style})
		}
		right := left
		for _, s := range e.Shots {
			left.points = append(left.points, point{s.Measured.Value, s.Simulated})
			right.points = append(right.points, point{1000 / s.T.Value, s.Simulated / s.Measured.Value})
			delays.include(s.Measured.Value)
			inverseT.include(1000 / s.T.Value)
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
		named, []series{{name: fmt.Sprintf("%d other files", len(experiments)-len(named)), style: style{colour: others.colour, filled: true}}})
	if lacking > 0 {
		parity.key = append(parity.key, series{name: fmt.Sprintf("points left out: %d", lacking)})
	}
	return figure{rows: [][]panel{{parity, ratio}}, rowHeight: 10 * vg.Centimeter, widening: 10 * vg.Centimeter}
}
