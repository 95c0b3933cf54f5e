package plot

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/exp4/exp4/log"
)

// Steps draws the step size and the Krylov sizes over time, with the rejections
// marked, for the system that the first step belongs to.
func Steps(w io.Writer, format Format, steps []log.Step) error {
	title := ""
	if len(steps) > 0 {
		system := steps[0].System
		title = fmt.Sprintf("system %d", system)
		steps = slices.DeleteFunc(slices.Clone(steps), func(s log.Step) bool { return s.System != system })
		slices.SortStableFunc(steps, func(a, b log.Step) int { return cmp.Compare(a.T, b.T) })
	}
	times := make([]float64, len(steps))
	for i, s := range steps {
		times[i] = s.T
	}
	x, unit := timeAxis(times)
	pick := func(name string, look style, accepted bool, value func(log.Step) float64) series {
		picked := series{name: name, style: look}
		for _, s := range steps {
			if s.Accepted == accepted {
				picked.points = append(picked.points, point{s.T * unit, value(s)})
			}
		}
		return picked
	}
	h := func(s log.Step) float64 { return s.H }
	m := func(s log.Step) float64 { return float64(s.M) }
	cross := style{colour: colours[1], marker: draw.CrossGlyph{}}
	sizes := panel{title: title, x: x, y: axis{label: "step size h (s)", logarithmic: true}, series: []series{
		pick("accepted", nthLine(0), true, h),
		pick("rejected", cross, false, h),
	}}
	spaces := panel{x: x, y: axis{label: "Krylov size", whole: true}, series: []series{
		pick("m", nthLine(0), true, m),
		pick("m1", style{colour: colours[2], line: true, dashes: dashes[1]}, true, func(s log.Step) float64 { return float64(s.M1) }),
		pick("m2", style{colour: colours[6], line: true, dashes: dashes[2]}, true, func(s log.Step) float64 { return float64(s.M2) }),
		pick("m, rejected", cross, false, m),
	}}
	return figure{rows: [][]panel{{sizes}, {spaces}}, rowHeight: 5.5 * vg.Centimeter}.write(w, format)
}
