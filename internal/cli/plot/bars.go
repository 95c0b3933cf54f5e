package plot

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/plot/vg"

	"github.com/exp4/exp4/study"
)

// Condition is where a study was made.
type Condition struct {
	T, P float64 // K and Pa
	Phi  float64 // NaN where the mixture is not given by an equivalence ratio
}

// Subject is what some sensitivities belong to. Journals store it, by the names of its fields.
type Subject struct {
	T, P, Phi float64 // as in a Condition
	// Of names the result, and Where its time, distance or residence time. Both may be empty for an ignition delay.
	Of, Where string
}

func nameSubjects(subjects []Subject) (common string, names []string) {
	var texts [][]string
	for _, s := range subjects {
		own := append(Condition{s.T, s.P, s.Phi}.texts(), s.Where)
		if slices.ContainsFunc(subjects, func(other Subject) bool { return other.result() != s.result() }) {
			own = append([]string{s.result()}, own...)
		}
		texts = append(texts, own)
	}
	return nameByTexts(texts)
}

func (s Subject) result() string {
	switch s.Of {
	case "", study.IgnitionDelay:
		return "delay"
	case study.FirstStageDelay:
		return "first stage"
	}
	return s.Of
}

func sensitivityLabel(subjects []Subject) string {
	result := "result"
	if len(subjects) > 0 && !slices.ContainsFunc(subjects, func(s Subject) bool { return s.result() != subjects[0].result() }) {
		result = subjects[0].result()
	}
	return "d ln(" + result + ") / d ln(k)"
}

func reactionLabel(equations []string, r int) string {
	return fmt.Sprintf("R%d: %s", r+1, equations[r])
}

func joinNames(own, common string) string { return strings.Trim(own+", "+common, ", ") }

// The most that a bar chart can show legibly.
const (
	maxBarReactions  = 40
	MaxBarConditions = 20
)

// Sensitivities draws a group of horizontal bars for each of the leading reactions, from the top
// down. values[c][r] belongs to conditions[c] and equations[r].
func Sensitivities(equations []string, conditions []Subject, values [][]float64, most int) Figure {
	shown := leading(values, min(most, maxBarReactions))
	var labels []string
	var widening vg.Length // for labels that are longer than a usual equation
	for _, r := range shown {
		const usual, perLetter = 40, 5.5
		label := shorten(reactionLabel(equations, r), maxCategory)
		labels, widening = append(labels, label), max(widening, perLetter*vg.Length(utf8.RuneCountInString(label)-usual))
	}
	common, names := nameSubjects(conditions)
	p := panel{title: common, x: axis{label: sensitivityLabel(conditions)}, y: axis{categories: labels}}
	const groupHeight = 0.76 // of the distance between reactions
	height := groupHeight / float64(len(conditions))
	for c, name := range names {
		filled := style{colour: nthColour(c, len(names)), filled: true}
		p.key = append(p.key, series{name: name, style: filled})
		for i, r := range shown {
			if x, top := values[c][r], groupHeight/2-float64(i)-float64(c)*height; !math.IsNaN(x) {
				p.series = append(p.series, series{style: filled, points: []point{{0, top}, {x, top}, {x, top - height}, {0, top - height}}})
			}
		}
	}
	if len(p.series) > 0 {
		zero := []point{{0, 0.5}, {0, 0.5 - float64(len(shown))}}
		p.series = append(p.series, series{style: style{colour: color.Black, line: true}, points: zero})
	}
	bars := vg.Length(len(shown)) * max(14, 4+3.5*vg.Length(len(conditions)))
	legend := 14 * vg.Length(len(conditions))
	return Figure{rows: [][]panel{{p}}, rowHeight: max(bars, legend) + 2.4*cm, widening: widening}
}

// leading returns at most n reactions, by their largest magnitude at any condition.
func leading(values [][]float64, n int) []int {
	if len(values) == 0 {
		return nil
	}
	largest := make([]float64, len(values[0]))
	for _, condition := range values {
		for r, x := range condition {
			if math.Abs(x) > largest[r] {
				largest[r] = math.Abs(x)
			}
		}
	}
	return study.Rank(largest)[:min(n, len(largest))]
}

// nameConditions returns what all conditions share, and what tells each from the others.
func nameConditions(conditions []Condition) (common string, names []string) {
	var texts [][]string
	for _, c := range conditions {
		texts = append(texts, c.texts())
	}
	return nameByTexts(texts)
}

func (c Condition) texts() []string {
	return []string{formatKnown("%.6g K", c.T), formatPressure(c.P), formatRatio(c.Phi)}
}

// nameByTexts takes a text for each aspect of each condition, which is empty where it is unknown.
func nameByTexts(conditions [][]string) (common string, names []string) {
	var shared []string
	own := make([][]string, len(conditions))
	for aspect := 0; len(conditions) > 0 && aspect < len(conditions[0]); aspect++ {
		differs := slices.ContainsFunc(conditions, func(texts []string) bool { return texts[aspect] != conditions[0][aspect] })
		for i, texts := range conditions {
			if text := texts[aspect]; differs {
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
