package plot

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/exp4/exp4/study"
)

// MaxProductions is the most systems that Production shows.
const MaxProductions = 4

// Production draws the rates at which the leading reactions make and consume a species, and the net rate of all,
// in a panel for each system. The Values are those rates, in kmol/m³/s, of reactions that are named by their equations.
// With zoom, a panel keeps to the time in which they are high.
func Production(species string, reactions []Column, systems []History, along Coordinate, zoom bool) Figure {
	equations, systems := joinDuplicates(reactions, systems)
	common, names := nameConditions(conditionsOf(systems))
	shown := leadingReactions(len(equations), systems)
	var f Figure
	for i, h := range systems {
		if zoom {
			h = h.whileActive()
		}
		p := panel{title: joinNames(names[i], common), y: axis{label: fmt.Sprintf("production of %s (kmol/m³/s)", species)}}
		p.series = []series{{name: "net", style: style{colour: color.Gray{Y: 185}, line: true, width: 3}, points: h.combined(func(x float64) float64 { return x })}}
		for n, r := range shown {
			p.series = append(p.series, series{name: equations[r], style: nthLine(n), points: h.points(r)}.markedIfFew(n))
		}
		for n := 0; i > 0 && n < len(p.series); n++ {
			p.series[n].name = "" // the first panel's legend serves all
		}
		f.rows = append(f.rows, along.stack(p).rows...)
	}
	if f.rows == nil {
		return along.stack(panel{})
	}
	f.rowHeight, f.longNames = 7*cm, true
	if len(systems) == 1 {
		f.rowHeight = 9 * cm
	}
	return f
}

// joinDuplicates adds up the reactions that have one equation.
func joinDuplicates(reactions []Column, systems []History) (equations []string, joined []History) {
	places := make([]int, len(reactions))
	for r, reaction := range reactions {
		if places[r] = slices.Index(equations, reaction.Name); places[r] < 0 {
			places[r], equations = len(equations), append(equations, reaction.Name)
		}
	}
	for _, h := range systems {
		sums := make([]float64, len(h.Times)*len(equations))
		for i, x := range h.Values {
			sums[i/len(reactions)*len(equations)+places[i%len(reactions)]] += x
		}
		joined = append(joined, History{h.Condition, h.Times, sums})
	}
	return equations, joined
}

// leadingReactions returns those with the highest peaks, as far as they can be seen: first those
// that mostly make the species, then those that mostly consume it. Each system counts the same.
func leadingReactions(reactions int, systems []History) (leading []int) {
	const mostEachWay, visible = 4, 0.01
	peaks := make([]float64, reactions)
	for _, h := range systems {
		highest := 0.0
		for _, x := range h.Values {
			if math.Abs(x) > highest {
				highest = math.Abs(x)
			}
		}
		for i, x := range h.Values {
			if r := i % reactions; math.Abs(x/highest) > math.Abs(peaks[r]) {
				peaks[r] = x / highest
			}
		}
	}
	for _, sign := range []float64{1, -1} {
		ranked := slices.DeleteFunc(study.Rank(peaks), func(r int) bool { return sign*peaks[r] < visible })
		leading = append(leading, ranked[:min(len(ranked), mostEachWay)]...)
	}
	return leading
}

// combined adds up a term of each value, at every time.
func (h History) combined(term func(float64) float64) []point {
	sums := pointsOf(h.Times, func(t float64) point { return point{t, 0} })
	for i, x := range h.Values {
		sums[i/(len(h.Values)/len(h.Times))].y += term(x)
	}
	return sums
}

// whileActive cuts a history down to the time in which its rates are high, with a margin
// on either side. Otherwise an ignition would be a needle.
func (h History) whileActive() History {
	const high, margin = 0.05, 0.3
	activity := h.combined(math.Abs)
	least, active := high*spanOf(activity).high, emptySpan()
	for _, at := range activity {
		if at.y > least {
			active.include(at.x)
		}
	}
	if active.width() < 0 {
		return h
	}
	from, _ := slices.BinarySearch(h.Times, active.low-margin*active.width())
	to, _ := slices.BinarySearch(h.Times, math.Nextafter(active.high+margin*active.width(), math.Inf(1)))
	from, to = max(from-1, 0), min(to+1, len(h.Times))
	width := len(h.Values) / len(h.Times)
	return History{h.Condition, h.Times[from:to], h.Values[from*width : to*width]}
}
