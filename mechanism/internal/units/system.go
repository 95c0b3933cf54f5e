package units

import (
	"fmt"
	"math"
)

// GasConstant is R in J/(kmol K).
const GasConstant = 8314.46261815324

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
	return System{length: 1e-2, time: 1, quantity: 1e-3, pressure: 101325, energy: 4.184, kelvins: 4184 / GasConstant}
}

// Set changes the unit of one kind of quantity, named as in Cantera's YAML.
func (s *System) Set(kind, text string) (err error) {
	switch kind {
	case "length":
		s.length, err = Factor(text, Dimension{length: 1})
	case "time":
		s.time, err = Factor(text, Dimension{time: 1})
	case "quantity":
		s.quantity, err = Factor(text, Dimension{quantity: 1})
	case "pressure":
		s.pressure, err = Factor(text, Pressure)
	case "energy":
		s.energy, err = Factor(text, energy)
	case "activation-energy":
		s.kelvins, err = Kelvins(text)
	case "mass":
		_, err = Factor(text, Dimension{mass: 1})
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

// Factor returns the SI value of the system's unit for one of this package's dimensions.
func (s System) Factor(d Dimension) float64 {
	switch d {
	case Pressure:
		return s.pressure
	case MolarEnergy, MolarEntropy:
		return s.energy / s.quantity
	}
	return math.Pow(s.length, d[length]) * math.Pow(s.time, d[time]) * math.Pow(s.quantity, d[quantity])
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
	u, err := parse(text)
	switch {
	case err != nil:
		return 0, err
	case u.dimension.matches(MolarEnergy):
		return u.factor / GasConstant, nil
	case u.dimension.matches(energy):
		return u.factor * avogadro / GasConstant, nil
	case u.dimension.matches(Temperature):
		return u.factor, nil
	}
	return 0, fmt.Errorf("%.60q is not a unit of activation energy", text)
}
