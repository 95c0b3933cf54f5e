package exp4

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/cpu"
)

// A step of length 1 along a branch of steady states changes the parameter by 1, T by
// temperatureStep·T, or a species by as much as there is of it plus minorShare of the largest
// change that burning makes.
const (
	temperatureStep, minorShare = 0.04, 1e-2
	// A branch ends where a step of shortestArc fails, or after maxArcs tries.
	shortestArc, maxArcs = 1e-5, 1000
	// Newton's method may move a step's end by maxBend of its length, plus maxJump for the joints of thermo data.
	maxBend, maxJump = 0.4, 0.02
)

// longTimes are the residence times, in s, at which a flame is first looked for.
var longTimes = []float64{1, 1e3}

// branchEnd says why a branch was followed no further.
type branchEnd int

const (
	lost    branchEnd = iota // Newton's method fails
	arrived                  // at the goal
	turned                   // the states beyond are saddles, or are refused
)

// branch is a row of steady states along a parameter.
type branch []*cpu.Correction

func (b branch) last() *cpu.Correction { return b[len(b)-1] }

// followFromEquilibrium follows the steady states that are near equilibrium at long residence
// times down to tau, and then turns up the heat loss. It reports whether that ends on a stable one.
func (r *stirredReactor) followFromEquilibrium(tau float64) (steadyState, bool) {
	start, status := r.adiabaticFlame(tau)
	if status != OK {
		return start, false
	}
	states, end := r.follow(start, cpu.LogTau, math.Log(tau), nil)
	for end == turned && states.last().Tau() > tau {
		if start, status = r.drop(states.last().SteadyState); status != OK {
			return start, false
		}
		states, end = r.follow(start, cpu.LogTau, math.Log(tau), nil)
	}
	if end == arrived {
		states, end = r.cool(states.last().SteadyState)
	}
	return r.finish(states, end)
}

// followAlongWall follows a flame down to tau with all its heat exchange. A hot wall can keep up
// one that would be blown out without it.
func (r *stirredReactor) followAlongWall(tau float64) (steadyState, bool) {
	for _, longer := range []float64{2, 10, 100} {
		flame, found := r.followFromEquilibrium(longer * tau)
		if !found || !r.burns(flame) {
			var status Status
			if flame, status = r.scout(r.at(r.burnt, longer*tau), r.stable); status != OK {
				continue
			}
		}
		return r.finish(r.follow(flame, cpu.LogTau, math.Log(tau), nil))
	}
	return steadyState{}, false
}

// finish gives the last state of a branch, and reports whether that is at the goal and stable.
func (r *stirredReactor) finish(states branch, end branchEnd) (steadyState, bool) {
	if end != arrived {
		return steadyState{}, false
	}
	final := r.polish(states.last().SteadyState, cpu.HoldParameter)
	return final.SteadyState, r.stable(final)
}

// drop lets a flame run just past the end of its branch, where it may fall to a weaker one that lasts longer.
func (r *stirredReactor) drop(last steadyState) (steadyState, Status) {
	const beyondEnd = 0.98
	last.Parameters[cpu.LogTau] += math.Log(beyondEnd)
	return r.scout(last, r.stable)
}

// adiabaticFlame finds a burning state without heat loss, at a long residence time of at least tau.
func (r *stirredReactor) adiabaticFlame(tau float64) (flame steadyState, status Status) {
	for _, long := range longTimes {
		if flame, status = r.flameAt(max(long, tau)); status != NoIgnition {
			break
		}
	}
	return flame, status
}

// flameAt finds a burning state without heat loss from the equilibrium gas. It need not be stable.
func (r *stirredReactor) flameAt(tau float64) (steadyState, Status) {
	guess := r.at(r.burnt, tau)
	guess.Parameters[cpu.Cooling] = 0
	if flame := r.solveFrom(guess, 30); noSaddle(flame) && r.burns(flame.SteadyState) {
		return flame.SteadyState, OK
	}
	return r.scout(guess, noSaddle)
}

