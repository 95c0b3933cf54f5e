package plot

import (
	"cmp"
	"slices"

	"github.com/exp4/exp4/log"
)

// Accuracy draws the errors against the cost, in steps and in seconds, with a
// point for each tolerance. The errors should all be weighted alike.
func Accuracy(records []log.Accuracy) Figure {
	records = slices.SortedStableFunc(slices.Values(records), func(a, b log.Accuracy) int { return cmp.Compare(b.RTol, a.RTol) })
	against := func(label string, cost func(log.Accuracy) float64) panel {
		p := panel{x: axis{label: label, logarithmic: true}, y: axis{logarithmic: true}}
		for i, name := range []string{"worst", "99%", "median"} {
			points := pointsOf(records, func(r log.Accuracy) point { return point{cost(r), [...]float64{r.Worst, r.P99, r.Median}[i]} })
			s := series{name: name, style: nthLine(i), points: points}
			s.marker = markers[i]
			p.series = append(p.series, s)
		}
		return p
	}
	steps := against("attempted steps", func(r log.Accuracy) float64 { return float64(r.Steps + r.Rejected) })
	steps.y.label = "weighted error"
	steps.key = []series{{name: "labels: rtol"}}
	for _, r := range records {
		steps.series[0].notes = append(steps.series[0].notes, scientific(r.RTol))
	}
	seconds := against("run time (s)", func(r log.Accuracy) float64 { return r.Seconds })
	return Figure{rows: [][]panel{{steps, seconds}}, rowHeight: 7.5 * cm}
}
