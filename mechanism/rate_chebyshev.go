package mechanism

import (
	"errors"
	"math"
)

// Chebyshev is log₁₀ k = Σ Coefficients[i][j] Tᵢ(T̃) Tⱼ(P̃), where T̃ and P̃ map
// 1/T and log P from their ranges to [−1, 1]. It is extrapolated outside them.
type Chebyshev struct {
	TMin, TMax, PMin, PMax float64
	Coefficients           [][]float64
}

func (r Chebyshev) validate(*Mechanism) error {
	if !positive(r.TMin) || !positive(r.TMax-r.TMin) || !positive(r.PMin) || !positive(r.PMax-r.PMin) {
		return errors.New("the ranges of a Chebyshev rate must be positive and rise")
	}
	if len(r.Coefficients) == 0 {
		return errors.New("a Chebyshev rate has no coefficients")
	}
	for _, row := range r.Coefficients {
		if len(row) == 0 || len(row) != len(r.Coefficients[0]) || !finite(row...) {
			return errors.New("the coefficients of a Chebyshev rate must form a full matrix")
		}
	}
	return nil
}

func (r Chebyshev) multiplied(factor float64) Rate {
	r.Coefficients[0][0] += math.Log10(factor)
	return r
}
