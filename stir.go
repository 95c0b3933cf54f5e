package exp4

import (
	"context"
	"math"
	"slices"

	"github.com/exp4/exp4/internal/engine"
)

// Stir replaces each system, which is the gas that feeds a Stirred reactor, with the reactor's
// stable steady state at its entry in b.ResidenceTimes. That is the burning state if there is one,
// and otherwise the one that a reactor full of the inlet gas comes to. An isothermal reactor
// always gets the latter. docs/stir.md gives the method.
//
// A reactor that never settles is Oscillating, and one that can be called neither that nor steady
// is NotConverged. A system that is not OK keeps its state. After an error, only some may have changed.
// The outcomes add up the steps in time that the search took. There are no logs or diagnostics.
func (s *Solver) Stir(ctx context.Context, b Batch) (Results, error) {
	return s.searchAll(ctx, b, func(r *stirredReactor) Status {
		state, status := r.steadyState(b.ResidenceTimes[r.system])
		if status == OK {
			r.store(b, state)
		}
		return status
	})
}

// Extinction gives the shortest residence time at which a Stirred reactor that is fed with each
// system burns steadily, and replaces the system with the reactor's state there. That is the
// turning point of the burning states, or the point before it at which they become unstable.
//
// A system has NaN for its time, and keeps its state, unless it is OK. It is NoIgnition if it
// never burns steadily, and NoEvent if its burning fades without a turning point, as that of a
// hot inlet does. The solver must not be isothermal, and the batch has no ResidenceTimes.
// All else is as in [Solver.Stir].
func (s *Solver) Extinction(ctx context.Context, b Batch) (times []float64, results Results, err error) {
	if s.options.Isothermal || b.ResidenceTimes != nil {
		return nil, Results{}, engine.InputErrorf("extinction needs a reactor that is not isothermal, and a batch without residence times")
	}
	times = slices.Repeat([]float64{math.NaN()}, b.Len())
	b.ResidenceTimes = slices.Repeat([]float64{1}, b.Len()) // the search sets its own
	results, err = s.searchAll(ctx, b, func(r *stirredReactor) Status {
		state, status := r.extinction()
		if status == OK {
			r.store(b, state)
			times[r.system] = state.Tau()
		}
		return status
	})
	if err != nil {
		return nil, Results{}, err
	}
	return times, results, nil
}

// steadyState is the search of Stir.
func (r *stirredReactor) steadyState(tau float64) (steadyState, Status) {
	if r.burnt == nil {
		return r.settle(r.at(r.inlet, tau), never)
	}
	followed, found := r.followFromEquilibrium(tau)
	if hotWall := r.options.HeatLoss > 0 && r.options.WallTemperature > r.inlet[r.tables.Species]; hotWall && (!found || !r.burns(followed)) {
		if heated, ok := r.followAlongWall(tau); ok {
			followed, found = heated, true
		}
	}
	if found && r.burns(followed) {
		return followed, OK
	}
	if lit, status := r.light(r.at(r.burnt, tau), never); status != NoIgnition {
		return lit, status
	}
	reached, status := r.settle(r.at(r.inlet, tau), never)
	if status == OK && found && r.conversion(followed) > r.conversion(reached) {
		return followed, OK // a weak flame, such as that of hydrogen near its extinction
	}
	return reached, status
}
