package units

import (
	"fmt"
	"math"
)

// System holds the units of numbers that are written without one.
type System struct {
	length, time, quantity, pressure, energy float64
	// kelvins is the activation temperature of one unit of activation energy, or
	// zero if that unit is energy/quantity.
	kelvins float64
}

// SI is the default of a YAML file: m, s, kmol, Pa and J.
func SI() System { return System{length: 1, time: 1, quantity: 1, pressure: 1, energy: 1} }

// Chemkin is the default of a CHEMKIN file: cm, s, mol, atm and cal.
func Chemkin() System {
	return System{length: 1e-2, time: 1, quantity: 1e-3, pressure: atmosphere, energy: calorie, kelvins: 4184 / GasConstant}
}

// Set changes the unit of one kind of quantity, named as in Cantera's YAML.
func (s *System) Set(kind, text string) (err error) {
	switch kind {
	case "length":
		s.length, err = factor(text, length)
	case "time":
		s.time, err = factor(text, time)
	case "quantity":
		s.quantity, err = factor(text, amount)
	case "pressure":
		s.pressure, err = factor(text, pressure)
	case "energy":
		s.energy, err = factor(text, energy)
	case "activation-energy":
		s.kelvins, err = Kelvins(text)
	case "mass":
		_, err = factor(text, mass)
	case "temperature":
		if text != "K" {
			err = fmt.Errorf("temperatures must be in K, not %.60q", text)
		}
	case "current":
	default:
		err = fmt.Errorf("%.60q is not a kind of unit", kind)
	}
	return err
}

// Factor returns the SI value of the system's unit for a kind of number in a mechanism.
func (s System) Factor(k Kind) float64 {
	d := k.dimension
	switch d {
	case pressure:
		return s.pressure
	case MolarEnergy.dimension, MolarEntropy.dimension:
		return s.energy / s.quantity
	}
	return math.Pow(s.length, d.length) * math.Pow(s.time, d.time) * math.Pow(s.quantity, d.amount)
}

// Kelvins returns Ea/R for one of the system's units of activation energy.
func (s System) Kelvins() float64 {
	if s.kelvins != 0 {
		return s.kelvins
	}
	return s.Factor(MolarEnergy) / GasConstant
}

// Kelvins returns Ea/R for an activation energy of one unit, which may be an energy
// per quantity, an energy per molecule or a temperature.
func Kelvins(text string) (float64, error) {
	u, err := parseProduct(text)
	switch {
	case err != nil:
		return 0, err
	case u.dimension.matches(MolarEnergy.dimension):
		return u.Scale / GasConstant, nil
	case u.dimension.matches(energy):
		return u.Scale * avogadro / GasConstant, nil
	case u.dimension.matches(temperature):
		return u.Scale, nil
	}
	return 0, fmt.Errorf("%.60q is not a unit of activation energy", text)
}
