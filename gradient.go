package exp4

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/internal/engine"
)

// Gradient is a result of one system, with its derivatives.
type Gradient struct {
	// Value is NaN if the system has no such result.
	Value float64
	// Missing says why there are no derivatives. It is empty if there are.
	Missing string
	// ByLnK has the derivative by ln k for each reaction, whose forward and reverse rates change together.
	ByLnK []float64
	// Error estimates the largest error in ByLnK, from the check that the gradient has passed.
	Error float64
	// ByT, ByP and ByY are the derivatives by the starting state. Y is divided by its sum, so ByY·Y is 0.
	// A stirred reactor, a plug flow and a pressure rise have NaN and nil, since they depend on that state in other ways too.
	ByT, ByP float64
	ByY      []float64

	// settled is set once tighter tolerances would change nothing. One that checksItself needs no other to show that.
	settled, checksItself bool
	// cancels is set if Value is a sum with terms of both signs.
	cancels bool
}

func noGradient(value float64, why string) Gradient {
	return Gradient{Value: value, Missing: why, ByT: math.NaN(), ByP: math.NaN()}
}

// noResult stands for a gradient whose result does not exist.
func noResult(why string) Gradient {
	g := noGradient(math.NaN(), why)
	g.settled = true
	return g
}

// request is a Gradient that an adjoint is to complete.
type request struct {
	gradient *Gradient
	engine.Adjoint
	byScale      float64 // what a delay should gain from ln of the speed of all processes
	byLnPressure float64 // what the result gains from the starting density or pressure, other than through the state
	unscaled     bool    // a delay's seeds need no factor from a shift in time
}

// differentiate integrates a job on the CPU in parts whose steps fit in memory, and goes back over each. ask
// makes the requests of a system of a part, which is that many systems into the job.
func (s *Solver) differentiate(ctx context.Context, j *engine.Job, ask func(part *engine.Job, i, system int) []request) (Results, error) {
	if err := s.prepare(j); err != nil {
		return Results{}, err
	}
	for from, atOnce := 0, s.device.host.HistoriesAtOnce(); from < j.Len(); {
		part := j.Slice(from, min(from+atOnce, j.Len()))
		part.Histories, part.Progress = make([]engine.History, part.Len()), nil
		part, err := s.integratePart(ctx, s.device.host, part)
		if errors.Is(err, engine.ErrHistoriesFull) {
			atOnce = part.Len() / 2
			continue
		} else if err != nil {
			return Results{}, err
		}
		var requests []request
		for i := range part.Len() {
			for _, r := range ask(part, i, from+i) {
				r.System = i
				requests = append(requests, r)
			}
		}
		if err := s.solveAdjoints(ctx, part, requests); err != nil {
			return Results{}, err
		}
		if from += part.Len(); j.Progress != nil {
			j.Progress(part.Len())
		}
	}
	return s.results(j, j.Y), nil
}

func (s *Solver) solveAdjoints(ctx context.Context, j *engine.Job, requests []request) error {
	adjoints := make([]engine.Adjoint, len(requests))
	for i, r := range requests {
		slices.SortStableFunc(r.Seeds, func(a, b engine.Seed) int { return cmp.Compare(b.Time, a.Time) })
		adjoints[i] = r.Adjoint
	}
	if err := s.device.host.SolveAdjoints(ctx, j, adjoints); err != nil {
		return err
	}
	for i, r := range requests {
		r.Adjoint = adjoints[i]
		*r.gradient = s.gradientOf(j, r)
	}
	return nil
}

// maxShiftError is the most by which a delay's variation may miss that a shift in time shifts it as much.
const maxShiftError = 0.5

func (s *Solver) gradientOf(j *engine.Job, r request) Gradient {
	value, scale := r.gradient.Value, 1.0
	if r.Delay > 0 && !r.unscaled {
		scale = -1 / r.ByShift
	}
	switch sum := floats.Sum(r.ByLnK); {
	case r.Status != OK || !engine.Finite(sum):
		return noGradient(value, "the backward pass has not converged")
	case !(math.Abs(1/scale-1) <= maxShiftError):
		return noGradient(value, notSmooth)
	case r.Steady && !(math.Abs(r.ByScale) <= maxScalingError*r.gradient.size(r.ByLnK)): // that is what Newton's method would still add
		return noGradient(value, "it is too small for the steady state to resolve")
	}
	floats.Scale(scale, r.ByLnK)
	g := noGradient(value, "")
	g.ByLnK, g.cancels, g.checksItself = r.ByLnK, r.gradient.cancels, r.Delay > 0 && !s.settings.Reactor.HasPath()
	if g.checksItself {
		g.Error = math.Abs(scale*r.ByScale - r.byScale)
		g.settled = g.Error <= maxScalingError*r.Delay
	}
	if o := s.options; o.Reactor == Stirred || o.Reactor == PlugFlow || o.PressureRise != 0 || j.Volumes != nil && j.Volumes[r.System].PressureRise != 0 {
		return g
	}
	g.ByT, g.ByP, g.ByY = s.byStart(j, r)
	g.ByT, g.ByP = scale*g.ByT, scale*g.ByP
	floats.Scale(scale, g.ByY)
	return g
}

// byStart turns the derivatives by z, T and the density into those by the T, P and Y that were given.
func (s *Solver) byStart(j *engine.Job, r request) (byT, byP float64, byY []float64) {
	n, i := s.tables.Species, r.System
	z, byZ, byLnP := j.Histories[i].Steps[0].State[:n], r.ByStart[:n], r.ByLnDensity+r.byLnPressure
	if byT = r.ByStart[n]; s.options.WallTemperature == 0 {
		byT += r.ByWall
	}
	if !s.settings.Reactor.Has(engine.ConstantPressure) { // the density is P/(R T Σ z)
		byT -= byLnP / j.T[i]
		floats.AddConst(-byLnP/floats.Sum(z), byZ)
	}
	byY = floats.DivTo(make([]float64, n), byZ, s.tables.Weights)
	floats.AddConst(-floats.Dot(byZ, z), byY)
	floats.Scale(1/floats.Sum(j.Y[i*n:][:n]), byY)
	return byT, byLnP / j.P[i], byY
}
