package cpu

import (
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

func TestAWorkersPanicIsAnError(t *testing.T) {
	b := New(kinetics.New(chemtest.Load(t, "h2o2.yaml", "")), chemtest.Reactors()[0].Settings, 2)
	withoutY := engine.Batch{T: []float64{1000}, P: []float64{1e5}}
	for _, err := range []error{b.Integrate(t.Context(), &engine.Job{Batch: withoutY}), b.Evaluate(t.Context(), &engine.Job{Batch: withoutY})} {
		if err == nil || !strings.Contains(err.Error(), "internal error") {
			t.Errorf("got %v, want an internal error", err)
		}
	}
}
