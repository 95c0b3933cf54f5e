package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// Parameter is something that the steady states of a stirred reactor can be followed along.
type Parameter int

const (
	// LogTau is the logarithm of the residence time.
	LogTau Parameter = iota
	// Cooling is the share of the job's heat loss that applies.
	Cooling
)

// SteadyState is that of a stirred reactor, or a guess at it.
type SteadyState struct {
	System     int       // of the job, which gives the inlet, the pressure, the wall and the multipliers
	State      []float64 // z, and then T
	Parameters [2]float64
}

// Tau is the residence time.
func (s SteadyState) Tau() float64 { return math.Exp(s.Parameters[LogTau]) }

// SteadySolver finds and examines the steady states of up to lanes.Width stirred reactors at once.
// It serves one goroutine.
type SteadySolver struct {
	probe
	linear  linearisation
	job     *engine.Job
	inflow  *inflow
	outflow *outflow
	wall    *wall // or nil

	f, step, forcing, tangent []vec
	unfactored                lanes.Packed
}

// SteadySolvers returns what makes a solver for a job of stirred reactors. It must not be called during Integrate.
func (b *Backend) SteadySolvers(j *engine.Job) (func() *SteadySolver, error) {
	if b.jacobian == nil {
		b.jacobian = newStructure(b.program(), b.settings.Reactor)
	}
	return func() *SteadySolver { return newSteadySolver(b.program(), b.jacobian, b.settings.Reactor, j) }, lanes.ErrSet
}

func newSteadySolver(p *program, jacobian *structure, terms engine.Reactor, j *engine.Job) *SteadySolver {
	s := &SteadySolver{probe: probe{newReactor(p, terms, kinetics.PowerFloor), make([]vec, p.Species+1)}, job: j}
	s.linear = newLinearisation(s.Unit, jacobian)
	s.expectScaling(j)
	for _, change := range []*[]vec{&s.f, &s.step, &s.forcing, &s.tangent} {
		*change = make([]vec, len(jacobian.active), len(jacobian.active)+1)
	}
	for _, t := range s.terms {
		switch t := t.(type) {
		case *inflow:
			s.inflow = t
		case *outflow:
			s.outflow = t
		case *wall:
			s.wall = t
		}
	}
	return s
}

// loadStates puts so many states into the lanes. The last of too few is repeated.
func (s *SteadySolver) loadStates(count int, state func(l int) *SteadyState) {
	s.Narrow = count <= lanes.NarrowWidth
	for l := range s.Width() {
		from := state(min(l, count-1))
		s.load(l, s.job, from.System, s.y)
		s.place(l, from)
	}
}

// place gives a lane, which has its system, a state and its parameters.
func (s *SteadySolver) place(l int, at *SteadyState) {
	lanes.Insert(s.y, l, at.State)
	rate, inlet := 1/at.Tau(), s.job.Inlets[at.System*(s.Species+1):]
	for k := range s.inflow.rates {
		s.inflow.rates[k][l] = inlet[k] * rate
	}
	s.inflow.power[l], s.outflow.rate[l] = inlet[s.Species]*rate, rate
	if s.wall != nil {
		s.wall.start(l, s.job, at.System)
		s.wall.conductance[l] *= at.Parameters[Cooling]
	}
}

// linearise sets f and its Jacobian A at the lanes' states.
func (s *SteadySolver) linearise() {
	s.rightHandSide(&s.linear.structure, s.f, s.y, true)
	s.linear.assemble(s.reactor, s.f)
}

// factorSteady prepares for solveSteady. It reports the lanes in which A has an odd number of positive eigenvalues.
func (s *SteadySolver) factorSteady() (saddles [lanes.Width]bool) {
	const share = 1e-12 // of 1/τ; without a shift, the empty row of a T that is held would be singular
	var shift vec
	for l := range shift {
		shift[l] = share * s.outflow.rate[l]
	}
	return s.linear.factor(shift)
}

// solveSteady sets dst = −A⁻¹ src.
func (s *SteadySolver) solveSteady(dst, src []vec) {
	var factor vec
	for l, shift := range s.linear.shift {
		factor[l] = 1 / shift
	}
	s.linear.apply(dst, src, &factor)
}
