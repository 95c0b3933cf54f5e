package exp4

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/cpu"
)

const (
	// shortestTau, in s, is too short for any reaction, and fadedConversion is that of a gas that no longer burns.
	shortestTau, fadedConversion = 1e-12, 1e-2
	// coolingSpacing is the ratio of the residence times at which the heat loss is turned up.
	coolingSpacing = 1.1
)

// extinction is the search of Extinction.
func (r *stirredReactor) extinction() (steadyState, Status) {
	if r.burnt == nil {
		return steadyState{}, NoIgnition
	}
	last, status := r.firstExtinction()
	for status == OK {
		weaker, found := r.drop(last)
		if found == NoIgnition {
			break
		} else if found != OK {
			return last, found
		}
		if last, status = r.lastStable(weaker); status == NoIgnition {
			status = NotConverged
		}
	}
	return last, status
}

// firstExtinction finds a branch of burning states that has a stable one, and its end.
func (r *stirredReactor) firstExtinction() (steadyState, Status) {
	for _, tau := range longTimes { // there may be a flame at the first, but no stable one at or below it
		flame, status := r.flameAt(tau)
		switch {
		case status == OK && r.options.HeatLoss == 0:
			flame, status = r.lastStable(r.at(flame.State, tau))
		case status == OK:
			flame, status = r.cooledExtinction(flame)
		}
		if status != NoIgnition {
			return flame, status
		}
	}
	if r.options.HeatLoss > 0 { // a hot wall may keep up a flame that would not burn alone
		for _, tau := range longTimes {
			flame, status := r.scout(r.at(r.burnt, tau), noSaddle)
			if status == OK {
				flame, status = r.lastStable(flame)
			}
			if status != NoIgnition {
				return flame, status
			}
		}
	}
	return steadyState{}, NoIgnition
}

// cooledExtinction starts from an adiabatic flame. Heat loss puts a flame out at long residence
// times too, so it is turned up at one after another of them, from the shortest.
func (r *stirredReactor) cooledExtinction(flame steadyState) (steadyState, Status) {
	var adiabatic []steadyState
	for end := arrived; end == arrived && r.burns(flame); {
		var states branch
		adiabatic = append(adiabatic, flame)
		states, end = r.follow(flame, cpu.LogTau, math.Log(flame.Tau()/coolingSpacing), nil)
		flame = states.last().SteadyState
	}
	for _, state := range slices.Backward(adiabatic) {
		if cooled, end := r.cool(state); end == arrived && r.burns(cooled.last().SteadyState) {
			if last, status := r.lastStable(cooled.last().SteadyState); status != NoIgnition {
				return last, status
			}
		}
	}
	return flame, NoIgnition
}

func (r *stirredReactor) faded(s *cpu.Correction, margin float64) bool {
	return r.conversion(s.SteadyState) < margin*fadedConversion
}

// lastStable gives the stable state of the shortest residence time on a flame's branch, or NoIgnition if it has none.
func (r *stirredReactor) lastStable(flame steadyState) (steadyState, Status) {
	states, end := r.follow(flame, cpu.LogTau, math.Log(shortestTau), func(s *cpu.Correction) bool { return !r.faded(s, 1) })
	if end == lost {
		return flame, NotConverged
	} else if end == arrived || r.faded(states.last(), 1.01) {
		return flame, NoEvent
	}
	for i, state := range slices.Backward(states) {
		if !r.stable(state) {
			continue
		}
		if i < len(states)-1 {
			stable, end := r.follow(state.SteadyState, cpu.LogTau, states[i+1].Parameters[cpu.LogTau], r.stable)
			if state = stable.last(); end == lost {
				return flame, NotConverged
			}
		}
		held, _ := fastest(state, r.scales(state.State))
		if state = r.polish(state.SteadyState, held); !state.Converged {
			return flame, NotConverged
		}
		return state.SteadyState, OK
	}
	return flame, NoIgnition
}
