package errstat

import (
	"math"
	"testing"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/log"
)

func TestMeasure(t *testing.T) {
	// The weights are 256.5 for T and 0.75 for Y. Row i is off by errs[i] in both.
	errs := []float64{2, 8, 1, 64}
	reference := Reference{RTol: 0.25, ATol: 0.5}
	var got exp4.Batch
	outcomes := make([]exp4.Outcome, len(errs))
	for i, e := range errs {
		reference.States.T, reference.States.Y = append(reference.States.T, 1024), append(reference.States.Y, 1)
		got.T, got.Y = append(got.T, 1024+256.5*e), append(got.Y, 1-0.75*e)
		outcomes[i] = exp4.Outcome{Steps: 10, Rejected: 1, Krylov: [3]int32{50, 30, 20}}
	}
	outcomes[3].Status = exp4.TooManySteps
	want := log.Accuracy{Median: 2, P99: 8, Worst: 8, WorstRow: 2, Failed: 1, Steps: 40, Rejected: 4, MeanM: 5, MeanM1: 3, MeanM2: 2}
	if a := reference.Measure(got, outcomes); a != want {
		t.Errorf("got %+v, want %+v", a, want)
	}
}

func TestMeasureHasNoErrorIfAllFailed(t *testing.T) {
	b := exp4.Batch{T: []float64{1000}, Y: []float64{1}}
	a := Reference{b, 1e-6, 1e-12}.Measure(b, []exp4.Outcome{{Status: exp4.NotFinite}})
	if !math.IsNaN(a.Median) || !math.IsNaN(a.Worst) || a.Failed != 1 {
		t.Errorf("got %+v", a)
	}
}
