package units

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var canteraUnits = index(func(d definition) string { return d.cantera })

// times multiplies by a power of another dimension.
func (d dimension) times(e dimension, power float64) dimension {
	return dimension{
		d.mass + power*e.mass, d.length + power*e.length, d.time + power*e.time,
		d.temperature + power*e.temperature, d.amount + power*e.amount,
	}
}

// matches allows for the rounding of fractional powers as people type them.
func (d dimension) matches(e dimension) bool {
	q := d.times(e, -1)
	return max(math.Abs(q.mass), math.Abs(q.length), math.Abs(q.time), math.Abs(q.temperature), math.Abs(q.amount)) < 1e-5
}

func findCantera(name string) (dimensioned, bool) {
	if u, ok := canteraUnits[name]; ok || name == "" {
		return u, ok
	}
	u, ok := canteraUnits[name[1:]]
	u.Scale *= prefixes[name[0]]
	return u, ok && u.Scale != 0
}

// canteraSpelling gives what a keyboard has for the signs of a typeset unit.
var canteraSpelling = strings.NewReplacer(
	"⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9", "⁻", "-", "⁺", "+",
	"·", "*", "⋅", "*", "×", "*", "**", "^", "\u00b5", "u", "\u03bc", "u")

// power matches an operator, if any, and then a name with its exponent or a product in brackets.
var power = regexp.MustCompile(`^\s*([*/]?)\s*(?:(\pL+|1\b)(?:(?:\s*\^\s*)?([-+]?[\d.]+(?:[eE][-+]?\d+)?))?|\(([^()]+)\))\s*`)

// parseProduct reads a product of powers such as "cm^3/mol/s", "J*kmol^-1" or "cm³/(mol s)".
func parseProduct(text string) (dimensioned, error) {
	product, unknown := dimensioned{Unit: Unit{Scale: 1}}, fmt.Errorf("unknown unit %.60q", text)
	for rest, first := canteraSpelling.Replace(text), true; rest != "" || first; first = false {
		match := power.FindStringSubmatch(rest)
		if match == nil || first && match[1] != "" {
			return dimensioned{}, unknown
		}
		operator, name, digits, inner := match[1], match[2], cmp.Or(match[3], "1"), match[4]
		u, known := findCantera(name)
		exponent, err := strconv.ParseFloat(digits, 64)
		if inner != "" {
			u, err = parseProduct(inner)
		}
		if !known && inner == "" || err != nil {
			return dimensioned{}, unknown
		}
		if operator == "/" {
			exponent = -exponent
		}
		product.Scale *= math.Pow(u.Scale, exponent)
		product.dimension = product.dimension.times(u.dimension, exponent)
		rest = rest[len(match[0]):]
	}
	return product, nil
}

// CanteraFactor returns the SI value of a unit in Cantera's notation.
func (k Kind) CanteraFactor(text string) (float64, error) { return factor(text, k.dimension) }

func factor(text string, want dimension) (float64, error) {
	u, err := parseProduct(text)
	if err != nil || u.dimension.matches(want) {
		return u.Scale, err
	}
	// In print, all that follows the slash of cm³/mol·s divides. The dimension shows if that is meant.
	above, below, _ := strings.Cut(text, "/")
	if printed, err := parseProduct(above + "/(" + below + ")"); err == nil && !strings.Contains(below, "/") && printed.dimension.matches(want) {
		return printed.Scale, nil
	}
	return u.Scale, fmt.Errorf("the unit %.60q has the wrong dimension here", text)
}
