package units

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	pintUnits = index(func(d definition) string { return d.pint })
	// pintPrefixes differ by their case only in m and M.
	pintPrefixes = map[string]byte{
		"G": 'G', "giga": 'G', "M": 'M', "mega": 'M', "k": 'k', "K": 'k', "kilo": 'k', "h": 'h', "hecto": 'h',
		"m": 'm', "milli": 'm', "u": 'u', "\u00b5": 'u', "\u03bc": 'u', "micro": 'u', "n": 'n', "nano": 'n',
	}
	pintChoices = map[dimension]string{
		number: "a fraction or %", temperature: "K or degC", pressure: "Pa, kPa, MPa, bar, atm, torr or psi",
		time: "s, ms, us or ns", rate: "1/s, 1/ms or %/ms",
	}
	pintSpelling = strings.NewReplacer(" ", "", "\t", "", "**", "^")
	pintRate     = regexp.MustCompile(`^(?:1(?:\.0*)?)?(%|percent)?\*?(?:(?:/|per)(\pL+)|(\pL+)(?:\^?\(?-1\)?|⁻¹))$`)
)

// PintUnit looks a unit up as it is spelled for Pint, the library that PyKED reads units with.
// Only a number without a dimension may go without one.
func (k Kind) PintUnit(name string) (Unit, error) {
	unit, known := findPint(strings.TrimPrefix(pintSpelling.Replace(name), "*"), k.dimension)
	switch {
	case known:
		return unit, nil
	case name == "":
		return Unit{}, fmt.Errorf("the unit is missing; use %s", pintChoices[k.dimension])
	}
	return Unit{}, fmt.Errorf("unknown unit %.40q; use %s", name, pintChoices[k.dimension])
}

func findPint(name string, d dimension) (Unit, bool) {
	switch d {
	case number:
		if name == "" {
			return Unit{Scale: 1}, true
		}
	case rate:
		if match := pintRate.FindStringSubmatch(name); match != nil {
			part, _ := findPint(match[1], number)
			per, known := findPint(match[2]+match[3], time)
			return Unit{Scale: part.Scale / per.Scale}, known
		}
	case pressure, time:
		for prefix, symbol := range pintPrefixes {
			base, has := strings.CutPrefix(name, prefix)
			if unit, known := findUnprefixed(base, d); has && known {
				return Unit{Scale: prefixes[symbol] * unit.Scale}, true
			}
		}
	}
	return findUnprefixed(name, d)
}

// findUnprefixed takes a name in any letter case, and in the plural.
func findUnprefixed(name string, d dimension) (Unit, bool) {
	name = strings.ToLower(name)
	u, known := pintUnits[name]
	if singular := strings.TrimSuffix(name, "s"); !known && len(singular) > 2 {
		u, known = pintUnits[singular]
	}
	return u.Unit, known && u.dimension == d
}
