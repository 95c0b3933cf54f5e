package study

import (
	"errors"
	"math"
	"testing"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/log"
)

func TestMeasure(t *testing.T) {
	// The weights are 256.5 for T and 0.75 for Y. Row i is off by errs[i] in both.
	errs := []float64{2, 8, 1, 64}
	exact := reference{rtol: 0.25, atol: 0.5}
	var got exp4.Batch
	outcomes := make([]exp4.Outcome, len(errs))
	for i, e := range errs {
		exact.states.T, exact.states.Y = append(exact.states.T, 1024), append(exact.states.Y, 1)
		got.T, got.Y = append(got.T, 1024+256.5*e), append(got.Y, 1-0.75*e)
		outcomes[i] = exp4.Outcome{Steps: 10, Rejected: 1, Krylov: [3]int32{50, 30, 20}}
	}
	outcomes[3].Status = exp4.TooManySteps
	want := log.Accuracy{Median: 2, P99: 8, Worst: 8, WorstRow: 2, Failed: 1, Steps: 40, Rejected: 4, MeanM: 5, MeanM1: 3, MeanM2: 2}
	if a := exact.measure(got, outcomes); a != want {
		t.Errorf("got %+v, want %+v", a, want)
	}
	if a := exact.measure(got, outcomes[3:]); !math.IsNaN(a.Median) || !math.IsNaN(a.Worst) || a.Failed != 1 {
		t.Errorf("with only a failure, got %+v", a)
	}
}

func TestAccuracyListsFailuresAndLeavesItsStatesAlone(t *testing.T) {
	m, states := hydrogen(t)
	finished := 0
	model := Model{Mechanism: m, Options: exp4.Options{Device: "cpu", MaxSteps: 2, Progress: func(n int) { finished += n }}}
	found, err := model.Accuracy(t.Context(), states, 1e-4, AccuracyOptions{Tolerances: []float64{1e-5}})
	chemtest.Must(t, err)
	// Two steps suffice for the diluted mixture, which has barely begun to react.
	if run := found.Runs[0]; run.Failed != 1 || run.ATol != 1e-11 || len(found.Failures) != 1 || found.Failures[0].System != 0 {
		t.Errorf("got %+v", found)
	}
	// The reference run has no step limit, and the warm-up makes no progress.
	if states.T[0] != 1300 || found.Reference.T[0] < 2000 || finished != 4 {
		t.Errorf("the state has %g K and the reference %g K, after %d systems", states.T[0], found.Reference.T[0], finished)
	}
}

func TestAFailedReferenceIsAnError(t *testing.T) {
	m, states := hydrogen(t)
	states.T[1] = 1e30
	_, err := onCPU(m, "").Accuracy(t.Context(), states, 1e-4, AccuracyOptions{})
	if failed, is := errors.AsType[Failure](err); !is || failed.System != 1 || failed.RTol != 1e-10 {
		t.Errorf("got %v", err)
	}
}
