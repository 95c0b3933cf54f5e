package exp4

import (
	"cmp"
	"slices"

	"github.com/exp4/exp4/gpu"
	"github.com/exp4/exp4/internal/engine"
)

// The tolerances that double precision and the method can honour.
const (
	minRTol, maxRTol = 1e-13, 0.1
	minATol, maxATol = 1e-40, 0.1
	maxThreads       = 4096
)

// settings checks the options and fills in their defaults.
func (o Options) settings() (engine.Settings, error) {
	s := engine.Settings{Reactor: o.reactor(), RTol: cmp.Or(o.RTol, DefaultRTol), ATol: cmp.Or(o.ATol, DefaultATol), MaxSteps: o.MaxSteps}
	switch {
	case !slices.Contains(Methods(), o.Method):
		return s, engine.InputErrorf("unknown method %d", o.Method)
	case !(s.RTol >= minRTol && s.RTol <= maxRTol):
		return s, engine.InputErrorf("rtol %g is not between %g and %g", s.RTol, minRTol, maxRTol)
	case !(s.ATol >= minATol && s.ATol <= maxATol):
		return s, engine.InputErrorf("atol %g is not between %g and %g", s.ATol, minATol, maxATol)
	case s.MaxSteps < 0 || s.MaxSteps > engine.StepLimit:
		return s, engine.InputErrorf("the step limit %d is not between 1 and %d", s.MaxSteps, engine.StepLimit)
	case o.Threads < 0 || o.Threads > maxThreads:
		return s, engine.InputErrorf("the thread count %d is not between 1 and %d", o.Threads, maxThreads)
	case o.Team != 0 && !slices.Contains(gpu.Teams(), o.Team):
		return s, engine.InputErrorf("the team size %d is not one of %v", o.Team, gpu.Teams())
	}
	s.StoredValues = engine.DefaultStoredValues
	s.Method, s.RTol, s.ATol = engine.Methods[o.Method], min(s.RTol, engine.MaxRTol), min(s.ATol, engine.MaxATol)
	return s, o.checkReactor()
}

// commonFactors has a factor for each reaction, or is nil without multipliers.
func (o Options) commonFactors(shape engine.Shape) ([]float64, error) {
	if len(o.Multipliers) == 0 {
		return nil, nil
	}
	factors := slices.Repeat([]float64{1}, shape.Reactions)
	for _, m := range o.Multipliers {
		if err := engine.CheckMultiplier([]Multiplier{m}, shape); err != nil {
			return nil, engine.InputErrorf("%v", err)
		}
		factors[m.Reaction] *= m.Factor
	}
	return factors, nil
}
