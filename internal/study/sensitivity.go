package study

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/exp4/exp4"
)

// The defaults of a sensitivity study. docs/sensitivity.md has the errors that they leave.
const (
	DefaultStep = 0.01
	DefaultRTol = 1e-8
	DefaultATol = 1e-15
)

// grace is the multiple of Until that a changed rate gets, so that a delay just short of
// Until keeps its sensitivities.
const grace = 2

// Sensitivity is the result for one condition.
type Sensitivity struct {
	Account
	// Ignites says whether the unchanged mechanism does. If not, nothing else is tried.
	Ignites bool
	// Values has d ln(delay) / d ln(k) for each reaction, or NaN where there is none.
	Values []float64
	// Rough lists the reactions whose two one-sided differences disagree.
	Rough []int
}

// SystemsPerSensitivity is the number of systems that a condition takes if it ignites.
func SystemsPerSensitivity(reactions int) int { return 1 + 2*reactions }

// Sensitivities takes central differences, with each ln k a step above and a step below its value.
func (s Study) Sensitivities(ctx context.Context, conditions exp4.Batch, step float64) ([]Sensitivity, error) {
	unchanged, err := s.Solver.Ignite(ctx, conditions, s.Definition, s.Until)
	if err != nil {
		return nil, err
	}
	found, accounts := make([]Sensitivity, conditions.Len()), make([]*Account, conditions.Len())
	for c := range found {
		found[c].add(unchanged, c)
		if found[c].Ignites = unchanged.Outcomes[c].Status == exp4.OK; found[c].Ignites {
			accounts[c] = &found[c].Account
		}
	}
	delays, err := s.ignite(ctx, conditions, accounts, s.perturbations(step))
	if err != nil {
		return nil, err
	}
	for c := range found {
		found[c].Values = slices.Repeat([]float64{math.NaN()}, s.Reactions)
		found[c].difference(unchanged.Delays[c].Main, delays[c], step)
	}
	return found, nil
}

// perturbations lowers the rate of reaction r in variant 2r, and raises it in variant 2r + 1.
func (s Study) perturbations(step float64) variants {
	factors := [2]float64{portableExp(-step), portableExp(step)}
	v := variants{count: 2 * s.Reactions, perCall: s.Solver.BatchSize(), until: min(grace*s.Until, math.MaxFloat64)}
	v.vary = func(b *exp4.Batch, first int) {
		b.Multipliers = make([]exp4.Multiplier, b.Len())
		for i := range b.Multipliers {
			variant := (first + i) % v.count
			b.Multipliers[i] = exp4.Multiplier{Reaction: variant / 2, Factor: factors[variant%2]}
		}
	}
	return v
}

func (s *Sensitivity) difference(unchanged float64, perturbed []float64, step float64) {
	for r := range len(perturbed) / 2 {
		below, above := math.Log(unchanged/perturbed[2*r])/step, math.Log(perturbed[2*r+1]/unchanged)/step
		s.Values[r] = finiteOrNaN((below + above) / 2)
		const floor, share = 0.02, 0.5
		if math.Abs(above-below) > floor+share*math.Abs(s.Values[r]) {
			s.Rough = append(s.Rough, r)
		}
	}
}

// Rank returns the indices of values by falling magnitude. Ties keep their order, and NaNs come last.
func Rank(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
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
