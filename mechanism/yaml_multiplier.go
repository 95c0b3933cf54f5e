package mechanism

import (
	"math"
	"strconv"
)

// applyMultipliers folds the phase's rate-multipliers into its rates.
func (y *yamlReader) applyMultipliers() {
	multipliers := y.phase.get("rate-multipliers")
	if !multipliers.present() || len(y.refusals) > 0 { // a refused reaction shifts the indices
		return
	}
	fallback, own := 1.0, map[int]float64{}
	for key, value := range multipliers.pairs() {
		i, err := strconv.Atoi(key)
		switch factor := value.number(); {
		case factor < 0:
			value.fail("the rate multiplier %s must not be negative", quote(key))
		case key == "default":
			fallback = factor
		case err != nil || i < 0 || i >= len(y.m.Reactions):
			value.fail("the rate multiplier %s is neither \"default\" nor the index, from 0, of one of the %d reactions",
				quote(key), len(y.m.Reactions))
		default:
			own[i] = factor
		}
	}
	for i := range y.m.Reactions {
		factor, given := own[i]
		if !given {
			factor = fallback
		}
		r := &y.m.Reactions[i]
		r.Rate = multiplied(r.Rate, factor)
		if err := y.m.validateReaction(*r); err != nil {
			multipliers.fail("with its multiplier, %s: %v", quote(r.Equation), err)
		}
	}
}

// multiplied returns factor times a rate, whose slices it overwrites.
func multiplied(rate Rate, factor float64) Rate {
	if factor == 0 { // which the logarithmic forms cannot hold
		return Arrhenius{}
	}
	switch r := rate.(type) {
	case Arrhenius:
		r.A *= factor
		return r
	case Falloff:
		r.Low.A, r.High.A = r.Low.A*factor, r.High.A*factor
		return r
	case Plog:
		for _, level := range r {
			for i := range level.Rates {
				level.Rates[i].A *= factor
			}
		}
	case Chebyshev:
		r.Coefficients[0][0] += math.Log10(factor)
	case LinearBurke:
		r.Reference = multiplied(r.Reference, factor)
		for i, c := range r.Colliders {
			r.Colliders[i].Rate = multiplied(c.Rate, factor)
		}
		return r
	}
	return rate
}
