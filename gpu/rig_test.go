package gpu

import (
	"cmp"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cpu"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/cuda/cudatest"
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/log"
	"github.com/exp4/exp4/mechanism"
)

// But for the tests of the queue and the dense inverse, this file alone uses names that the package
// does not export. The others watch and disturb a back end through its device.

// squeeze lowers the limits of a launch that are not zero.
type squeeze struct {
	slice                                                int64
	chunkBytes, systemsPerTeam, logCapacity, arcCapacity int
}

func (s squeeze) apply(b job.Backend) {
	l := &b.(*backend).limits
	l.slice, l.chunkBytes = cmp.Or(s.slice, l.slice), cmp.Or(s.chunkBytes, l.chunkBytes)
	l.systemsPerTeam = cmp.Or(s.systemsPerTeam, l.systemsPerTeam)
	l.logCapacity, l.arcCapacity = cmp.Or(s.logCapacity, l.logCapacity), cmp.Or(s.arcCapacity, l.arcCapacity)
}

// setup is what a back end is made from.
type setup struct {
	mechanism *mechanism.Mechanism
	settings  job.Settings
	team      int
}

func common(m *mechanism.Mechanism, team int) setup {
	return setup{m, chemtest.Reactors()[0].Settings, team}
}

// layoutKind names the code that holds and solves a system.
func (s setup) layoutKind() string {
	switch l := newLayout(kinetics.New(s.mechanism), s.settings.Driven, s.team); {
	case l.unrolled:
		return "unrolled"
	case l.team == 1:
		return "lone"
	case l.dense():
		return "dense"
	}
	return "sparse"
}

func (s setup) on(devices ...cuda.Device) job.Backend {
	return New(kinetics.New(s.mechanism), s.settings, s.team, devices...)
}

func (s setup) onCPU() job.Backend { return cpu.New(kinetics.New(s.mechanism), s.settings, 1) }

// opener gives a device that lasts as long as the test.
type opener func(testing.TB) cuda.Device

func emulator(t testing.TB) cuda.Device {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the emulator")
	}
	return cudatest.Open(t, 1<<28)
}

func onEachDevice(t *testing.T, test func(t *testing.T, open opener)) {
	t.Run("emulated", func(t *testing.T) { test(t, emulator) })
	t.Run("real", func(t *testing.T) { test(t, cudatest.OpenGPU) })
}

// result is all that a job gave back.
type result struct {
	job.States
	Outcomes    []job.Outcome
	Diagnostics []job.Diagnostics
	Worst       job.Diagnostics
	Steps       []log.Step // by system
	Finished    int
}

// advance takes a copy of the states forward, with everything logged and measured.
// The job's slices have a spare system past their ends, which must stay as it is.
func advance(t *testing.T, b job.Backend, states job.States, dt float64) (r result) {
	t.Helper()
	n := states.Len()
	whole := job.Job{
		States: chemtest.Pick(states, chemtest.Cycle(n+1, n)...), Until: dt, Overwrite: true,
		Outcomes: make([]job.Outcome, n+1), Diagnostics: make([]job.Diagnostics, n+1), Logged: slices.Repeat([]byte{1}, n+1),
		OnSteps: func(steps []log.Step) { r.Steps = append(r.Steps, steps...) }, Progress: func(more int) { r.Finished += more },
	}
	j := whole.Slice(0, n)
	chemtest.Must(t, b.Integrate(t.Context(), &j))
	if whole.Outcomes[n] != (job.Outcome{}) || whole.T[n] != states.T[0] || r.Finished != n {
		t.Errorf("%d of %d systems finished, and the one after them has %+v", r.Finished, n, whole.Outcomes[n])
	}
	attempts := 0
	for i, o := range j.Outcomes {
		if attempts += int(o.Steps + o.Rejected); o.Status != job.OK {
			t.Fatalf("system %d ended as %+v", i+1, o)
		}
	}
	if len(r.Steps) != attempts {
		t.Errorf("%d records of %d attempts", len(r.Steps), attempts)
	}
	slices.SortStableFunc(r.Steps, func(a, b log.Step) int { return cmp.Compare(a.System, b.System) })
	r.States, r.Outcomes, r.Diagnostics, r.Worst = j.States, j.Outcomes, j.Diagnostics, j.Worst
	return r
}
