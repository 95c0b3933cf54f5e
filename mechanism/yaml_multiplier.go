package mechanism

import "strconv"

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
		if factor == 0 { // which the logarithmic forms cannot hold
			r.Rate = Arrhenius{}
		} else {
			r.Rate = r.Rate.multiplied(factor)
		}
		if err := y.m.validateReaction(*r); err != nil {
			multipliers.fail("with its multiplier, %s: %v", quote(r.Equation), err)
		}
	}
}
