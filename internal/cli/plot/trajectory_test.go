package plot

import (
	"math"
	"slices"
	"testing"
)

func burning(at Condition) History {
	return History{at, []float64{0, 2e-3}, []float64{1000, 0.9, 0.1, 0, 0, 2000, 0.9, 0, 0.1, 1e-9}}
}

var stateColumns = []Column{{"T", "K"}, {"Y_N2", ""}, {"Y_fuel", ""}, {"Y_product", ""}, {"Y_trace", ""}}

func TestTrajectoryShowsTheSpeciesThatChange(t *testing.T) {
	h := burning(Condition{})
	drawn := Trajectories{Columns: stateColumns, Systems: []History{h}}
	expectLabels(t, drawn.Figure(Time), []string{"fuel", "product", "time (ms)", "temperature (K)", "mass fraction"}, []string{"N2", "trace"})
	copy(h.Values[5:], h.Values)
	expectLabels(t, drawn.Figure(Time), []string{"N2", "fuel"}, []string{"product"})
}

// By moles, a diluent changes too.
func TestADiluentDoesNotFlattenTheReactants(t *testing.T) {
	h := History{Times: []float64{0, 1}, Values: []float64{0.999, 0.001, 0, 0, 0.997, 0, 0.0015, 0.0015}}
	drawn := Trajectories{Columns: stateColumns[1:], Systems: []History{h}}
	expectLabels(t, drawn.Figure(Time), []string{"fuel", "product"}, []string{"N2"})
}

func TestChosenColumnsAreAllSeen(t *testing.T) {
	columns := append(slices.Clone(stateColumns[1:]), Column{"rop_2", "kmol/m³/s"})
	h := History{Times: []float64{0, 1}, Values: []float64{0.9, 0.1, 0, 0, 1, 0.9, 0, 0.1, 1e-9, -1}}
	f := Trajectories{Columns: columns, Chosen: true, Equations: []string{"A = B", "B = C"}, Systems: []History{h}}.Figure(Time)
	expectLabels(t, f, []string{"N2", "trace", "R2: B = C", "rate of progress (kmol/m³/s)"}, []string{"temperature (K)"})
	if !f.rows[0][0].y.logarithmic || f.rows[1][0].y.logarithmic {
		t.Error("only the fractions, one of which is a trace, should have a logarithmic axis")
	}
}

func TestOverlayNamesWhatDiffers(t *testing.T) {
	systems := []History{burning(Condition{1000, 1e5, 0.5}), burning(Condition{1100, 1e5, 0.5})}
	expectLabels(t, Trajectories{Columns: stateColumns, Systems: systems}.Figure(Time),
		[]string{"1000 K", "1100 K", "1 bar, φ = 0.5", "fuel", "product"}, []string{"N2"})
}

func TestProductionShowsTheLeadingReactionsWhileTheyAct(t *testing.T) {
	reactions := []Column{{Name: "twice"}, {Name: "faint"}, {Name: "sink"}, {Name: "twice"}}
	var h History
	for i := range 1000 {
		pulse := math.Exp(-math.Pow(float64(i-500)/5, 2))
		h.Times, h.Values = append(h.Times, float64(i)), append(h.Values, pulse, pulse/1000, -1.5*pulse, pulse)
	}
	drawn := Production("OH", reactions, []History{h}, Time, true).rows[0][0].series
	want := []struct {
		name string
		peak float64
	}{{"net", 0.501}, {"twice", 2}, {"sink", -1.5}}
	if len(drawn) != len(want) {
		t.Fatalf("there are %d series", len(drawn))
	}
	for i, s := range drawn {
		if middle := s.points[len(s.points)/2]; s.name != want[i].name || middle.x != 500 || math.Abs(middle.y-want[i].peak) > 1e-12 || len(s.points) > 50 {
			t.Errorf("%s has %d points around %v, want %v", s.name, len(s.points), middle, want[i])
		}
	}
}
