package plot

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/plot/vg"
)

// Condition is where a study was made.
type Condition struct {
	T, P float64 // K and Pa
	Phi  float64 // NaN where the mixture is not given by an equivalence ratio
}

// The most that a bar chart can show legibly.
const (
	MaxBarReactions  = 40
	MaxBarConditions = 20
)

// Sensitivities draws a group of horizontal bars for each reaction, from the top down.
// values[c][r] belongs to conditions[c] and reactions[r].
func Sensitivities(w io.Writer, format Format, reactions []string, conditions []Condition, values [][]float64) error {
	common, names := nameConditions(conditions)
	p := panel{title: common, x: axis{label: "d ln(delay) / d ln(k)"}, y: axis{categories: reactions}}
	const groupHeight = 0.76 // of the distance between reactions
	height := groupHeight / float64(len(conditions))
	for c, name := range names {
		filled := style{colour: nthColour(c, len(names)), filled: true}
		p.key = append(p.key, series{name: name, style: filled})
		for r, x := range values[c] {
			if top := groupHeight/2 - float64(r) - float64(c)*height; !math.IsNaN(x) {
				p.series = append(p.series, series{style: filled, points: []point{{0, top}, {x, top}, {x, top - height}, {0, top - height}}})
			}
		}
	}
	if len(p.series) > 0 {
		zero := []point{{0, 0.5}, {0, 0.5 - float64(len(reactions))}}
		p.series = append(p.series, series{style: style{colour: color.Black, line: true}, points: zero})
	}
	bars := vg.Length(len(reactions)) * max(14, 4+3.5*vg.Length(len(conditions)))
	legend := 14 * vg.Length(len(conditions))
	return figure{rows: [][]panel{{p}}, rowHeight: max(bars, legend) + 2.4*vg.Centimeter, widening: roomFor(reactions)}.write(w, format)
}

// roomFor is the width that labels need beyond what a usual equation takes.
func roomFor(labels []string) (width vg.Length) {
	const usual, perLetter = 40, 5.5
	for _, label := range labels {
		width = max(width, perLetter*vg.Length(min(utf8.RuneCountInString(label), maxCategory)-usual))
	}
	return width
}

func nthColour(i, of int) color.Color { return levels{values: make([]float64, of)}.colour(i) }

// nameConditions returns what all conditions share, and what tells each from the others.
func nameConditions(conditions []Condition) (common string, names []string) {
	var shared []string
	own := make([][]string, len(conditions))
	for _, describe := range []func(Condition) string{
		func(c Condition) string { return formatKnown("%.6g K", c.T) },
		func(c Condition) string { return formatPressure(c.P) },
		func(c Condition) string { return formatKnown("φ = %.4g", c.Phi) },
	} {
		differs := slices.ContainsFunc(conditions, func(c Condition) bool { return describe(c) != describe(conditions[0]) })
		for i, c := range conditions {
			if text := describe(c); differs {
				own[i] = append(own[i], text)
			} else if i == 0 && text != "" {
				shared = append(shared, text)
			}
		}
	}
	uses := map[string]int{}
	for _, parts := range own {
		names = append(names, strings.Join(parts, ", "))
		uses[names[len(names)-1]]++
	}
	for i, name := range names {
		if uses[name] > 1 { // rows of a table that differ in their mixture
			names[i] = strings.TrimSpace(fmt.Sprintf("#%d %s", i+1, name))
		}
	}
	return strings.Join(shared, ", "), names
}

func formatKnown(format string, x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return fmt.Sprintf(format, x)
}
