// Package units converts quantities to SI with the kmol. One table defines the units, and three
// notations name them: what people type in flags and tables, Pint's in ChemKED files, and
// Cantera's in mechanisms.
package units

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Unit is a scale and an origin, relative to SI. Its zero value is SI itself, and keeps every bit of a number.
type Unit struct{ Scale, Origin float64 }

// ToSI converts a value in this unit.
func (u Unit) ToSI(x float64) float64 {
	if u == (Unit{}) {
		return x
	}
	return Tidy(x*u.Scale + u.Origin)
}

// FromSI converts a value to this unit.
func (u Unit) FromSI(x float64) float64 {
	if u == (Unit{}) {
		return x
	}
	return Tidy((x - u.Origin) / u.Scale)
}

// Tidy drops the rounding error of an operation on short decimals, so that
// 1.1 bar is the same number as 110000 Pa.
func Tidy(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	return rounded
}

// dimension holds the powers of the base quantities.
type dimension struct{ mass, length, time, temperature, amount float64 }

var (
	number       = dimension{}
	mass         = dimension{mass: 1}
	length       = dimension{length: 1}
	time         = dimension{time: 1}
	temperature  = dimension{temperature: 1}
	amount       = dimension{amount: 1}
	volume       = dimension{length: 3}
	rate         = dimension{time: -1}
	density      = dimension{mass: 1, length: -3}
	force        = dimension{mass: 1, length: 1, time: -2}
	pressure     = dimension{mass: 1, length: -1, time: -2}
	energy       = dimension{mass: 1, length: 2, time: -2}
	velocity     = dimension{length: 1, time: -1}
	powerPerMass = dimension{length: 2, time: -3}
	heatLoss     = dimension{mass: 1, length: -1, time: -3, temperature: -1}
)

// dimensioned is a unit with its dimension.
type dimensioned struct {
	Unit
	dimension dimension
}

// Kind is a physical quantity, which says what units a number may have.
type Kind struct {
	dimension dimension
	typed     map[string]Unit // what flags and tables may give
	choices   string          // the usual ones of those, for messages
}

// The kinds of number that exp4 reads.
var (
	Plain        = Kind{}
	Ratio        = Kind{number, map[string]Unit{"-": {}}, "-"}
	Temperature  = typedKind(temperature, "K or °C")
	Pressure     = typedKind(pressure, "Pa, hPa, kPa, MPa, bar, mbar, atm or torr")
	Time         = typedKind(time, "s, ms, us or ns")
	Rate         = typedKind(rate, "/s, /ms, %/s or %/ms")
	Density      = typedKind(density, "kg/m3 or g/cm3")
	Length       = typedKind(length, "m, cm or mm")
	Velocity     = typedKind(velocity, "m/s, cm/s or mm/s")
	PowerPerMass = typedKind(powerPerMass, "W/kg or kW/kg")
	HeatLoss     = typedKind(heatLoss, "W/m3/K or kW/m3/K")
	MoleFraction = fractionKind("mol mole vol v", "mol/mol kmol/kmol molmol-1", "-, %, mol%, ppm or ppb for moles")
	MassFraction = fractionKind("wt mass weight w", "kg/kg g/g kgkg-1", "-, %, wt%, ppm or ppb for mass")

	Concentration = Kind{dimension: dimension{length: -3, amount: 1}}
	MolarEnergy   = Kind{dimension: dimension{mass: 1, length: 2, time: -2, amount: -1}}
	MolarEntropy  = Kind{dimension: dimension{mass: 1, length: 2, time: -2, temperature: -1, amount: -1}}
)

// RateCoefficient is the kind of k in a reaction of the given total order.
func RateCoefficient(order float64) Kind {
	return Kind{dimension: dimension{length: 3 * (order - 1), time: -1, amount: 1 - order}}
}

var quantityPattern = regexp.MustCompile(`^\s*([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*(.*?)\s*$`)

// Split reads a finite number, and has lookUp find the unit in the text after it.
func Split(text string, lookUp func(name string) (Unit, error)) (float64, Unit, error) {
	match := quantityPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, Unit{}, fmt.Errorf("%.40q is not a number", text)
	}
	if strings.HasPrefix(match[2], ",") {
		return 0, Unit{}, fmt.Errorf("%.40q is not one number; the decimal mark is a point", text)
	}
	unit, err := lookUp(match[2])
	if err != nil {
		return 0, Unit{}, err
	}
	x, err := strconv.ParseFloat(match[1], 64)
	if err != nil || math.IsInf(unit.ToSI(x), 0) {
		return 0, Unit{}, fmt.Errorf("%.40q is too large", text)
	}
	return x, unit, nil
}
