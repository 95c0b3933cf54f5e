package plot

import (
	"math"
	"testing"
)

func gridOfStates(temperatures, pressures, ratios, taus []float64) Figure {
	var states []State
	for _, tau := range taus {
		for _, phi := range ratios {
			for _, pressure := range pressures {
				for _, temperature := range temperatures {
					states = append(states, State{Condition{temperature, pressure, phi}, tau, []float64{temperature + 1000}})
				}
			}
		}
	}
	return States(Trajectories{Columns: []Column{{"T", "K"}}}, states)
}

func TestStatesGoAlongWhatVariesMost(t *testing.T) {
	none, one, many := []float64{math.NaN()}, []float64{1e5}, make([]float64, 20)
	for i := range many {
		many[i] = float64(300 + i)
	}
	expectLabels(t, gridOfStates([]float64{300}, one, []float64{0.5, 1, 2}, none), []string{"equivalence ratio", "300 K, 1 bar"}, nil)
	expectLabels(t, gridOfStates(many, one, []float64{0.5, 1}, none), []string{"temperature of the mixture (K)", "1 bar", "φ = 0.5", "φ = 1"}, nil)
	expectLabels(t, gridOfStates([]float64{300}, []float64{1e5, 1e6}, none, none), []string{"pressure of the mixture (bar)", "300 K"}, nil)
	expectLabels(t, gridOfStates(many, one, none, []float64{0.1, 1}), []string{"τ = 0.1 s", "τ = 1 s"}, nil)
	expectLabels(t, gridOfStates(many, one, many, none), []string{"equivalence ratio", "1 bar (12 of 20 curves)", "300 K", "319 K"}, nil)
	expectLabels(t, gridOfStates([]float64{300, 300}, one, none, none), []string{"row", "300 K, 1 bar"}, nil)
}

func TestUnrelatedStatesAreNotJoined(t *testing.T) {
	nan := math.NaN()
	for name, conditions := range map[string][]Condition{
		"cells":    {{300, 1e5, nan}, {400, 2e5, nan}, {500, 3e5, nan}},
		"mixtures": {{300, 1e5, nan}, {400, 1e5, nan}, {400, 1e5, nan}},
	} {
		var states []State
		for i, c := range conditions {
			states = append(states, State{c, nan, []float64{float64(i)}})
		}
		drawn := States(Trajectories{Columns: []Column{{"T", "K"}}}, states).rows[0][0].series
		if len(drawn) != 1 || drawn[0].line || len(drawn[0].points) != 3 {
			t.Errorf("%s are drawn as %+v", name, drawn)
		}
	}
}
