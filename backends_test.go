package exp4

import (
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/gpu"
	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cpu"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/cuda/cudatest"
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/mechanism"
)

// backend is somewhere that a test runs.
type backend struct {
	name     string
	open     func(testing.TB) cuda.Device // nil for the CPU
	emulated bool
	shared   bool // several threads share a system
}

var (
	processor    = backend{name: "cpu"}
	emulatedLone = backend{name: "emulated-lone", open: openEmulator, emulated: true}
	emulatedTeam = backend{name: "emulated-team", open: openEmulator, emulated: true, shared: true}
	realLone     = backend{name: "gpu-lone", open: cudatest.OpenGPU}
	realTeam     = backend{name: "gpu-team", open: cudatest.OpenGPU, shared: true}
)

func openEmulator(t testing.TB) cuda.Device { return cudatest.Open(t, 1<<28) }

// team leaves the choice to the solver, unless that might be a lone thread.
func (b backend) team(m *mechanism.Mechanism) int {
	switch {
	case !b.shared:
		return 1
	case len(m.Species) <= 32:
		return 32
	}
	return 0
}

// method is a scheme, and the option that selects it.
type method struct {
	name   string
	choose func(*Options)
}

var methods = []method{
	MethodExp4:   {"exp4", func(o *Options) { o.Method = MethodExp4 }},
	MethodRodas4: {"rodas4", func(o *Options) { o.Method = MethodRodas4 }},
}

// rig is a test on one back end with one method.
type rig struct {
	*testing.T
	backend backend
	method  method
}

// onEveryBackend runs a test with each method on the CPU, on the emulated kernel
// and on a real GPU. The emulator builds a kernel for each mechanism, reactor, team
// and method, so it is left out of -short runs, and its batches must be small.
func onEveryBackend(t *testing.T, test func(r rig)) {
	onBackends(t, []backend{processor, emulatedLone, emulatedTeam, realLone, realTeam}, test)
}

// onFastBackends is for tests with more steps than an emulated team can take.
func onFastBackends(t *testing.T, test func(r rig)) {
	onBackends(t, []backend{processor, emulatedLone, realLone, realTeam}, test)
}

// onHardware is for tests whose kernels the emulator builds for no other test.
func onHardware(t *testing.T, test func(r rig)) {
	onBackends(t, []backend{processor, realLone, realTeam}, test)
}

// onCPU is for tests of what no back end has a part in.
func onCPU(t *testing.T, test func(r rig)) { onBackends(t, []backend{processor}, test) }

func onBackends(t *testing.T, backends []backend, test func(r rig)) {
	for _, b := range backends {
		for _, m := range methods {
			t.Run(b.name+"/"+m.name, func(t *testing.T) {
				if b.emulated {
					skipIfShort(t)
				}
				if b.open != nil {
					b.open(t) // skips before any work, and keeps a GPU's context between solvers
				}
				test(rig{t, b, m})
			})
		}
	}
}

// skipIfShort keeps -short quick enough for the race detector.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

func (r rig) isExp4() bool { return r.method.name == "exp4" }

func (r rig) must(err error) {
	r.Helper()
	chemtest.Must(r, err)
}

// solver is NewSolver on the rig's back end and method. It lasts as long as the test.
func (r rig) solver(m *mechanism.Mechanism, o Options) *Solver {
	r.Helper()
	return r.fixedStepSolver(m, o, 0)
}

// fixedStepSolver takes steps of h without control, if h is positive.
func (r rig) fixedStepSolver(m *mechanism.Mechanism, o Options, h float64) *Solver {
	r.Helper()
	o.Device = "cpu"
	r.method.choose(&o)
	s, err := NewSolver(m, o)
	r.must(err)
	s.settings.FixedStep = h
	if r.backend.open != nil {
		r.must(s.device.Close())
		s.device.Backend = gpu.New(s.tables, s.settings, r.backend.team(m), r.backend.open(r.T))
	} else if h > 0 {
		r.must(s.device.Close())
		s.device.Backend = cpu.New(s.tables, s.settings, 1)
	}
	r.Cleanup(func() { r.must(s.Close()) })
	return s
}

// advance returns a copy of the batch after dt, in which no system may have failed.
func (r rig) advance(s *Solver, b Batch, dt float64) (Batch, Results) {
	r.Helper()
	b = cloneBatch(b)
	results, err := s.Advance(r.Context(), b, dt)
	r.must(err)
	for i, o := range results.Outcomes {
		if o.Status != OK {
			r.Fatalf("system %d ended as %+v", i+1, o)
		}
	}
	return b, results
}

func cloneBatch(b Batch) Batch {
	b.T, b.P, b.Y = slices.Clone(b.T), slices.Clone(b.P), slices.Clone(b.Y)
	return b
}

// row is the mass fractions of system i.
func (b Batch) row(i int) []float64 { return rowOf(b.Y, i, b.Len()) }

// pick copies some rows of a batch, counted from 0.
func pick(b Batch, rows ...int) Batch { return batchOf(chemtest.Pick(b.states(), rows...)) }

func sameBits(a, b Batch) bool {
	return slices.EqualFunc(slices.Concat(a.T, a.P, a.Y), slices.Concat(b.T, b.P, b.Y), func(x, y float64) bool {
		return math.Float64bits(x) == math.Float64bits(y)
	})
}

// loadMechanism reads a file, named from testdata/. phase may be empty.
var loadMechanism = chemtest.Load

// loadCells reads a table in testdata/cells/.
func loadCells(t testing.TB, name string) Batch { return batchOf(chemtest.Cells(t, name)) }

func batchOf(s job.States) Batch { return Batch{T: s.T, P: s.P, Y: s.Y} }
