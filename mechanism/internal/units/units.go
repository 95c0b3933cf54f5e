// Package units converts the quantities of a mechanism file to SI with the kmol.
package units

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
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
	"molecule": {1 / avogadro, Dimension{quantity: 1}}, "sec": {1, Dimension{time: 1}},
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

// typed gives what a keyboard has for the signs of a typeset unit.
var typed = strings.NewReplacer(
	"⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9", "⁻", "-", "⁺", "+",
	"·", "*", "⋅", "*", "×", "*", "**", "^", "\u00b5", "u", "\u03bc", "u")

// power matches an operator, if any, and then a name with its exponent or a product in brackets.
var power = regexp.MustCompile(`^\s*([*/]?)\s*(?:(\pL+|1\b)(?:(?:\s*\^\s*)?([-+]?[\d.]+(?:[eE][-+]?\d+)?))?|\(([^()]+)\))\s*`)

// parse reads a product of powers such as "cm^3/mol/s", "J*kmol^-1" or "cm³/(mol s)".
func parse(text string) (unit, error) {
	product, unknown := unit{factor: 1}, fmt.Errorf("unknown unit %.60q", text)
	for rest, first := typed.Replace(text), true; rest != "" || first; first = false {
		match := power.FindStringSubmatch(rest)
		if match == nil || first && match[1] != "" {
			return unit{}, unknown
		}
		operator, name, digits, inner := match[1], match[2], cmp.Or(match[3], "1"), match[4]
		u, known := lookUp(name)
		exponent, err := strconv.ParseFloat(digits, 64)
		if inner != "" {
			u, err = parse(inner)
		}
		if !known && inner == "" || err != nil {
			return unit{}, unknown
		}
		if operator == "/" {
			exponent = -exponent
		}
		product.factor *= math.Pow(u.factor, exponent)
		for i, p := range u.dimension {
			product.dimension[i] += exponent * p
		}
		rest = rest[len(match[0]):]
	}
	return product, nil
}

// Factor returns the SI value of the unit that text names.
func Factor(text string, want Dimension) (float64, error) {
	u, err := parse(text)
	if err != nil || u.dimension.matches(want) {
		return u.factor, err
	}
	// In print, all that follows the slash of cm³/mol·s divides. The dimension shows if that is meant.
	above, below, _ := strings.Cut(text, "/")
	if printed, err := parse(above + "/(" + below + ")"); err == nil && !strings.Contains(below, "/") && printed.dimension.matches(want) {
		return printed.factor, nil
	}
	return u.factor, fmt.Errorf("the unit %.60q has the wrong dimension here", text)
}
