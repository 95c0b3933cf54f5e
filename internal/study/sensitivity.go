package study

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/exp4/exp4"
)

// DefaultStep is the change in ln k. docs/sensitivity.md has the errors that it leaves.
const DefaultStep = 0.01

// Sensitivity is the result for one condition.
type Sensitivity struct {
	Account
	// Ignites says whether the unchanged mechanism does. If not, no rate is changed.
	Ignites bool
	// Values has d ln(delay) / d ln(k) for each reaction, or NaN where there is none.
	Values []float64
	// Noise estimates the most that integration error adds to a value. It is NaN if unknown.
	Noise float64
	// Rough lists the reactions whose two one-sided differences disagree.
	Rough []int

	level int     // of the tolerances
	delay float64 // with the rates unchanged
}

// Tightened says whether the condition needed tighter tolerances than the solver's own.
func (s Sensitivity) Tightened() bool { return s.level > 0 }

// SystemsPerSensitivity is the number of systems that a condition takes if it ignites and is not tightened.
func SystemsPerSensitivity(reactions int) int { return probes + 2*reactions }

// Sensitivities takes central differences, with each ln k a step above and a step below its value.
func (s Study) Sensitivities(ctx context.Context, conditions exp4.Batch, step float64) ([]Sensitivity, error) {
	found := make([]Sensitivity, conditions.Len())
	if err := s.chooseLevels(ctx, conditions, found, step); err != nil {
		return nil, err
	}
	accounts := make([][]*Account, len(tighter)+1) // by level
	for c := range found {
		f := &found[c]
		f.Values = slices.Repeat([]float64{math.NaN()}, s.Reactions)
		if !f.Ignites {
			continue
		}
		if accounts[f.level] == nil {
			accounts[f.level] = make([]*Account, len(found))
		}
		accounts[f.level][c] = &f.Account
	}
	for level, chosen := range accounts {
		if chosen == nil {
			continue
		}
		err := s.at(level, func(s Study) error {
			delays, err := s.ignite(ctx, conditions, chosen, s.perturbations(step))
			for c := range delays {
				found[c].difference(delays[c], step)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// patience is the time that a changed system gets, so that a delay just short of Until keeps its sensitivities.
func (s Study) patience() float64 { return min(2*s.Until, math.MaxFloat64) }

// perturbations lowers the rate of reaction r in variant 2r, and raises it in variant 2r + 1.
func (s Study) perturbations(step float64) variants {
	factors := [2]float64{portableExp(-step), portableExp(step)}
	v := variants{count: 2 * s.Reactions, perCall: s.Solver.BatchSize(), until: s.patience()}
	v.vary = func(b *exp4.Batch, first int) {
		b.Multipliers = make([]exp4.Multiplier, b.Len())
		for i := range b.Multipliers {
			variant := (first + i) % v.count
			b.Multipliers[i] = exp4.Multiplier{Reaction: variant / 2, Factor: factors[variant%2]}
		}
	}
	return v
}

func (s *Sensitivity) difference(perturbed []float64, step float64) {
	for r := range len(perturbed) / 2 {
		below, above := math.Log(s.delay/perturbed[2*r])/step, math.Log(perturbed[2*r+1]/s.delay)/step
		s.Values[r] = finiteOrNaN((below + above) / 2)
		// Curvature parts the two in proportion to the step, but a jump lies in only one of them.
		if math.Abs(above-below) > 2*step+10*NoiseGoal+math.Abs(s.Values[r]) {
			s.Rough = append(s.Rough, r)
		}
	}
}

// Rank returns the indices of values by falling magnitude. Ties keep their order, and NaNs come last.
func Rank(values []float64) []int {
	order := indices(len(values))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(values[b]), math.Abs(values[a])) })
	return order
}

// Leading returns at most n reactions, by their largest magnitude at any of the conditions.
func Leading(conditions [][]float64, n int) []int {
	if len(conditions) == 0 {
		return nil
	}
	largest := make([]float64, len(conditions[0]))
	for _, values := range conditions {
		for r, x := range values {
			if math.Abs(x) > largest[r] {
				largest[r] = math.Abs(x)
			}
		}
	}
	return Rank(largest)[:min(n, len(largest))]
}
