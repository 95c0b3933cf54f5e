package study

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/exp4/exp4"
)

// Sensitivity says how one result of one condition, such as its delay, responds to each rate.
type Sensitivity struct {
	// Of names the result, and At is its time or distance if it has one.
	Of string
	At float64
	// Value is the result with the rates unchanged. Ignites says whether there is one. If not, it is NaN.
	Value   float64
	Ignites bool
	// Values has d ln(result) / d ln(k) for each reaction, or NaN where there is none. For a
	// delay, a reaction with a negative value speeds ignition up.
	Values []float64
	// Noise estimates the most that integration error adds to a value. It is NaN if unknown.
	Noise float64
	// Jumps lists the reactions whose differences are doubtful, since the delay jumps within the step.
	Jumps []int
	// Counts are those of the condition. With the adjoint, that is one system.
	Counts

	missing string  // why the adjoint gave no values
	level   int     // of the tolerances of differences
	until   float64 // the time within which it had to ignite
}

// Tightened reports whether the condition's differences took tighter tolerances than the default ones.
func (s Sensitivity) Tightened() bool { return s.level > 0 }

// Sensitivity finds the sensitivities of each condition's delay to all the rates. The step is
// that of [SensitivityOptions], so 0 chooses the adjoint. [Model.Analysis] has other results too.
func (m Model) Sensitivity(ctx context.Context, conditions exp4.Batch, step float64) (found []Sensitivity, err error) {
	a, err := m.Analysis(SensitivityOptions{Step: step})
	if err != nil {
		return nil, err
	}
	err = a.Run(ctx, conditions, func(_, _ int, some []Sensitivity) error {
		found = append(found, some...)
		return nil
	})
	return found, err
}

// Rank returns the indices of values by falling magnitude. Ties keep their order, and NaNs come last.
func Rank(values []float64) []int {
	order := indices(len(values))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(values[b]), math.Abs(values[a])) })
	return order
}
