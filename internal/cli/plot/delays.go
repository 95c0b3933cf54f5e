package plot

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
)

// Delay is one point of a sweep.
type Delay struct {
	T, P    float64 // K and Pa
	Phi     float64 // NaN where the mixture is not given by an equivalence ratio
	Seconds float64 // NaN or 0 without an ignition
}

// maxLines is the most lines of a sweep; more could not be followed.
const maxLines = 300

// Delays draws the logarithm of the delay over 1000/T, with a line for each
// pressure and equivalence ratio. Colour tells the pressure, and dashes and
// markers the ratio; at a single pressure, colour tells the ratio.
func Delays(delays []Delay) Figure {
	pressures := levelsOf(delays, func(d Delay) float64 { return d.P }, formatPressure)
	ratios := levelsOf(delays, func(d Delay) float64 { return d.Phi }, formatRatio)
	coloured, dashed := pressures, ratios
	if len(pressures.values) == 1 && len(ratios.values) > 1 {
		coloured, dashed = ratios, pressures
	}
	p := panel{key: slices.Concat(coloured.colourKey(), dashed.dashKey())}
	groups := groupByCondition(delays)
	for _, group := range groups {
		s := series{style: dashed.dash(dashed.index(group[0])), points: pointsOf(group, Delay.point)}
		s.colour = nthColour(coloured.index(group[0]), len(coloured.values))
		s.line = len(groups) <= maxLines && isCurve(group)
		if len(groups) > len(colours)*len(markers) {
			s.marker = nil
		}
		p.series = append(p.series, s)
	}
	return arrhenius(p)
}

func (d Delay) point() point { return point{1000 / d.T, d.Seconds} }

// isCurve is false if a temperature has two delays, as it does for mixtures that differ otherwise.
func isCurve(delays []Delay) bool {
	for i := 1; i < len(delays); i++ {
		if delays[i].T == delays[i-1].T && cmp.Compare(delays[i].Seconds, delays[i-1].Seconds) != 0 {
			return false
		}
	}
	return true
}

func formatRatio(phi float64) string { return formatKnown("φ = %.4g", phi) }

func formatPressure(pascals float64) string {
	// The unit in which the number is shorter is the one that the user chose.
	atm, bar := formatKnown("%.4g atm", pascals/101325), formatKnown("%.4g bar", pascals/1e5)
	if len(atm) < len(bar) {
		return atm
	}
	return bar
}

// groupByCondition returns the delays of each P and φ, in the order of T.
func groupByCondition(delays []Delay) (groups [][]Delay) {
	condition := func(a, b Delay) int { return cmp.Or(cmp.Compare(a.P, b.P), cmp.Compare(a.Phi, b.Phi)) }
	sorted := slices.SortedFunc(slices.Values(delays), func(a, b Delay) int { return cmp.Or(condition(a, b), cmp.Compare(a.T, b.T)) })
	start := 0
	for i := range sorted {
		if i+1 == len(sorted) || condition(sorted[i], sorted[i+1]) != 0 {
			groups, start = append(groups, sorted[start:i+1]), i+1
		}
	}
	return groups
}

// levels are the distinct values of P or of φ, in rising order.
type levels struct {
	values []float64
	of     func(Delay) float64
	name   func(float64) string
}

func levelsOf(delays []Delay, of func(Delay) float64, name func(float64) string) levels {
	l := levels{of: of, name: name}
	for _, d := range delays {
		if of(d) >= 0 {
			l.values = append(l.values, of(d))
		}
	}
	slices.Sort(l.values)
	l.values = slices.Compact(l.values)
	return l
}

func (l levels) index(d Delay) int {
	i, _ := slices.BinarySearch(l.values, l.of(d))
	return i
}

func (l levels) dash(i int) style {
	if len(l.values) > len(dashes) {
		i = 0
	}
	return style{colour: color.Gray{Y: 90}, line: true, dashes: dashes[i], marker: markers[i]}
}

// colourKey names every colour, or points spread along the ramp.
func (l levels) colourKey() (key []series) {
	entries := min(len(l.values), 11)
	for entry := range entries {
		i := entry * (len(l.values) - 1) / max(entries-1, 1)
		key = append(key, series{name: l.name(l.values[i]), style: style{colour: nthColour(i, len(l.values)), line: true}})
	}
	return key
}

// dashKey names every dash, or just the range if the values outnumber them.
func (l levels) dashKey() (key []series) {
	switch n := len(l.values); {
	case n == 1:
		return []series{{name: l.name(l.values[0])}}
	case n > len(dashes):
		return []series{{name: fmt.Sprintf("%s to %.4g", l.name(l.values[0]), l.values[n-1])}}
	}
	for i, value := range l.values {
		key = append(key, series{name: l.name(value), style: l.dash(i)})
	}
	return key
}
