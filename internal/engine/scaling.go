package engine

import "fmt"

// Multiplier scales a reaction's forward and reverse rate together.
type Multiplier struct {
	// Reaction is an index in the mechanism's Reactions, from 0.
	Reaction int
	// Factor is not negative; 0 switches the reaction off.
	Factor float64
}

// CheckMultiplier refuses a row's one multiplier if the mechanism lacks its reaction, or its factor is bad.
func CheckMultiplier(row []Multiplier, shape Shape) error {
	m := row[0]
	if m.Reaction < 0 || m.Reaction >= shape.Reactions {
		return fmt.Errorf("a multiplier names reaction %d, counted from 0, of %d", m.Reaction, shape.Reactions)
	}
	return factorBounds.check([]float64{m.Factor}, shape)
}

// Scaled reports whether any rate may be scaled.
func (j *Job) Scaled() bool {
	return j.CommonFactors != nil || j.Multipliers != nil || j.Factors != nil
}

// Factor is the product of all that scale one of a mechanism's reactions in a system.
func (j *Job) Factor(system, reaction, reactions int) float64 {
	factor := 1.0
	if j.CommonFactors != nil {
		factor = j.CommonFactors[reaction]
	}
	if j.Multipliers != nil && j.Multipliers[system].Reaction == reaction {
		factor *= j.Multipliers[system].Factor
	}
	if j.Factors != nil {
		factor *= j.Factors[system*reactions+reaction]
	}
	return factor
}
