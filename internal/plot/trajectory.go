package plot

import (
	"cmp"
	"io"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Sample is a reactor's state at one time.
type Sample struct {
	Time, T float64   // s and K
	Y       []float64 // the mass fraction of every species
}

// Trajectory draws the temperature and the main species over time. The samples
// are in the order of time.
func Trajectory(w io.Writer, format Format, species []string, samples []Sample) error {
	times := make([]float64, len(samples))
	for i, s := range samples {
		times[i] = s.Time
	}
	x, unit := timeAxis(times)
	over := func(value func(Sample) float64) (points []point) {
		for _, s := range samples {
			points = append(points, point{s.Time * unit, value(s)})
		}
		return points
	}
	temperature := series{style: style{colour: rgb(0), line: true}, points: over(func(s Sample) float64 { return s.T })}
	var fractions []series
	for i, k := range mainSpecies(len(species), samples) {
		fractions = append(fractions, series{name: species[k], style: nthLine(i), points: over(func(s Sample) float64 { return s.Y[k] })})
	}
	return figure{rowHeight: 5.5 * vg.Centimeter, rows: [][]panel{
		{{x: x, y: axis{label: "temperature (K)"}, series: []series{temperature}}},
		{{x: x, y: axis{label: "mass fraction"}, series: fractions}},
	}}.write(w, format)
}

// mainSpecies returns those that change the most, so that a diluent does not
// flatten them. If nothing reacts, it returns the most abundant.
func mainSpecies(count int, samples []Sample) []int {
	spans, order := make([]span, count), make([]int, count)
	weight := func(k int) float64 { return max(spans[k].high, 0) }
	for k := range spans {
		spans[k], order[k] = emptySpan(), k
		for _, s := range samples {
			spans[k].include(s.Y[k])
		}
	}
	const noise = 1e-12
	if slices.ContainsFunc(spans, func(s span) bool { return s.width() > noise }) {
		weight = func(k int) float64 { return spans[k].width() }
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weight(b), weight(a)) })
	for i, k := range order {
		if i == len(colours) || !(weight(k) > weight(order[0])/200) {
			return order[:i]
		}
	}
	return order
}
