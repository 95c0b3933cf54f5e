// Package mixture builds the compositions of ideal gases, for the species of a mechanism.
//
// A composition is a slice with a fraction for each species, in the mechanism's order. [New] makes
// the mass fractions that a solver takes, from text or from an equivalence ratio. An [Equilibrator]
// takes a gas to chemical equilibrium.
//
// # Text
//
// A gas is written as the name of a species, or as a list of NAME:AMOUNT that commas or spaces separate.
// Names may be in any letter case, and "air" stands for [Air] unless it is a species.
//
//	CH4
//	CH4:1,O2:2,N2:7.52
//	CH4:500ppm,O2:1%,AR:balance
//
// Bare amounts are divided by their sum. Amounts with a unit, such as % or ppm, are shares of the
// whole: they must make 100%, or leave the rest to one gas, the balance.
package mixture

import (
	"cmp"
	"errors"
	"slices"

	"github.com/exp4/exp4/mechanism"
)

// Spec describes a mixture in text. Exactly one of Fuel, Moles and Masses is set.
type Spec struct {
	// Fuel and Oxidizer are given by moles, and mixed at an equivalence ratio. An empty Oxidizer is Air.
	Fuel, Oxidizer string
	// Moles or Masses gives the whole mixture.
	Moles, Masses string
	// Diluent, if set, is added to that. It lists gases with their shares of all the moles, as in "AR:60%,N2:20%".
	Diluent string
}

// SpecError says that the text in one field of a Spec cannot be read.
type SpecError struct {
	Field string // its name, such as "Fuel"
	Err   error
}

func (e *SpecError) Error() string { return e.Field + ": " + e.Err.Error() }
func (e *SpecError) Unwrap() error { return e.Err }

// Mixture is a Spec that has been read. It is safe for concurrent use.
type Mixture struct {
	mech *mechanism.Mechanism
	// A mixture has either fixed mass fractions, or the mole fractions of a fuel and an oxidizer.
	fixed, fuel, oxidizer []float64
	// stoichiometric is the moles of oxidizer that burn one mole of fuel.
	stoichiometric float64
	// diluent has each species' share of the moles, or is nil.
	diluent []float64
}

// New reads a Spec. Every error is a fault of the Spec.
func New(m *mechanism.Mechanism, s Spec) (_ *Mixture, err error) {
	read := func(field, text string, parse func(string) ([]float64, error)) (fractions []float64) {
		if text != "" && err == nil {
			if fractions, err = parse(text); err != nil {
				err = &SpecError{field, err}
			}
		}
		return fractions
	}
	x, moles := &Mixture{mech: m}, termReader{mech: m}
	switch {
	case s.Fuel != "" && s.Moles+s.Masses == "":
		x.fuel, x.oxidizer = read("Fuel", s.Fuel, moles.composition), read("Oxidizer", cmp.Or(s.Oxidizer, Air), moles.composition)
		if err == nil {
			err = x.balanceOxygen()
		}
	case s.Moles != "" && s.Fuel+s.Oxidizer+s.Masses == "":
		x.fixed = read("Moles", s.Moles, moles.composition)
		MolesToMass(m, x.fixed)
	case s.Masses != "" && s.Fuel+s.Oxidizer+s.Moles == "":
		x.fixed = read("Masses", s.Masses, termReader{mech: m, byMass: true}.composition)
	default:
		err = errors.New("give the mixture in one way: by a fuel and its oxidizer, by moles or by masses")
	}
	if x.diluent = read("Diluent", s.Diluent, moles.diluent); err != nil {
		return nil, err
	}
	return x, nil
}

// MassFractions returns the composition at the equivalence ratio phi, which only a mixture with a
// Fuel depends on. The ratio counts C, H, S and O as burning to CO2, H2O and SO2, as Cantera does.
// One that is negative or not finite gives NaN, which a solver refuses.
func (x *Mixture) MassFractions(phi float64) []float64 {
	y := slices.Clone(x.fixed)
	if x.fuel != nil {
		y = x.blend(phi)
	}
	if x.diluent != nil {
		x.dilute(y)
	}
	return y
}
