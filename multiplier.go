package exp4

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/exp4/exp4/internal/job"
)

// Multiplier scales a reaction's forward and reverse rate together, as Cantera's
// set_multiplier does. Several on one reaction multiply.
type Multiplier struct {
	// Reaction is an index in the mechanism's Reactions, from 0.
	Reaction int
	// Factor is not negative; 0 switches the reaction off.
	Factor float64
}

func (m Multiplier) validate(reactions int) error {
	if m.Reaction < 0 || m.Reaction >= reactions {
		return fmt.Errorf("a multiplier names reaction %d, counted from 0, of %d", m.Reaction, reactions)
	}
	if !(m.Factor >= 0 && m.Factor <= math.MaxFloat64) {
		return fmt.Errorf("the factor %g of a rate must be finite and not negative", m.Factor)
	}
	return nil
}

// commonFactors has a factor for each reaction, or is nil without multipliers.
func commonFactors(multipliers []Multiplier, reactions int) ([]float64, error) {
	if len(multipliers) == 0 {
		return nil, nil
	}
	factors := slices.Repeat([]float64{1}, reactions)
	for _, m := range multipliers {
		if err := m.validate(reactions); err != nil {
			return nil, inputErrorf("%v", err)
		}
		factors[m.Reaction] *= m.Factor
	}
	return factors, nil
}

func (b Batch) validateScaling(system, reactions int) error {
	if b.Multipliers != nil {
		if err := b.Multipliers[system].validate(reactions); err != nil {
			return err
		}
	}
	for reaction, factor := range rowOf(b.Factors, system, b.Len()) {
		if err := (Multiplier{reaction, factor}).validate(reactions); err != nil {
			return err
		}
	}
	return nil
}

// scaling shares the batch's memory; the two Multiplier types are laid out alike.
func (b Batch) scaling(common []float64) job.Scaling {
	single := unsafe.Slice((*job.Multiplier)(unsafe.Pointer(unsafe.SliceData(b.Multipliers))), len(b.Multipliers))
	return job.Scaling{Common: common, Single: single, Rows: b.Factors}
}
