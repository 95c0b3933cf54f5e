package mechanism

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// Falloff is k = High·F·Pr/(1+Pr), with the reduced pressure Pr = Low·[M]/High.
// A chemically activated reaction has k = Low·F/(1+Pr) instead.
type Falloff struct {
	Low, High Arrhenius
	Activated bool
	// Broadening gives F; nil is Lindemann's F = 1.
	Broadening Broadening
}

func (r Falloff) validate(*Mechanism) error {
	var err error
	switch {
	case r.Low.A < 0 && r.High.A > 0 || r.Low.A > 0 && r.High.A < 0:
		err = errors.New("the low- and high-pressure limits differ in sign")
	case isOwnType(r.Broadening):
		err = r.Broadening.validate()
	case r.Broadening != nil:
		err = fmt.Errorf("%T is not a broadening factor", r.Broadening)
	}
	return cmp.Or(err, validateArrhenius(r.Low, r.High))
}

func (r Falloff) multiplied(factor float64) Rate {
	r.Low.A, r.High.A = r.Low.A*factor, r.High.A*factor
	return r
}

// falloffOrders returns the total orders of the two limits of a Falloff.
func falloffOrders(order float64, activated bool) (low, high float64) {
	if activated {
		return order, order - 1
	}
	return order + 1, order
}

// Broadening is the factor F of a Falloff: a Troe, Tsang or SRI value.
type Broadening interface{ validate() error }

func validateBroadening(parameters ...float64) error {
	if !finite(parameters...) {
		return errors.New("a falloff parameter is not finite")
	}
	return nil
}

// Troe has Fcent = (1−A) exp(−T/T3) + A exp(−T/T1) + exp(−T2/T). A temperature
// of zero drops its term.
type Troe struct{ A, T3, T1, T2 float64 }

// newTroe drops, as Cantera does, a term whose T3 or T1 is too small to invert.
func newTroe(a, t3, t1, t2 float64) Troe {
	invertible := func(t float64) float64 {
		if math.Abs(t) < 1e-300 {
			return 0
		}
		return t
	}
	return Troe{a, invertible(t3), invertible(t1), t2}
}

func (b Troe) validate() error { return validateBroadening(b.A, b.T3, b.T1, b.T2) }

// Tsang is Troe's form with Fcent = A + B T.
type Tsang struct{ A, B float64 }

func (b Tsang) validate() error { return validateBroadening(b.A, b.B) }

// SRI is F = D Tᴱ (A exp(−B/T) + exp(−T/C))ˣ, X = 1/(1 + log₁₀² Pr). A C of zero
// drops its term.
type SRI struct{ A, B, C, D, E float64 }

func (b SRI) validate() error {
	if b.C < 0 || b.D < 0 {
		return errors.New("the SRI parameters C and D must not be negative")
	}
	return validateBroadening(b.A, b.B, b.C, b.D, b.E)
}
