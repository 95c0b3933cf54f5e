// Package units reads the numbers that people type: quantities with a unit,
// grids of them, counts and sets of row numbers.
package units

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Unit is a scale and an origin, relative to SI. Its zero value is SI itself.
type Unit struct{ scale, origin float64 }

// ToSI converts a value in this unit.
func (u Unit) ToSI(x float64) float64 {
	if u == (Unit{}) {
		return x
	}
	return Tidy(x*u.scale + u.origin)
}

// FromSI converts a value to this unit.
func (u Unit) FromSI(x float64) float64 {
	if u == (Unit{}) {
		return x
	}
	return Tidy((x - u.origin) / u.scale)
}

// Tidy drops the rounding error of an operation on short decimals, so that
// 1.1 bar is the same number as 110000 Pa.
func Tidy(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	return rounded
}

// Kind is a physical quantity with the units it may be given in.
type Kind struct {
	choices string // for messages
	units   map[string]Unit
}

var (
	celsius = Unit{scale: 1, origin: 273.15}
	percent = Unit{scale: 0.01}
	bar     = Unit{scale: 1e5}
)

// The kinds that flags and table headers use.
var (
	Plain       = Kind{}
	Ratio       = Kind{"-", map[string]Unit{"-": {}}}
	Temperature = Kind{"K or °C", map[string]Unit{
		"k": {}, "°k": {}, "degk": {}, "kelvin": {},
		"c": celsius, "°c": celsius, "oc": celsius, "℃": celsius, "degc": celsius, "celsius": celsius}}
	Pressure = Kind{"Pa, hPa, kPa, MPa, bar, mbar, atm or torr", map[string]Unit{
		"pa": {}, "pascal": {}, "n/m2": {}, "hpa": {scale: 100}, "kpa": {scale: 1e3}, "mpa": {scale: 1e6},
		"bar": bar, "bara": bar, "barabs": bar, "mbar": {scale: 100}, "atm": {scale: 101325}, "torr": {scale: 101325.0 / 760}}}
	Time = Kind{"s, ms, us or ns", map[string]Unit{
		"s": {}, "sec": {}, "seconds": {}, "ms": {scale: 1e-3}, "msec": {scale: 1e-3}, "ns": {scale: 1e-9},
		"us": {scale: 1e-6}, "usec": {scale: 1e-6}, "\u00b5s": {scale: 1e-6}, "\u03bcs": {scale: 1e-6}}}
	Rate = Kind{"/s, /ms, %/s or %/ms", map[string]Unit{
		"/s": {}, "/ms": {scale: 1e3}, "%/s": {scale: 0.01}, "%/ms": {scale: 10}}}
	Density = Kind{"kg/m3 or g/cm3", map[string]Unit{
		"kg/m3": {}, "kgm-3": {}, "g/l": {}, "g/cm3": {scale: 1e3}, "gcm-3": {scale: 1e3}}}
	MoleFraction = Kind{"-, %, mol%, ppm or ppb for moles", shares([]string{"mol", "mole", "vol", "v"}, "mol/mol", "kmol/kmol", "molmol-1")}
	MassFraction = Kind{"-, %, wt%, ppm or ppb for mass", shares([]string{"wt", "mass", "weight", "w"}, "kg/kg", "g/g", "kgkg-1")}
)

// shares lists the units of a fraction, with a word for its basis before or after, as in vol% and ppmv.
func shares(bases []string, ratios ...string) map[string]Unit {
	all := map[string]Unit{"-": {}}
	for _, ratio := range ratios {
		all[ratio] = Unit{}
	}
	for symbol, unit := range map[string]Unit{"fraction": {}, "frac": {}, "%": percent, "percent": percent, "ppm": {scale: 1e-6}, "ppb": {scale: 1e-9}} {
		all[symbol] = unit
		for _, basis := range bases {
			all[basis+symbol], all[basis+"-"+symbol], all[symbol+basis] = unit, unit, unit
		}
	}
	return all
}

// plainly removes the ways in which one unit is typed differently, as in "vol. %", "bar(a)" and "kg/m^3".
var plainly = strings.NewReplacer(" ", "", ".", "", "(", "", ")", "", "^", "", "²", "2", "³", "3", "⁻", "-", "¹", "1", "º", "°", "˚", "°")

// Unit looks a symbol up in any letter case and spacing. No symbol means SI.
func (k Kind) Unit(symbol string) (Unit, error) {
	unit, known := k.units[plainly.Replace(strings.ToLower(symbol))]
	switch {
	case known || symbol == "":
		return unit, nil
	case k.units == nil:
		return unit, fmt.Errorf("unexpected %.40q after the number", symbol)
	}
	return unit, fmt.Errorf("unknown unit %.40q; use %s", symbol, k.choices)
}

var quantityPattern = regexp.MustCompile(`^\s*([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*(.*?)\s*$`)

// Parse reads a finite number with an optional unit, and returns it in SI.
func (k Kind) Parse(text string) (float64, error) {
	x, unit, err := k.split(text)
	return unit.ToSI(x), err
}

func (k Kind) split(text string) (float64, Unit, error) {
	match := quantityPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, Unit{}, fmt.Errorf("%.40q is not a number", text)
	}
	if strings.HasPrefix(match[2], ",") {
		return 0, Unit{}, fmt.Errorf("%.40q is not one number; the decimal mark is a point", text)
	}
	unit, err := k.Unit(match[2])
	if err != nil {
		return 0, Unit{}, err
	}
	x, err := strconv.ParseFloat(match[1], 64)
	if err != nil || math.IsInf(unit.ToSI(x), 0) {
		return 0, Unit{}, fmt.Errorf("%.40q is too large", text)
	}
	return x, unit, nil
}

// MaxCount is the largest count that ParseCount reads.
const MaxCount = 2_000_000_000

// ParseCount reads a whole number from 1 up, which may be written as 1e6.
func ParseCount(text string) (int, error) {
	x, err := Plain.Parse(text)
	if err != nil || x < 1 || x > MaxCount || x != math.Trunc(x) {
		return 0, fmt.Errorf("%.40q is not a whole number from 1 to %d", text, MaxCount)
	}
	return int(x), nil
}
