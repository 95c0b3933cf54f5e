package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// State is the result for one condition, such as an equilibrium.
type State struct {
	Condition
	Tau    float64   // the residence time in s, or NaN
	Values []float64 // of the columns, NaN if there is no result
}

// variables are what a state depends on. Among those with equally many values, the first becomes the x axis.
var variables = []struct {
	of func(*State) *float64
	axis
}{
	{func(s *State) *float64 { return &s.Tau }, axis{label: "residence time (s)"}},
	{func(s *State) *float64 { return &s.Phi }, axis{label: "equivalence ratio"}},
	{func(s *State) *float64 { return &s.T }, axis{label: "temperature of the mixture (K)"}},
	{func(s *State) *float64 { return &s.P }, axis{label: "pressure of the mixture (bar)", factor: 1e-5}},
}

// States draws the columns of t against the variable that has the most values, with a curve for each
// combination of the others. States that form no curves are drawn as points.
func States(t Trajectories, states []State) Figure {
	x, along := chooseAxis(states)
	curves, joined := curvesOf(states, along)
	var texts [][]string
	for _, i := range Spread(min(len(curves), MaxTrajectories), len(curves)) {
		var h History
		for _, s := range curves[i] {
			h.Times, h.Values = append(h.Times, s.x), append(h.Values, s.Values...)
		}
		t.Systems, texts = append(t.Systems, h), append(texts, curves[i][0].texts())
	}
	common, names := nameByTexts(texts)
	if !joined {
		common = ""
	}
	panels := t.panels(common, names)
	if len(curves) == 1 {
		panels[0].title = common
	} else if len(curves) > len(t.Systems) {
		panels[0].title += fmt.Sprintf(" (%d of %d curves)", len(t.Systems), len(curves))
	}
	panels[0].y.logarithmic = panels[0].y.logarithmic || t.Columns[0].Name == "tau"
	for _, p := range panels {
		for i := 0; i < len(p.series) && !joined; i++ {
			p.series[i].line, p.series[i].marker = false, markers[i%len(markers)]
		}
	}
	return stacked(x, panels)
}

// chooseAxis gives the axis, and the variable along it. That is nil if none varies, and the states are counted instead.
func chooseAxis(states []State) (x axis, along func(*State) *float64) {
	x = axis{label: "row", whole: true, covers: []float64{1}}
	for _, v := range variables {
		var values []float64
		for i := range states {
			if value := *v.of(&states[i]); !math.IsNaN(value) {
				values = append(values, value)
			}
		}
		slices.Sort(values)
		if values = slices.Compact(values); len(values) > len(x.covers) {
			x, along = v.axis, v.of
			// The axis is logarithmic if a linear one would crowd half of the values into its first tenth.
			x.covers, x.logarithmic = values, values[0] > 0 && values[(len(values)-1)/2] <= values[len(values)-1]/10
		}
	}
	return x, along
}

// placed is a state whose variable on the axis has moved to x.
type placed struct {
	State
	x float64
}

func (s placed) texts() []string {
	return append(s.Condition.texts(), formatKnown("τ = %.4g s", s.Tau))
}

func compareConditions(a, b placed) int {
	return cmp.Or(cmp.Compare(a.Tau, b.Tau), cmp.Compare(a.Phi, b.Phi), cmp.Compare(a.P, b.P), cmp.Compare(a.T, b.T))
}

// curvesOf groups the states that differ only along the axis. If most would be alone, or some
// differ in nothing but their composition, it returns one group that is not to be joined.
func curvesOf(states []State, along func(*State) *float64) (curves [][]placed, joined bool) {
	all := make([]placed, len(states))
	for i, s := range states {
		if all[i] = (placed{s, float64(i + 1)}); along != nil {
			variable := along(&all[i].State)
			all[i].x, *variable = *variable, math.NaN()
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Or(compareConditions(a, b), cmp.Compare(a.x, b.x)) })
	start := 0
	for i, s := range all {
		if i+1 == len(all) || compareConditions(s, all[i+1]) != 0 {
			curves, start = append(curves, all[start:i+1]), i+1
		} else if next := all[i+1]; next.x == s.x && slices.Compare(next.Values, s.Values) != 0 {
			return [][]placed{all}, false
		}
	}
	if len(curves) > 1 && 2*len(curves) > len(all) {
		return [][]placed{all}, false
	}
	return curves, true
}

// Spread picks n indexes evenly from so many, with the first and the last.
func Spread(n, of int) []int {
	indexes := make([]int, n)
	for i := 1; i < n; i++ {
		indexes[i] = (i*(of-1) + (n-1)/2) / (n - 1)
	}
	return indexes
}
