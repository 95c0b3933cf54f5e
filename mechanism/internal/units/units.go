// Package units converts the quantities of a mechanism file to SI with the kmol.
package units

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const (
	avogadro     = 6.02214076e26 // per kmol
	electronVolt = 1.602176634e-19
)

// Dimension holds the powers of mass, length, time, temperature and quantity.
type Dimension [5]float64

const (
	mass = iota
	length
	time
	temperature
	quantity
)

// The dimensions that a mechanism's numbers have.
var (
	Temperature  = Dimension{temperature: 1}
	Pressure     = Dimension{mass: 1, length: -1, time: -2}
	MolarEnergy  = Dimension{mass: 1, length: 2, time: -2, quantity: -1}
	MolarEntropy = Dimension{mass: 1, length: 2, time: -2, temperature: -1, quantity: -1}
	Number       = Dimension{}

	energy = Dimension{mass: 1, length: 2, time: -2}
	force  = Dimension{mass: 1, length: 1, time: -2}
	volume = Dimension{length: 3}
)

// RateCoefficient is the dimension of k in a reaction of the given total order.
func RateCoefficient(order float64) Dimension {
	return Dimension{length: 3 * (order - 1), time: -1, quantity: 1 - order}
}

// matches allows for the rounding of fractional powers as people type them.
func (d Dimension) matches(e Dimension) bool {
	for i := range d {
		if !(math.Abs(d[i]-e[i]) < 1e-5) {
			return false
		}
	}
	return true
}

type unit struct {
	factor    float64
	dimension Dimension
}

var named = map[string]unit{
	"1": {1, Number}, "K": {1, Temperature},
	"g": {1e-3, Dimension{mass: 1}},
	"m": {1, Dimension{length: 1}}, "micron": {1e-6, Dimension{length: 1}},
	"angstrom": {1e-10, Dimension{length: 1}}, "Å": {1e-10, Dimension{length: 1}},
	"s": {1, Dimension{time: 1}}, "min": {60, Dimension{time: 1}}, "hr": {3600, Dimension{time: 1}},
	"mol": {1e-3, Dimension{quantity: 1}}, "mole": {1e-3, Dimension{quantity: 1}},
	"gmol": {1e-3, Dimension{quantity: 1}}, "molec": {1 / avogadro, Dimension{quantity: 1}},
	"J": {1, energy}, "cal": {4.184, energy}, "erg": {1e-7, energy}, "eV": {electronVolt, energy},
	"N": {1, force}, "dyn": {1e-5, force},
	"Pa": {1, Pressure}, "atm": {101325, Pressure}, "bar": {1e5, Pressure},
	"liter": {1e-3, volume}, "L": {1e-3, volume}, "l": {1e-3, volume}, "cc": {1e-6, volume},
}

var prefixes = map[byte]float64{
	'Y': 1e24, 'Z': 1e21, 'E': 1e18, 'P': 1e15, 'T': 1e12, 'G': 1e9, 'M': 1e6, 'k': 1e3, 'h': 1e2,
	'd': 1e-1, 'c': 1e-2, 'm': 1e-3, 'u': 1e-6, 'n': 1e-9, 'p': 1e-12, 'f': 1e-15, 'a': 1e-18,
	'z': 1e-21, 'y': 1e-24,
}

func lookUp(name string) (unit, bool) {
	if u, ok := named[name]; ok || name == "" {
		return u, ok
	}
	u, ok := named[name[1:]]
	u.factor *= prefixes[name[0]]
	return u, ok && u.factor != 0
}

// parse reads a product of powers such as "cm^3/mol/s" or "J*kmol^-1".
func parse(text string) (unit, error) {
	product := unit{factor: 1}
	for group := range strings.SplitSeq(text, "*") {
		sign := 1.0
		for term := range strings.SplitSeq(group, "/") {
			name, exponent, raised := strings.Cut(term, "^")
			if !raised {
				exponent = "1"
			}
			u, known := lookUp(strings.TrimSpace(name))
			power, err := strconv.ParseFloat(strings.TrimSpace(exponent), 64)
			if !known || err != nil {
				return unit{}, fmt.Errorf("unknown unit %.60q", text)
			}
			product.factor *= math.Pow(u.factor, sign*power)
			for i, p := range u.dimension {
				product.dimension[i] += sign * power * p
			}
			sign = -1
		}
	}
	return product, nil
}

// Factor returns the SI value of the unit that text names.
func Factor(text string, want Dimension) (float64, error) {
	u, err := parse(text)
	if err == nil && !u.dimension.matches(want) {
		err = fmt.Errorf("the unit %.60q has the wrong dimension here", text)
	}
	return u.factor, err
}
