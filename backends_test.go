package exp4

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/gpu"
	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cpu"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/cuda/cudatest"
	"github.com/exp4/exp4/internal/engine"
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
	processor      = backend{name: "cpu"}
	emulatedThread = backend{name: "emulated-thread", open: openEmulator, emulated: true}
	emulatedTeam   = backend{name: "emulated-team", open: openEmulator, emulated: true, shared: true}
	realThread     = backend{name: "gpu-thread", open: cudatest.OpenGPU}
	realTeam       = backend{name: "gpu-team", open: cudatest.OpenGPU, shared: true}
)

func openEmulator(t testing.TB) cuda.Device { return cudatest.Open(t, 1<<28) }

// team leaves the choice to the solver, unless that might be a single thread.
func (b backend) team(m *mechanism.Mechanism) int {
	switch {
	case !b.shared:
		return 1
	case len(m.Species) <= 32:
		return 32
	}
	return 0
}

// hydrogen is the mechanism of every test that names no other.
var hydrogen, _ = BuiltinMechanism("h2o2", mechanism.Options{})

// suite is what a test runs on: each back end with each method.
type suite struct {
	backends []backend
	methods  []*engine.Method
	m        *mechanism.Mechanism
}

func suiteOf(backends ...backend) suite { return suite{backends, engine.Methods, hydrogen} }

func (s suite) only(method *engine.Method) suite {
	return suite{s.backends, []*engine.Method{method}, s.m}
}

func (s suite) with(m *mechanism.Mechanism) suite { return suite{s.backends, s.methods, m} }

var (
	// The emulator builds a kernel for each mechanism, reactor, team and method, so it is
	// left out of -short runs, and its batches must be small.
	everyBackend = suiteOf(processor, emulatedThread, emulatedTeam, realThread, realTeam)
	// fastBackends is for tests with more steps than an emulated team can take.
	fastBackends = suiteOf(processor, emulatedThread, realThread, realTeam)
	// hardware is for tests whose kernels the emulator builds for no other test.
	hardware = suiteOf(processor, realThread, realTeam)
	// cpuOnly is for tests of what no back end has a part in.
	cpuOnly = suiteOf(processor)
)

// testRun is a test on one back end, with one method and mechanism.
type testRun struct {
	*testing.T
	backend backend
	method  *engine.Method
	m       *mechanism.Mechanism
	// cells is testdata/cells/h2o2.csv. cell is hydrogen in mid-reaction, thin enough to be hardly
	// stiff. It stays within one range of the thermo data, whose joints are not smooth.
	cells, cell Batch
}

// onCPU is a run of exp4 on hydrogen.
func onCPU(t *testing.T) testRun {
	cells := chemtest.Cells(t, "h2o2")
	cell := cells.Select(1)
	cell.P[0] = 3e4
	return testRun{t, processor, engine.Exp4, hydrogen, cells, cell}
}

func (s suite) run(t *testing.T, test func(r testRun)) {
	for _, b := range s.backends {
		for _, method := range s.methods {
			t.Run(b.name+"/"+method.Name, func(t *testing.T) {
				if b.emulated {
					skipIfShort(t)
				}
				if b.open != nil {
					b.open(t) // skips before any work, and keeps a GPU's context between solvers
				}
				r := onCPU(t)
				r.backend, r.method, r.m = b, method, s.m
				test(r)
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

func (r testRun) must(err error) {
	r.Helper()
	chemtest.Must(r, err)
}

// solver is NewSolver on the run's back end, method and mechanism. It lasts as long as the test.
func (r testRun) solver(o Options) *Solver {
	r.Helper()
	return r.fixedStepSolver(o, 0)
}

// fixedStepSolver takes steps of h without control, if h is positive.
func (r testRun) fixedStepSolver(o Options, h float64) *Solver {
	r.Helper()
	o.Device = "cpu"
	s, err := NewSolver(r.m, o)
	r.must(err)
	s.settings.Method, s.settings.FixedStep = r.method, h
	r.must(s.device.Close())
	if r.backend.open != nil {
		s.device.Backend = gpu.New(s.tables, s.settings, r.backend.team(r.m), r.backend.open(r.T))
	} else {
		s.device.host = cpu.New(s.tables, s.settings, cmp.Or(o.Threads, 2))
		s.device.Backend = s.device.host
	}
	r.Cleanup(func() { r.must(s.Close()) })
	return s
}

// advance returns a copy of the batch after dt, in which no system may have failed.
func (r testRun) advance(s *Solver, b Batch, dt float64) (Batch, Results) {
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

// join appends the states of one batch to another.
func join(b *Batch, more Batch) {
	b.T, b.P, b.Y = append(b.T, more.T...), append(b.P, more.P...), append(b.Y, more.Y...)
}

// fractions is the mass fractions of system i.
func fractions(b Batch, i int) []float64 { return b.Slice(i, i+1).Y }

func sameBits(a, b Batch) bool {
	return slices.EqualFunc(slices.Concat(a.T, a.P, a.Y), slices.Concat(b.T, b.P, b.Y), func(x, y float64) bool {
		return math.Float64bits(x) == math.Float64bits(y)
	})
}

func (r testRun) expectSameBits(what string, got, want Batch) {
	r.Helper()
	if !sameBits(got, want) {
		r.Errorf("%s: got %v, want %v", what, got, want)
	}
}
