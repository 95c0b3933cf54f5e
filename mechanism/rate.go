package mechanism

import (
	"errors"
	"fmt"
	"reflect"
)

// Rate is a rate coefficient: an Arrhenius, Falloff, Plog, Chebyshev or
// LinearBurke value.
type Rate interface {
	// validate reports the first constraint that the parameters break.
	validate(*Mechanism) error
	// multiplied returns the rate times a factor other than zero. It may overwrite the rate's slices.
	multiplied(factor float64) Rate
}

func (m *Mechanism) validateRate(rate Rate) error {
	if !isOwnType(rate) {
		return fmt.Errorf("%T is not a rate form", rate)
	}
	return rate.validate(m)
}

// isOwnType is false of nil, and of a pointer to one of this package's types or a struct that
// embeds one. Those have its methods, but no back end would know them.
func isOwnType(value any) bool {
	return value != nil && reflect.TypeOf(value).PkgPath() == reflect.TypeFor[Arrhenius]().PkgPath()
}

// Arrhenius is k = A Tᴮ exp(−Ta/T), with the activation temperature Ta = Ea/R.
// A may be zero or negative.
type Arrhenius struct{ A, B, Ta float64 }

func (r Arrhenius) validate(*Mechanism) error { return validateArrhenius(r) }

func (r Arrhenius) multiplied(factor float64) Rate { return Arrhenius{r.A * factor, r.B, r.Ta} }

func validateArrhenius(rates ...Arrhenius) error {
	for _, r := range rates {
		if !finite(r.A, r.B, r.Ta) {
			return errors.New("an Arrhenius parameter is not finite")
		}
	}
	return nil
}
