package engine

import (
	"fmt"
	"math"
)

// LowestFraction is the most negative mass fraction that a state may hold.
const LowestFraction = -1e-2

// Bounds are what the entries of one system may be. within in resident.cu is the twin of check.
type Bounds struct {
	Least, Most float64
	OrZero      bool
	// Fractions must also have a positive and finite sum.
	Fractions bool

	complaint string // a format for the value
}

func (b *Bounds) check(row []float64, _ Shape) error {
	if b.Fractions {
		return b.checkFractions(row)
	}
	for _, x := range row {
		if !(x >= b.Least && x <= b.Most || b.OrZero && x == 0) {
			return fmt.Errorf(b.complaint, x)
		}
	}
	return nil
}

func (b *Bounds) checkFractions(y []float64) error {
	sum, least := 0.0, b.Least
	for k, fraction := range y {
		if sum += fraction; fraction < least {
			return fmt.Errorf("mass fraction %d is %g, below %g", k+1, fraction, least)
		}
	}
	if !Positive(sum) {
		return fmt.Errorf(b.complaint, sum)
	}
	return nil
}

func positive(quantity, unit string) Bounds {
	return Bounds{Least: math.SmallestNonzeroFloat64, Most: math.MaxFloat64, complaint: "the " + quantity + " %g " + unit + " must be positive and finite"}
}

func between(quantity, unit string, least, most float64) Bounds {
	return Bounds{Least: least, Most: most, complaint: fmt.Sprintf("the %s %%g %s is not between %g and %g", quantity, unit, least, most)}
}

var (
	fractionBounds      = Bounds{Least: LowestFraction, Most: math.MaxFloat64, Fractions: true, complaint: "the mass fractions add up to %g"}
	factorBounds        = Bounds{Most: math.MaxFloat64, complaint: "the factor %g of a rate must be finite and not negative"}
	stepSizeBounds      = Bounds{Most: math.MaxFloat64, complaint: "the step size %g s must be finite and not negative"}
	sourceBounds        = Bounds{Least: -math.MaxFloat64, Most: math.MaxFloat64, complaint: "a source is %g"}
	residenceTimeBounds = between("residence time", "s", 1e-15, 1e15)
	durationBounds      = Bounds{
		Least: SmallestStep, Most: MaxTime, OrZero: true,
		complaint: fmt.Sprintf("the time %%g s is neither 0 nor between %g and %g", SmallestStep, MaxTime),
	}
)

// CheckDuration refuses one that a Batch may not hold.
func CheckDuration(dt float64) error { return durationBounds.check([]float64{dt}, Shape{}) }

// CheckResidenceTime refuses one that a Batch may not hold.
func CheckResidenceTime(tau float64) error { return residenceTimeBounds.check([]float64{tau}, Shape{}) }

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Positive reports whether x is positive and finite.
func Positive(x float64) bool { return x > 0 && x <= math.MaxFloat64 }
