package gpu

import (
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/ignition"
)

// withSamples takes times that start with 0.
func withSamples(j *engine.Job, times ...float64) {
	j.SampleTimes, j.FirstSample = times, times[1]
	rows := j.Len() * len(times)
	j.SampledT, j.SampledP, j.SampledY = make([]float64, rows), make([]float64, rows), make([]float64, len(j.Y)*len(times))
}

// everyEnd is a job with all reports, whose systems end in each way: in time, at once, with
// rates that are not finite, and drained of a species if the reactor has sources.
func everyEnd(species int) *engine.Job {
	const until = 1e-5
	j := chemtest.Forced(chemtest.DenseStates(species).Select(0, 0, 0, 0, 0))
	n := j.Len()
	j.Until, j.Durations, j.Overwrite = until, []float64{until, 0, until, until, until}, true
	j.T[2], j.Sources[3*species] = 1e200, -1e5
	withSamples(j, 0, 1e-6, 3e-6, 3.1e-6, until)
	j.Diagnostics, j.Events = make([]engine.Diagnostics, n), make([]ignition.EventResult, n)
	for _, duration := range j.Durations {
		j.Targets = append(j.Targets, ignition.Target{Until: duration})
	}
	return j
}

// The emulator fails a team whose lanes part at a barrier, and shuffles them to show one that is missing.
func TestSeveralWarpsEndSystemsAsTheCPUDoes(t *testing.T) {
	const species = 40
	agree := func(got, want float64) bool {
		quiet := math.Float64bits(got)>>51&1 == 1 // unlike the NaNs in the emulator's unwritten memory
		return math.Abs(got-want) <= 1e-10+1e-6*math.Abs(want) || math.IsNaN(got) && quiet && math.IsNaN(want)
	}
	values := func(j *engine.Job) []float64 { return slices.Concat(j.T, j.P, j.Y, j.SampledT, j.SampledP, j.SampledY) }
	statuses := func(j *engine.Job) (all []engine.Status) {
		for _, o := range j.Outcomes {
			all = append(all, o.Status)
		}
		return all
	}
	for term, method := range map[*engine.Term]*engine.Method{engine.Sources: engine.Exp4, engine.Inflow: engine.Rodas4, engine.PlugFlow: engine.Exp4} {
		onEachDevice(t, term.Name, func(t *testing.T, open opener) {
			s, got, want := setup{chemtest.Web(species), reactorWith(t, method, term), 64}, everyEnd(species), everyEnd(species)
			b := s.limited(limits{slice: 150_000}, open(t)) // each team parks its system after one step
			chemtest.Must(t, b.Integrate(t.Context(), got))
			chemtest.Must(t, s.onCPU().Integrate(t.Context(), want))
			ends := statuses(got)
			if !slices.Equal(ends, statuses(want)) || ends[0] != engine.NoIgnition || ends[2] != engine.NotFinite || (ends[3] == engine.Depleted) != (term == engine.Sources) {
				t.Errorf("the systems end as %v, and on the CPU as %v", ends, statuses(want))
			}
			if !slices.EqualFunc(values(got), values(want), agree) {
				t.Errorf("the states and samples are\n%v, and on the CPU\n%v", values(got), values(want))
			}
		})
	}
}
