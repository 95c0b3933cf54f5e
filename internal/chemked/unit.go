package chemked

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/exp4/exp4/internal/units"
)

// unit turns a number into SI. Differences, such as uncertainties, leave out the origin.
type unit struct{ scale, origin float64 }

// dimension knows the spellings of Pint, the library that PyKED reads units with.
type dimension struct {
	examples string
	find     func(name string) (unit, bool)
}

var (
	temperature = dimension{"K or degC", table{
		"k": {1, 0}, "kelvin": {1, 0}, "degk": {1, 0}, "°k": {1, 0},
		"degc": celsius, "celsius": celsius, "degree_celsius": celsius, "°c": celsius,
		"degf": fahrenheit, "fahrenheit": fahrenheit, "degree_fahrenheit": fahrenheit, "°f": fahrenheit,
		"degr": rankine, "rankine": rankine, "degree_rankine": rankine, "°r": rankine,
	}.find}
	pressure = dimension{"Pa, kPa, MPa, bar, atm, torr or psi", table{
		"pa": {1, 0}, "pascal": {1, 0}, "n/m^2": {1, 0}, "bar": {1e5, 0},
		"atm": atmosphere, "atmosphere": atmosphere, "standard_atmosphere": atmosphere,
		"torr": {101325.0 / 760, 0}, "mmhg": mercury, "mm_hg": mercury, "millimeter_hg": mercury,
		"psi": psi, "psia": psi, "pound_force_per_square_inch": psi,
	}.findPrefixed}
	duration = dimension{"s, ms, us or ns", table{
		"s": {1, 0}, "sec": {1, 0}, "second": {1, 0}, "min": {60, 0}, "minute": {60, 0},
	}.findPrefixed}
	rate  = dimension{"1/s, 1/ms or %/ms", findRate}
	share = dimension{"a fraction or %", table{"": {1, 0}, "dimensionless": {1, 0}, "%": {0.01, 0}, "percent": {0.01, 0}}.find}

	celsius, fahrenheit, rankine = unit{1, 273.15}, unit{5.0 / 9, 459.67 * 5 / 9}, unit{5.0 / 9, 0}
	atmosphere, mercury, psi     = unit{101325, 0}, unit{133.322387415, 0}, unit{6894.757293168361, 0}
)

// prefixes differ by their case only in m and M.
var prefixes = map[string]float64{
	"G": 1e9, "giga": 1e9, "M": 1e6, "mega": 1e6, "k": 1e3, "K": 1e3, "kilo": 1e3, "h": 100, "hecto": 100,
	"m": 1e-3, "milli": 1e-3, "u": 1e-6, "\u00b5": 1e-6, "\u03bc": 1e-6, "micro": 1e-6, "n": 1e-9, "nano": 1e-9,
}

type table map[string]unit

func (t table) find(name string) (unit, bool) {
	name = strings.ToLower(name)
	if singular := strings.TrimSuffix(name, "s"); len(singular) > 2 {
		if u, known := t[singular]; known {
			return u, true
		}
	}
	u, known := t[name]
	return u, known
}

func (t table) findPrefixed(name string) (unit, bool) {
	for prefix, factor := range prefixes {
		if base, has := strings.CutPrefix(name, prefix); has {
			if u, known := t.find(base); known {
				return unit{scale: factor * u.scale}, true
			}
		}
	}
	return t.find(name)
}

var ratePattern = regexp.MustCompile(`^(?:1(?:\.0*)?)?(%|percent)?\*?(?:(?:/|per)(\pL+)|(\pL+)(?:\^?\(?-1\)?|⁻¹))$`)

func findRate(name string) (unit, bool) {
	match := ratePattern.FindStringSubmatch(name)
	if match == nil {
		return unit{}, false
	}
	part, _ := share.find(match[1])
	per, known := duration.find(match[2] + match[3])
	return unit{scale: part.scale / per.scale}, known
}

var compact = strings.NewReplacer(" ", "", "\t", "", "**", "^")

func (d dimension) unit(name string) (unit, error) {
	u, known := d.find(strings.TrimPrefix(compact.Replace(name), "*"))
	switch {
	case known:
		return u, nil
	case name == "":
		return u, fmt.Errorf("the unit is missing; use %s", d.examples)
	}
	return u, fmt.Errorf("unknown unit %.40q; use %s", name, d.examples)
}

var numberAndRest = regexp.MustCompile(`(?s)^([+-]?[\d.,]*(?:[eE][+-]?\d+)?)\s*(.*)$`)

// split reads a number and its unit. One without a unit has the unit bare, if that is not zero.
func (d dimension) split(text string, bare unit) (x float64, u unit, err error) {
	match := numberAndRest.FindStringSubmatch(text)
	if match[1] == "" {
		return 0, u, fmt.Errorf("%.40q does not start with a number", text)
	}
	if x, err = units.Plain.Parse(match[1]); err != nil {
		return 0, u, err
	}
	if u = bare; match[2] != "" || bare == (unit{}) {
		u, err = d.unit(match[2])
	}
	if err == nil && math.IsInf(u.toSI(x), 0) {
		err = fmt.Errorf("%.40q is too large", text)
	}
	return x, u, err
}

func (u unit) toSI(x float64) float64 { return units.Tidy(x*u.scale + u.origin) }
