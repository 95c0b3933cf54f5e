package exp4

import (
	"fmt"
	"math"
)

// LowestFraction is the most negative mass fraction that a state may hold. CFD
// codes produce small negative ones, and clipping them would break conservation.
const LowestFraction = -1e-6

// Batch is a set of independent systems.
type Batch struct {
	T, P []float64 // in K and Pa, one of each per system
	// Y holds a row of mass fractions per system, in the mechanism's order. Each
	// row is divided by its sum.
	Y []float64
	// Offset is the number of systems that came before this batch. Logs and
	// errors call the first system Offset+1.
	Offset int
}

// Len is the number of systems.
func (b Batch) Len() int { return len(b.T) }

// validate refuses a batch that is not made of physical states.
func (b Batch) validate(species int) error {
	if len(b.P) != b.Len() || len(b.Y) != b.Len()*species {
		return inputErrorf("a batch of %d temperatures needs as many pressures and %d mass fractions, not %d and %d",
			b.Len(), b.Len()*species, len(b.P), len(b.Y))
	}
	return inParallel(b.Len(), species, func(from, to int) error {
		for i := from; i < to; i++ {
			if err := validateState(b.T[i], b.P[i], b.Y[i*species:(i+1)*species]); err != nil {
				return inputErrorf("system %d: %v", b.Offset+i+1, err)
			}
		}
		return nil
	})
}

func validateState(temperature, pressure float64, y []float64) error {
	if !positive(temperature) || !positive(pressure) {
		return fmt.Errorf("the temperature %g K and the pressure %g Pa must be positive and finite", temperature, pressure)
	}
	sum := 0.0
	for k, fraction := range y {
		if fraction < LowestFraction {
			return fmt.Errorf("mass fraction %d is %g, below %g", k+1, fraction, LowestFraction)
		}
		sum += fraction
	}
	if !positive(sum) {
		return fmt.Errorf("the mass fractions add up to %g", sum)
	}
	return nil
}

func positive(x float64) bool { return x > 0 && x <= math.MaxFloat64 }
