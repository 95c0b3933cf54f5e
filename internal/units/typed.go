package units

import (
	"fmt"
	"strings"
)

var typedUnits = index(func(d definition) string { return d.typed })

// typedKind takes all the typed units of a dimension.
func typedKind(d dimension, choices string) Kind {
	k := Kind{d, map[string]Unit{}, choices}
	for name, u := range typedUnits {
		if u.Unit == (Unit{Scale: 1}) {
			u.Unit = Unit{}
		}
		if u.dimension == d {
			k.typed[name] = u.Unit
		}
	}
	return k
}

// fractionKind lets a word for the basis stand before or after a unit, as in vol% and ppmv.
func fractionKind(bases, ratios, choices string) Kind {
	all := map[string]Unit{"-": {}}
	for ratio := range strings.FieldsSeq(ratios) {
		all[ratio] = Unit{}
	}
	for symbol, unit := range typedKind(number, "").typed {
		all[symbol] = unit
		for basis := range strings.FieldsSeq(bases) {
			all[basis+symbol], all[basis+"-"+symbol], all[symbol+basis] = unit, unit, unit
		}
	}
	return Kind{number, all, choices}
}

// typedSpelling removes the ways in which one unit is typed differently, as in "vol. %", "bar(a)" and "kg/m^3".
var typedSpelling = strings.NewReplacer(" ", "", ".", "", "(", "", ")", "", "^", "", "²", "2", "³", "3", "⁻", "-", "¹", "1", "º", "°", "˚", "°")

// Unit looks up a typed symbol, in any letter case and spacing. No symbol means SI.
func (k Kind) Unit(symbol string) (Unit, error) {
	unit, known := k.typed[typedSpelling.Replace(strings.ToLower(symbol))]
	switch {
	case known || symbol == "":
		return unit, nil
	case k.typed == nil:
		return unit, fmt.Errorf("unexpected %.40q after the number", symbol)
	}
	return unit, fmt.Errorf("unknown unit %.40q; use %s", symbol, k.choices)
}

// Parse reads a finite number with an optional typed unit, and returns it in SI.
func (k Kind) Parse(text string) (float64, error) {
	x, unit, err := Split(text, k.Unit)
	return unit.ToSI(x), err
}
