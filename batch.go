package exp4

import (
	"cmp"
	"fmt"
	"math"
)

// LowestFraction is the most negative mass fraction that a state may hold. CFD codes produce
// small negative ones. The solver sets them to zero, and restores the elements by the least
// relative change of the other species.
const LowestFraction = -1e-2

// Batch is a set of independent systems.
type Batch struct {
	T, P []float64 // in K and Pa, one of each per system
	// Y holds a row of mass fractions per system, in the mechanism's order. Each
	// row is divided by its sum.
	Y []float64
	// Offset is the number of systems that came before this batch. Logs and
	// errors call the first system Offset+1.
	Offset int

	// The rest may be nil.

	// Multipliers scales one reaction of each system.
	Multipliers []Multiplier
	// Factors holds a row per system, with a factor for every reaction.
	Factors []float64
	// StepSizes holds the first step, in s, that each system tries. The solver replaces 0,
	// or less than 1e-40. A cell's Outcome.StepSize suits its next Advance.
	StepSizes []float64
	// Volumes drives each system of a DrivenVolume reactor.
	Volumes []Volume
}

// Len is the number of systems.
func (b Batch) Len() int { return len(b.T) }

// rowOf is system i's part of a slice that has as much for each system.
func rowOf[T any](values []T, i, systems int) []T {
	width := len(values) / systems
	return values[i*width : (i+1)*width]
}

// subset copies some systems into a new batch.
func (b Batch) subset(systems []int) Batch {
	n := b.Len()
	return Batch{
		T: rowsOf(b.T, systems, n), P: rowsOf(b.P, systems, n), Y: rowsOf(b.Y, systems, n),
		Multipliers: rowsOf(b.Multipliers, systems, n), Factors: rowsOf(b.Factors, systems, n),
		StepSizes: rowsOf(b.StepSizes, systems, n), Volumes: rowsOf(b.Volumes, systems, n),
	}
}

func rowsOf[T any](values []T, chosen []int, systems int) (rows []T) {
	for _, i := range chosen {
		rows = append(rows, rowOf(values, i, systems)...)
	}
	return rows
}

// validate refuses a batch that is not made of physical states. A GPU is waiting, so it
// reads the batch once.
func (b Batch) validate(species, reactions int) error {
	if err := b.validateLengths(species, reactions); err != nil {
		return err
	}
	optional := b.Multipliers != nil || b.Factors != nil || b.StepSizes != nil
	return inParallel(b.Len(), species, func(from, to int) error {
		for i := from; i < to; i++ {
			err := validateState(b.T[i], b.P[i], b.Y[i*species:(i+1)*species])
			if optional {
				err = cmp.Or(err, b.validateScaling(i, reactions), b.validateStepSize(i))
			}
			if err != nil {
				return inputErrorf("system %d: %v", b.Offset+i+1, err)
			}
		}
		return nil
	})
}

func (b Batch) validateLengths(species, reactions int) error {
	n := b.Len()
	if len(b.P) != n || len(b.Y) != n*species {
		return inputErrorf("a batch of %d temperatures needs as many pressures and %d mass fractions, not %d and %d",
			n, n*species, len(b.P), len(b.Y))
	}
	return cmp.Or(optionalLength("Multipliers", b.Multipliers, n), optionalLength("Factors", b.Factors, n*reactions),
		optionalLength("StepSizes", b.StepSizes, n), optionalLength("Volumes", b.Volumes, n))
}

func optionalLength[T any](field string, values []T, want int) error {
	if values != nil && len(values) != want {
		return inputErrorf("the batch's %s has %d entries, not %d", field, len(values), want)
	}
	return nil
}

func (b Batch) validateStepSize(system int) error {
	if b.StepSizes != nil && b.StepSizes[system] != 0 && !positive(b.StepSizes[system]) {
		return fmt.Errorf("the step size %g s must be finite and not negative", b.StepSizes[system])
	}
	return nil
}

func validateState(temperature, pressure float64, y []float64) error {
	if !positive(temperature) || !positive(pressure) {
		return fmt.Errorf("the temperature %g K and the pressure %g Pa must be positive and finite", temperature, pressure)
	}
	sum := 0.0
	for k, fraction := range y {
		if sum += fraction; fraction < LowestFraction {
			return fmt.Errorf("mass fraction %d is %g, below %g", k+1, fraction, LowestFraction)
		}
	}
	if !positive(sum) {
		return fmt.Errorf("the mass fractions add up to %g", sum)
	}
	return nil
}

func positive(x float64) bool { return x > 0 && x <= math.MaxFloat64 }
