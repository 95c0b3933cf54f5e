package exp4

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/volume"
)

// Objective is a weighted sum of a system's state at the time At, or at that distance along a
// plug flow. The mass fractions and the mole fractions have a weight for each species, or nil.
type Objective struct {
	At, T, P float64
	Y, X     []float64
}

// Objective gives the objective that is the quantity at a time or distance. The quantity must be T, P or a fraction.
func (q Quantity) Objective(at float64) (Objective, error) {
	o := Objective{At: at}
	one := func() []float64 {
		weights := make([]float64, q.shape.Species)
		weights[q.formula.Index] = 1
		return weights
	}
	switch q.formula.Kind {
	case engine.Temperature:
		o.T = 1
	case engine.Pressure:
		o.P = 1
	case engine.MassFraction:
		o.Y = one()
	case engine.MoleFraction:
		o.X = one()
	default:
		return o, engine.InputErrorf("%s has no sensitivities; T, P, X_* and Y_* have", q.Name)
	}
	return o, nil
}

// StateGradients gives the values and derivatives of some objectives of each system, in their order.
// Each takes one backward pass, however many reactions there are. The batch is not changed. It works
// on the CPU's cores whatever the device, and confirms each system at tighter tolerances than the solver's.
func (s *Solver) StateGradients(ctx context.Context, b Batch, objectives func(system int) []Objective) ([][]Gradient, Results, error) {
	return checkedGradients(s, b, objectives, func(s *Solver, b Batch, asked [][]Objective) ([][]Gradient, Results, error) {
		return s.stateGradients(ctx, b, asked)
	})
}

func (s *Solver) stateGradients(ctx context.Context, b Batch, asked [][]Objective) ([][]Gradient, Results, error) {
	gradients, err := s.gradientsFor(b, asked)
	if err != nil {
		return nil, Results{}, err
	}
	j := s.newJob(b, engine.SmallestStep)
	j.Durations = slices.Repeat([]float64{engine.SmallestStep}, b.Len())
	for i := range asked {
		for _, o := range asked[i] {
			j.Durations[i], j.Until = max(j.Durations[i], o.At), max(j.Until, o.At)
		}
	}
	var results Results
	err = s.inTurn(j, func() error {
		if s.options.Reactor == PlugFlow {
			if err := s.enterTube(j); err != nil {
				return err
			}
		}
		results, err = s.differentiate(ctx, j, func(part *engine.Job, i, system int) []request {
			return s.askForStates(part, i, asked[system], gradients[system])
		})
		return err
	})
	if err != nil {
		return nil, Results{}, err
	}
	return gradients, results, nil
}

// gradientsFor checks the objectives of each system, and makes room for their gradients.
func (s *Solver) gradientsFor(b Batch, asked [][]Objective) (gradients [][]Gradient, err error) {
	for i, objectives := range asked {
		for _, o := range objectives {
			if err := s.checkObjective(o); err != nil {
				return nil, engine.InputErrorf("system %d: %v", b.Offset+i+1, err)
			}
		}
		gradients = append(gradients, make([]Gradient, len(objectives)))
	}
	return gradients, nil
}

func (s *Solver) checkObjective(o Objective) error {
	n, sum := s.tables.Species, o.T+o.P+floats.Sum(o.Y)+floats.Sum(o.X)
	switch {
	case !(o.At >= 0 && o.At <= engine.MaxTime):
		return engine.InputErrorf("an objective is at %g, and not between 0 and %g", o.At, engine.MaxTime)
	case o.Y != nil && len(o.Y) != n || o.X != nil && len(o.X) != n:
		return engine.InputErrorf("an objective needs %d weights for its fractions", n)
	case !engine.Finite(sum):
		return engine.InputErrorf("an objective has a weight that is not finite")
	}
	return nil
}

func (s *Solver) askForStates(j *engine.Job, i int, objectives []Objective, gradients []Gradient) (requests []request) {
	history, outcome := &j.Histories[i], j.Outcomes[i]
	for n, o := range objectives {
		if outcome.Status.Failed() {
			gradients[n] = noResult("its status is " + outcome.Status.String())
			continue
		}
		step, state := history.Find(o.At), slices.Clone(history.Last)
		if o.At < outcome.Time {
			step.At(state, o.At)
		}
		requests = append(requests, s.askForState(j, i, o, state, step.Segment, &gradients[n]))
	}
	return requests
}

// askForState sets an objective's value at a state, and makes its seed.
func (s *Solver) askForState(j *engine.Job, i int, o Objective, state []float64, segment volume.Segment, g *Gradient) request {
	n, weights := s.tables.Species, make([]float64, len(state))
	pressureTerm := o.P * j.P[i]
	if !s.settings.Reactor.Has(engine.ConstantPressure) {
		start := j.Histories[i].Steps[0].State
		pressureTerm = addPressure(weights, state, n, segment, o.At, pressureTerm/(start[n]*floats.Sum(start[:n])))
	}
	weights[n] += o.T
	g.Value = o.T*state[n] + pressureTerm + addFractions(weights, state[:n], o.X, nil)
	if s.tables.Balanced || s.settings.Reactor.Fed() {
		g.Value += addFractions(weights, state[:n], o.Y, s.tables.Weights)
	} else { // the mass fractions keep what the mechanism leaks
		for k, factor := range o.Y {
			weights[k] += factor * s.tables.Weights[k]
			g.Value += factor * s.tables.Weights[k] * state[k]
		}
	}
	factors := slices.Concat([]float64{o.T, o.P}, o.Y, o.X)
	g.cancels = slices.Min(factors) < 0 && slices.Max(factors) > 0
	return request{gradient: g, Adjoint: engine.Adjoint{Seeds: []engine.Seed{{Time: o.At, Weights: weights}}}, byLnPressure: pressureTerm}
}

// addPressure adds the derivatives of factor·T·Σ z/V by a state of n species to the weights, and returns that value.
func addPressure(weights, state []float64, n int, segment volume.Segment, t, factor float64) float64 {
	v, slope, _ := segment.At(t - segment.Start)
	moles := floats.Sum(state[:n])
	value := factor * state[n] * moles / v
	floats.AddConst(value/moles, weights[:n])
	if weights[n] += value / state[n]; len(weights) > n+1 {
		weights[n+1] -= value * slope / v
	}
	return value
}

// addFractions does the same for a weighted sum of the mass fractions or, without molecular weights, of the mole fractions.
func addFractions(weights, z, factors, molecularWeights []float64) (value float64) {
	if molecularWeights == nil {
		molecularWeights = slices.Repeat([]float64{1}, len(z))
	}
	total := floats.Dot(z, molecularWeights)
	for k, factor := range factors {
		value += factor * max(z[k], 0) * molecularWeights[k] / total
	}
	for k, factor := range factors {
		weights[k] += (factor - value) * molecularWeights[k] / total
	}
	return value
}