// cool follows an adiabatic state until it has all the heat loss.
func (r *stirredReactor) cool(adiabatic steadyState) (branch, branchEnd) {
	if r.options.HeatLoss == 0 {
		return branch{{SteadyState: r.at(adiabatic.State, adiabatic.Tau())}}, arrived
	}
	return r.follow(adiabatic, cpu.Cooling, 1, nil)
}

// follow continues a steady state along a parameter towards a goal, through states that are no
// saddles and that accept, unless it is nil, agrees to. Each step holds whatever changes fastest,
// so that a turning point is no obstacle to Newton's method, and is found by bisection.
func (r *stirredReactor) follow(start steadyState, along cpu.Parameter, goal float64, accept func(*cpu.Correction) bool) (states branch, end branchEnd) {
	task := cpu.Correction{SteadyState: start, Held: cpu.HoldParameter, Along: along, Tolerance: 1e-3, Floor: traceAmount, MaxIterations: 6}
	if states = (branch{r.correct(task)}); !states.last().Converged {
		return states, lost
	}
	length, lengthening := 1.0, 2.0
	for range maxArcs {
		from := states.last()
		if from.Parameters[along] == goal {
			return states, arrived
		} else if length < shortestArc {
			return states, end
		}
		scales := r.scales(from.State)
		task.SteadyState, task.Held = predict(from, scales, length, goal)
		task.Tolerance = length / 100
		to := r.correct(task)
		bend := math.Abs(to.Parameters[along] - task.Parameters[along])
		for k, scale := range scales {
			bend = max(bend, math.Abs(to.State[k]-task.State[k])/scale)
		}
		switch {
		case !to.Converged || bend > maxBend*length+maxJump:
			length, lengthening = length/2, 1
		case to.Saddle || accept != nil && !accept(to):
			length, lengthening, end = length/2, 0.5, turned
		default:
			if lengthening > 1 {
				end = lost // any turn that was seen belongs to another branch
			}
			states, length, lengthening = append(states, to), min(length*lengthening, 1), min(2*lengthening, 2)
		}
	}
	return states, lost
}

// scales gives the change of each component in a step of length 1.
func (r *stirredReactor) scales(state []float64) []float64 {
	n, minor := r.tables.Species, 0.0
	for k := range n {
		minor = max(minor, minorShare*math.Abs(r.burnt[k]-r.inlet[k]))
	}
	scales := slices.Clone(state)
	for k := range n {
		scales[k] += minor
	}
	scales[n] *= temperatureStep
	return scales
}

// fastest gives what changes fastest along a branch, and the length of a step that changes the parameter by 1.
func fastest(at *cpu.Correction, scales []float64) (held int, speed float64) {
	const clearlyFaster = 2
	held, speed = cpu.HoldParameter, 1
	for k, slope := range at.Tangent {
		if v := math.Abs(slope) / scales[k]; v > speed {
			if speed = v; v > clearlyFaster {
				held = k
			}
		}
	}
	return held, speed
}

// predict steps along the tangent, but not past the goal. It also says what Newton's method should hold.
func predict(from *cpu.Correction, scales []float64, length, goal float64) (to steadyState, held int) {
	held, speed := fastest(from, scales)
	to = from.SteadyState
	step := goal - from.Parameters[from.Along]
	if math.Abs(step)*speed <= length {
		to.Parameters[from.Along], held = goal, cpu.HoldParameter
	} else {
		step = math.Copysign(length/speed, step)
		to.Parameters[from.Along] += step
	}
	// Traces go as powers of τ, so the logarithms are extrapolated, within reason.
	const maxExponent = 5
	to.State = slices.Clone(from.State)
	for k, x := range from.State {
		if x > 0 {
			to.State[k] *= math.Exp(max(-maxExponent, min(step*from.Tangent[k]/x, maxExponent)))
		}
	}
	return to, held
}
