package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4"
)

// maxDerivatives bounds those that one call of the solver gives. They take 16 MB.
const maxDerivatives = 1 << 21

func (m Model) resultsAtOnce() int {
	// A result also has weights, a seed and derivatives for each species, and some records.
	const perSpecies, records = 4, 64
	return max(maxDerivatives/(len(m.Mechanism.Reactions)+perSpecies*len(m.Mechanism.Species)+records), len(stages))
}

// byAdjoint makes each call of the solver for all the results of some conditions, or for some results of one.
func (a *Analysis) byAdjoint(ctx context.Context, s rateStudy, visit Visit) error {
	s.Options.Device = "cpu"
	n, results := s.conditions.Len(), min(a.Results(), a.atOnce)
	return s.useSolver(func(solver *exp4.Solver) error {
		for from, atOnce := 0, a.atOnce/results; from < n; from += atOnce {
			b := s.conditions.Slice(from, min(from+atOnce, n))
			for first := 0; first < a.Results(); first += results {
				gradients, solved, err := a.gradients(ctx, s, solver, b, first, min(first+results, a.Results()))
				for i := 0; i < len(gradients) && err == nil; i++ {
					err = visit(from+i, first, a.sensitivities(gradients[i], first, solved, i))
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// gradients gives a range of the results of each system.
func (a *Analysis) gradients(ctx context.Context, s rateStudy, solver *exp4.Solver, b exp4.Batch, from, to int) ([][]exp4.Gradient, exp4.Results, error) {
	if a.OfDelays() {
		return solver.DelayGradients(ctx, b, s.definition, s.extendedTime(), a.stages[from:to]...)
	}
	objectives := make([]exp4.Objective, to-from)
	for n := range objectives {
		objectives[n], _ = a.quantities[(from+n)/a.Places()].Objective(a.placeOf(from + n)) // findResults has tried each
	}
	differentiate := solver.StateGradients
	if a.Options.Reactor == exp4.Stirred {
		differentiate = solver.SteadyGradients
	}
	return differentiate(ctx, b, func(int) []exp4.Objective { return objectives })
}

func (a *Analysis) placeOf(result int) float64 {
	if len(a.At) == 0 {
		return 0
	}
	return a.At[result%len(a.At)]
}

// sensitivities scales the gradients of system i by their values.
func (a *Analysis) sensitivities(gradients []exp4.Gradient, first int, solved exp4.Results, i int) []Sensitivity {
	found, outcome := make([]Sensitivity, len(gradients)), solved.Outcomes[i]
	if a.OfDelays() && outcome.Status == exp4.OK && solved.Delays[i].Main > a.until() {
		outcome.Status = exp4.NoIgnition // it had more time than that
	}
	for n, g := range gradients {
		f := Sensitivity{Of: a.Of[(first+n)/a.Places()], At: a.placeOf(first + n), Value: g.Value, Noise: math.NaN(), until: a.until()}
		f.add(outcome, 0)
		switch {
		case outcome.Status != exp4.OK && (a.OfDelays() || math.IsNaN(g.Value)):
			f.Value = math.NaN()
		case g.Value == 0:
			f.missing = a.describe(f) + " is zero, so its sensitivities are empty"
		case g.Missing != "":
			f.missing = fmt.Sprintf("the sensitivities of %s are empty: %s", a.describe(f), g.Missing)
		default:
			f.Values, f.Noise = g.ByLnK, g.Error/g.Value
			floats.Scale(1/g.Value, f.Values)
			floats.AddConst(0, f.Values) // turns −0 into 0
		}
		if f.Ignites = !math.IsNaN(f.Value); f.Values == nil {
			f.Values = slices.Repeat([]float64{math.NaN()}, len(a.Mechanism.Reactions))
		}
		found[n] = f
	}
	return found
}

func (a *Analysis) describe(f Sensitivity) string {
	switch {
	case len(a.At) == 0:
		return f.Of
	case a.Options.Reactor == exp4.PlugFlow:
		return fmt.Sprintf("%s at %g m", f.Of, f.At)
	}
	return fmt.Sprintf("%s at %g s", f.Of, f.At)
}
