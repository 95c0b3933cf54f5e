package exp4

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/cpu"
)

type steadyState = cpu.SteadyState

// stirredReactor is one system, as the search for its steady states sees it. No state is changed once it is made.
type stirredReactor struct {
	*Solver
	system  int
	outcome *Outcome
	// inlet and burnt are the states of the feed and of its adiabatic equilibrium. burnt is nil if
	// there can be no flame, since T is held or the feed releases no heat.
	inlet, burnt []float64
	enthalpies   []float64 // h/RT at the inlet, by species
	// do waits until a task is done. Once the call is given up it returns false, and every task fails.
	do func(task any) bool
}

const (
	// leastHeating, in K, is the least rise to equilibrium of a mixture that can burn.
	leastHeating = 1e-3
	// burningConversion tells a flame from a cool flame and from a gas that hardly reacts.
	burningConversion = 0.5
	// traceAmount, in kmol/kg, is the amount below which a species counts for less and less in a distance.
	traceAmount = 1e-13
)

func (all *searches) newReactor(system int, burntT float64, burntY []float64, do func(any) bool) *stirredReactor {
	j := all.job
	r := &stirredReactor{Solver: all.Solver, system: system, outcome: &j.Outcomes[system], do: do}
	if r.inlet = r.stateOf(j.T[system], j.Y[system*r.tables.Species:]); burntT > j.T[system]+leastHeating {
		r.burnt = r.stateOf(burntT, burntY)
		for _, species := range r.tables.Thermo {
			_, h, _ := species.Properties(j.T[system])
			r.enthalpies = append(r.enthalpies, h)
		}
	}
	return r
}

// at is the reactor with some state and residence time, and all its heat loss.
func (r *stirredReactor) at(state []float64, tau float64) steadyState {
	return steadyState{System: r.system, State: state, Parameters: [2]float64{cpu.LogTau: math.Log(tau), cpu.Cooling: 1}}
}

func (r *stirredReactor) store(b Batch, s steadyState) {
	n := r.tables.Species
	r.tables.MassFractions(b.Y[r.system*n:][:n], s.State, nil)
	b.T[r.system] = s.State[n]
}

// conversion says how far a state has come from the inlet to equilibrium, by the mass of the
// reactants that it has used or by the heat that it has released, whichever is further. A
// flame full of radicals has little of the heat, and a rich one leaves much of its fuel.
func (r *stirredReactor) conversion(s steadyState) float64 {
	var used, usable, released, releasable float64
	for k, weight := range r.tables.Weights {
		lost, losable := r.inlet[k]-s.State[k], r.inlet[k]-r.burnt[k]
		if losable > 0 {
			used, usable = used+weight*lost, usable+weight*losable
		}
		released, releasable = released+r.enthalpies[k]*lost, releasable+r.enthalpies[k]*losable
	}
	return max(used/usable, released/releasable)
}

func (r *stirredReactor) burns(s steadyState) bool { return r.conversion(s) >= burningConversion }

// distance is the largest relative difference of two states. It is at most 1.
func distance(a, b []float64) (largest float64) {
	for k := range a {
		largest = max(largest, math.Abs(a[k]-b[k])/(max(a[k], b[k])+traceAmount))
	}
	return largest
}

// correct does a task of Newton's method, on a copy of its state.
func (r *stirredReactor) correct(c cpu.Correction) *cpu.Correction {
	c.State = slices.Clone(c.State)
	r.do(&c)
	return &c
}

// approach looks for a steady state near a guess, to a few digits.
func (r *stirredReactor) approach(guess steadyState, iterations int) *cpu.Correction {
	return r.correct(cpu.Correction{SteadyState: guess, Held: cpu.HoldParameter, Tolerance: 1e-3, Floor: traceAmount, MaxIterations: iterations})
}

// polish takes a steady state from a few digits to all, while one component or else τ is held.
func (r *stirredReactor) polish(s steadyState, held int) *cpu.Correction {
	return r.correct(cpu.Correction{SteadyState: s, Held: held, Tolerance: 1e-8, Floor: 1e-16, MaxIterations: 20})
}

// solveFrom finds a steady state from a poor guess. A few digits alone prove nothing: the
// iteration can stray to where rounding swamps its steps, and one of them is small by chance.
func (r *stirredReactor) solveFrom(guess steadyState, iterations int) *cpu.Correction {
	near := r.approach(guess, iterations)
	if !near.Converged {
		return near
	}
	return r.polish(near.SteadyState, cpu.HoldParameter)
}

// growth is that of cpu.Stability, and so negative for a stable state.
func (r *stirredReactor) growth(s *cpu.Correction) float64 {
	task := cpu.Stability{SteadyState: s.SteadyState, Growth: 1}
	if !s.Saddle {
		r.do(&task)
	}
	return task.Growth
}

func noSaddle(s *cpu.Correction) bool { return s.Converged && !s.Saddle }

func (r *stirredReactor) stable(s *cpu.Correction) bool { return s.Converged && r.growth(s) < 0 }
