package exp4

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/cpu"
)

const (
	// A reactor is looked at about once in each residence time, or in each lookShare of the time so far.
	lookShare = 1. / 24
	// Newton's method finishes a trajectory that has come within the distance nearby of a stable state.
	nearby = 1e-2
	// A trajectory within the distance atRest of an unstable state is disturbed, by firstKick and then by
	// kickGrowth times as much each time. One that has come back after maxKicks has only a small cycle.
	atRest, firstKick, kickGrowth, maxKicks = 1e-4, 3e-3, 3, 4
	// A trajectory is followed for at most so many steps, and residence times.
	maxSettlingSteps, maxSettlingTime = 1_000_000, 1e9
	// A reactor that only leads to the wanted one may swing for so many steps.
	maxScoutingSteps = 10_000
	// blownOut is the conversion below which a flame has gone out.
	blownOut = 0.1
)

func never(steadyState) bool { return false }

// light lets a hot reactor settle. It is NoIgnition unless that ends on a burning state, or fails.
func (r *stirredReactor) light(hot steadyState, abandon func(steadyState) bool) (steadyState, Status) {
	state, status := r.settle(hot, func(s steadyState) bool { return abandon(s) || r.conversion(s) < blownOut })
	if status == Oscillating || status == OK && !r.burns(state) {
		status = NoIgnition
	}
	return state, status
}

// scout is light for a reactor that only leads to the wanted one. To prove that it oscillates can cost
// far more than the answer, so a lasting swing gives way to the flame within it, if accept agrees to that.
func (r *stirredReactor) scout(hot steadyState, accept func(*cpu.Correction) bool) (steadyState, Status) {
	var looks [][]float64
	amplitude, centre, firstStep := 0.0, hot, r.outcome.Steps
	state, status := r.light(hot, func(s steadyState) bool {
		looks = append(looks[max(len(looks)-windowLooks+1, 0):], s.State)
		amplitude, centre.State = swing(looks, r.unresolved())
		return amplitude > 0 && r.outcome.Steps-firstStep > maxScoutingSteps
	})
	if status == NoIgnition && amplitude > 0 {
		if flame := r.solveFrom(centre, centreIterations); accept(flame) && r.burns(flame.SteadyState) {
			return flame.SteadyState, OK
		}
	}
	return state, status
}

// unresolved is an amount that the steps in time do not resolve.
func (r *stirredReactor) unresolved() float64 { return max(r.settings.ATol, traceAmount) }

// settle follows a reactor through time to a stable steady state. It is NoIgnition once it is to be abandoned.
func (r *stirredReactor) settle(start steadyState, abandon func(steadyState) bool) (steadyState, Status) {
	now := transient{steadyState: start}
	seen := swings{floor: r.unresolved()}
	var kicks, resting int
	firstStep := r.outcome.Steps
	for look, time := 0, 0.0; time < maxSettlingTime; look++ {
		_, jitter := math.Modf(float64(look) * math.Phi) // so that no period is always seen in one phase
		interval := max(1, lookShare*time) * (1.5 - jitter)
		if status := r.goOn(&now, interval); status != OK {
			return start, status
		} else if abandon(now.steadyState) {
			return start, NoIgnition
		}
		time += interval

		steady, gap := r.steadyNearby(now.steadyState)
		if steady != nil && r.stable(steady) {
			return steady.SteadyState, OK
		}
		if resting++; gap > atRest {
			resting = 0
		}
		switch {
		case resting < 3: // it may be passing by
		case kicks < maxKicks:
			now = transient{steadyState: disturbed(now.steadyState, firstKick*math.Pow(kickGrowth, float64(kicks)), r.options.Isothermal)}
			kicks, resting, seen = kicks+1, 0, swings{floor: seen.floor}
		case steady.Saddle:
			return start, NotConverged
		default:
			return start, Oscillating
		}

		exhausted := r.outcome.Steps-firstStep > maxSettlingSteps
		if windowEnds := seen.add(now.State, interval); windowEnds || exhausted {
			if state, status, known := r.judge(&seen, now.steadyState, exhausted); known {
				return state, status
			}
		}
	}
	return start, NotConverged
}

// goOn takes a reactor forward by some residence times, and adds that to its outcome.
func (r *stirredReactor) goOn(now *transient, interval float64) Status {
	if now.duration = interval * now.Tau(); !r.do(now) {
		return NotConverged
	}
	sum, o := r.outcome, now.outcome
	sum.Steps, sum.Rejected, sum.Time, sum.StepSize = sum.Steps+o.Steps, sum.Rejected+o.Rejected, sum.Time+o.Time, o.StepSize
	for i, size := range o.Krylov {
		sum.Krylov[i] += size
	}
	if limit := r.options.MaxSteps; o.Status == OK && limit > 0 && int(sum.Steps+sum.Rejected) > limit {
		return TooManySteps
	}
	return o.Status
}

// steadyNearby gives the steady state that is nearby and its distance, or else nil and 1.
func (r *stirredReactor) steadyNearby(now steadyState) (*cpu.Correction, float64) {
	steady := r.approach(now, 3)
	if steady.Converged && distance(now.State, steady.State) <= nearby {
		steady = r.polish(steady.SteadyState, cpu.HoldParameter)
		if gap := distance(now.State, steady.State); steady.Converged && gap <= nearby {
			return steady, gap
		}
	}
	return nil, 1
}

// disturbed changes each amount by up to some share, and adds a trace of every species.
func disturbed(s steadyState, share float64, isothermal bool) steadyState {
	s.State = slices.Clone(s.State)
	n := len(s.State) - 1
	for k := range n {
		s.State[k] += share * (s.State[k]*math.Sin(float64(k*k+1)) + traceAmount)
	}
	if !isothermal {
		s.State[n] *= 1 + share/10
	}
	return s
}
