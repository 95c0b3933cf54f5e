package cpu

import (
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
)

func TestAWorkersPanicIsAnError(t *testing.T) {
	b := New(kinetics.New(chemtest.Load(t, "h2o2.yaml", "")), job.Settings{}, 2)
	withoutY := job.States{T: []float64{1000}, P: []float64{1e5}}
	for _, err := range []error{b.Integrate(t.Context(), &job.Job{States: withoutY}), b.ProductionRates(t.Context(), withoutY, nil)} {
		if err == nil || !strings.Contains(err.Error(), "internal error") {
			t.Errorf("got %v, want an internal error", err)
		}
	}
}
