//go:build cgo && unix

package main

import (
	"context"
	"errors"
	"slices"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mixture"
)

// solve does a task that fills in the batch's outputs. If some systems fail, the result has a text named "failure".
func (r request) solve(work func(context.Context) error) error {
	r.expect(r.batch.count)
	err := r.batch.withLog(func() error { return r.solver.inTurn(r.batch, work) })
	if errors.Is(err, errSystemsFailed) {
		r.out.addTexts("failure", err.Error())
		return nil
	}
	return err
}

// openReactor turns the options of a closed reactor into those of an open one, with the request's temperature profile.
func (r request) openReactor(o exp4.Options, reactor exp4.Reactor) (exp4.Options, error) {
	if o.Reactor != exp4.ConstantPressure {
		return o, engine.InputErrorf("stirred reactors and plug flows are at constant pressure, but this solver's volume is given")
	}
	o.Reactor = reactor
	for point := range slices.Chunk(r.in.numbers("temperature_profile"), 2) {
		o.TemperatureProfile = append(o.TemperatureProfile, exp4.ProfilePoint{X: point[0], T: point[1]})
	}
	return o, nil
}

// solveOpen replaces the batch's states by whatever solve makes of them, with a solver of the caller's options for an open reactor.
func (r request) solveOpen(reactor exp4.Reactor, solve func(context.Context, *exp4.Solver, exp4.Batch) (exp4.Results, error)) error {
	o, err := r.openReactor(r.solver.options, reactor)
	if err != nil {
		return err
	}
	r.batch.alongTube = reactor == exp4.PlugFlow
	return r.solve(func(ctx context.Context) error {
		open, err := r.solver.open(o)
		if err != nil {
			return err
		}
		defer func() { _ = open.Close() }() // which can no longer harm a result
		return r.solver.replaceStates(ctx, r.batch, func(ctx context.Context, part exp4.Batch) (exp4.Results, error) {
			return solve(ctx, open, part)
		})
	})
}

// shareOf gives a part of the batch its rows of an argument.
func (r request) shareOf(name string, part exp4.Batch) []float64 {
	all := r.in.numbers(name)
	width := len(all) / r.batch.count
	return all[part.Offset*width:][:part.Len()*width]
}

func equilibrate(r request) error {
	i := slices.IndexFunc(mixture.Holds(), func(hold mixture.Hold) bool { return hold.String() == r.in.text("hold") })
	if i < 0 {
		return engine.InputErrorf("the hold %q is not one of %v", r.in.text("hold"), mixture.Holds())
	}
	return r.solve(func(ctx context.Context) error {
		return r.solver.replaceStates(ctx, r.batch, func(ctx context.Context, part exp4.Batch) (exp4.Results, error) {
			return r.solver.Equilibrate(ctx, part, mixture.Holds()[i])
		})
	})
}

func stir(r request) error {
	return r.solveOpen(exp4.Stirred, func(ctx context.Context, s *exp4.Solver, part exp4.Batch) (exp4.Results, error) {
		part.ResidenceTimes = r.shareOf("tau", part)
		return s.Stir(ctx, part)
	})
}

func findExtinction(r request) error {
	return r.solveOpen(exp4.Stirred, func(ctx context.Context, s *exp4.Solver, part exp4.Batch) (exp4.Results, error) {
		times, results, err := s.Extinction(ctx, part)
		copy(r.shareOf("out_tau", part), times)
		return results, err
	})
}

// flow samples straight into the caller's memory.
func flow(r request) error {
	return r.solveOpen(exp4.PlugFlow, func(ctx context.Context, s *exp4.Solver, part exp4.Batch) (exp4.Results, error) {
		part.Velocities = r.shareOf("velocity", part)
		samples := exp4.Batch{T: r.shareOf("out_T", part), P: r.shareOf("out_P", part), Y: r.shareOf("out_Y", part)}
		times, results, err := s.Flow(ctx, part, r.in.numbers("x"), &samples)
		copy(r.shareOf("out_t", part), times)
		return results, err
	})
}

// followFlow gives x, t, T, P and Y at each step of one system.
func followFlow(r request) error {
	if r.batch.count != 1 {
		return engine.InputErrorf("only one system can have a row for each step; give the distances at which to sample these %d", r.batch.count)
	}
	return r.solveOpen(exp4.PlugFlow, func(ctx context.Context, s *exp4.Solver, system exp4.Batch) (exp4.Results, error) {
		system.Velocities = r.in.numbers("velocity")
		return s.FlowSteps(ctx, system, r.in.number("length"), func(x, t, temperature float64, y []float64) error {
			for name, value := range map[string]float64{"x": x, "t": t, "T": temperature, "P": system.P[0]} {
				r.out.addNumbers(name, value)
			}
			r.out.addNumbers("Y", y...)
			return nil
		})
	})
}
