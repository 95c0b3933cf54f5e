package study

import (
	"context"
	"math"
	"slices"

	"github.com/exp4/exp4"
)

// These are the usual step in ln k for finite differences, and its limits. A smaller step drowns in
// rounding, and a larger one gives no derivative.
const (
	DefaultStep = 0.01
	MinStep     = 1e-6
	MaxStep     = 3
)

// SystemsPerSensitivity is the number of systems that differences take for a condition if it ignites and is not tightened.
func SystemsPerSensitivity(reactions int) int { return probes + 2*reactions }

// differences finds the sensitivities of each condition's delay by central differences. Unless the
// model's Options give RTol or ATol, a condition gets tolerances that are tight enough for NoiseGoal.
func (s rateStudy) differences(ctx context.Context, step float64) ([]Sensitivity, error) {
	found := make([]Sensitivity, s.conditions.Len())
	for c := range found {
		found[c].Values = slices.Repeat([]float64{math.NaN()}, s.reactions)
	}
	return found, s.useSolver(func(solver *exp4.Solver) error {
		s.Solver = solver // for both passes
		err := s.chooseLevels(ctx, found, step)
		for level := 0; level <= len(tighter) && err == nil; level++ {
			chosen := slices.DeleteFunc(indices(len(found)), func(c int) bool { return !found[c].Ignites || found[c].level != level })
			err = s.atLevel(level).ignite(ctx, chosen, s.perturbations(found, step))
		}
		return err
	})
}

// extendedTime is what a changed system gets, so that a delay just short of Until keeps its sensitivities.
func (s rateStudy) extendedTime() float64 { return min(2*s.until(), math.MaxFloat64) }

// perturbations lowers the rate of reaction r in variant 2r, and raises it in variant 2r + 1.
func (s rateStudy) perturbations(found []Sensitivity, step float64) variants {
	factors := [2]float64{reproducibleExp(-step), reproducibleExp(step)}
	v := variants{count: 2 * s.reactions, until: s.extendedTime()}
	v.vary = func(b *exp4.Batch, first int) {
		b.Multipliers = make([]exp4.Multiplier, b.Len())
		for i := range b.Multipliers {
			variant := (first + i) % v.count
			b.Multipliers[i] = exp4.Multiplier{Reaction: variant / 2, Factor: factors[variant%2]}
		}
	}
	var delays [2]float64
	v.take = func(c, variant int, outcome exp4.Outcome, delay float64) {
		if delays[variant%2] = found[c].add(outcome, delay); variant%2 == 1 {
			found[c].difference(variant/2, delays[0], delays[1], step)
		}
	}
	return v
}

// difference finds the value of reaction r from the delays with its rate lowered and raised.
func (s *Sensitivity) difference(r int, lowered, raised, step float64) {
	below, above := math.Log(s.Value/lowered)/step, math.Log(raised/s.Value)/step
	if mean := (below + above) / 2; !math.IsInf(mean, 0) {
		s.Values[r] = mean
	}
	// Curvature parts the two in proportion to the step, but a jump lies in only one of them.
	if math.Abs(above-below) > 2*step+10*NoiseGoal+math.Abs(s.Values[r]) {
		s.Jumps = append(s.Jumps, r)
	}
}
