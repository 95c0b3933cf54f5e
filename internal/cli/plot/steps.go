package plot

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/exp4/exp4/log"
)

// Steps draws one system's step size and Krylov sizes, with the rejections marked.
func Steps(steps []log.Step, along Coordinate) Figure {
	steps = slices.SortedStableFunc(slices.Values(steps), func(a, b log.Step) int { return cmp.Compare(a.T, b.T) })
	accepted := slices.DeleteFunc(slices.Clone(steps), func(s log.Step) bool { return !s.Accepted })
	rejected := slices.DeleteFunc(slices.Clone(steps), func(s log.Step) bool { return s.Accepted })
	h := func(s log.Step) point { return point{s.T, s.H} }
	m := func(s log.Step) point { return point{s.T, float64(s.M)} }
	m1 := func(s log.Step) point { return point{s.T, float64(s.M1)} }
	m2 := func(s log.Step) point { return point{s.T, float64(s.M2)} }
	cross := style{colour: colours[1], marker: draw.CrossGlyph{}}
	sizes := panel{y: axis{label: "step size h (" + along.Unit + ")", logarithmic: true}, series: []series{
		{name: "accepted", style: nthLine(0), points: pointsOf(accepted, h)},
		{name: "rejected", style: cross, points: pointsOf(rejected, h)},
	}}
	if len(steps) > 0 {
		sizes.title = fmt.Sprintf("system %d", steps[0].System)
	}
	return along.stack(sizes, panel{y: axis{label: "Krylov size", whole: true}, series: []series{
		{name: "m", style: nthLine(0), points: pointsOf(accepted, m)},
		{name: "m1", style: style{colour: colours[2], line: true, dashes: dashes[1]}, points: pointsOf(accepted, m1)},
		{name: "m2", style: style{colour: colours[6], line: true, dashes: dashes[2]}, points: pointsOf(accepted, m2)},
		{name: "m, rejected", style: cross, points: pointsOf(rejected, m)},
	}})
}
