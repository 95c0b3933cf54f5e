package units

import "strings"

// GasConstant is R in J/(kmol K).
const GasConstant = 8314.46261815324

const (
	avogadro   = 6.02214076e26 // per kmol
	atmosphere = 101325
	calorie    = 4.184
)

// definition is a unit, with its names in each notation between spaces. A notation that
// has no name for a unit refuses it. Typed names are in lower case, as are Pint's.
type definition struct {
	scale, origin        float64
	typed, pint, cantera string
}

// table defines every unit. Cantera's notation and Pint's add the prefixes to their names.
var table = map[dimension][]definition{
	number: {
		{scale: 1, typed: "fraction frac", pint: "dimensionless", cantera: "1"},
		{scale: 0.01, typed: "% percent", pint: "% percent"},
		{scale: 1e-6, typed: "ppm"},
		{scale: 1e-9, typed: "ppb"},
	},
	temperature: {
		{scale: 1, typed: "k °k degk kelvin", pint: "k °k degk kelvin", cantera: "K"},
		{scale: 1, origin: 273.15, typed: "c °c oc ℃ degc celsius", pint: "°c degc celsius degree_celsius"},
		{scale: 5.0 / 9, origin: 459.67 * 5 / 9, pint: "°f degf fahrenheit degree_fahrenheit"},
		{scale: 5.0 / 9, pint: "°r degr rankine degree_rankine"},
	},
	pressure: {
		{scale: 1, typed: "pa pascal n/m2", pint: "pa pascal n/m^2", cantera: "Pa"},
		{scale: 100, typed: "hpa mbar"},
		{scale: 1e3, typed: "kpa"},
		{scale: 1e6, typed: "mpa"},
		{scale: 1e5, typed: "bar bara barabs", pint: "bar", cantera: "bar"},
		{scale: atmosphere, typed: "atm", pint: "atm atmosphere standard_atmosphere", cantera: "atm"},
		{scale: atmosphere / 760.0, typed: "torr", pint: "torr"},
		{scale: 133.322387415, pint: "mmhg mm_hg millimeter_hg"},
		{scale: 6894.757293168361, pint: "psi psia pound_force_per_square_inch"},
	},
	time: {
		{scale: 1, typed: "s sec seconds", pint: "s sec second", cantera: "s sec"},
		{scale: 1e-3, typed: "ms msec"},
		{scale: 1e-6, typed: "us usec \u00b5s \u03bcs"},
		{scale: 1e-9, typed: "ns"},
		{scale: 60, pint: "min minute", cantera: "min"},
		{scale: 3600, cantera: "hr"},
	},
	rate: {
		{scale: 1, typed: "/s 1/s s-1 kg/kg/s kg/kgs"},
		{scale: 1e3, typed: "/ms 1/ms ms-1"},
		{scale: 0.01, typed: "%/s"},
		{scale: 10, typed: "%/ms"},
	},
	density: {
		{scale: 1, typed: "kg/m3 kgm-3 g/l"},
		{scale: 1e3, typed: "g/cm3 gcm-3"},
	},
	length: {
		{scale: 1, typed: "m", cantera: "m"},
		{scale: 1e-2, typed: "cm"},
		{scale: 1e-3, typed: "mm"},
		{scale: 1e-6, cantera: "micron"},
		{scale: 1e-10, cantera: "angstrom Å"},
	},
	velocity: {
		{scale: 1, typed: "m/s"},
		{scale: 1e-2, typed: "cm/s"},
		{scale: 1e-3, typed: "mm/s"},
	},
	powerPerMass: {
		{scale: 1, typed: "w/kg wkg-1 j/kg/s j/kgs"},
		{scale: 1e3, typed: "kw/kg"},
	},
	heatLoss: {
		{scale: 1, typed: "w/m3/k w/m3k"},
		{scale: 1e3, typed: "kw/m3/k kw/m3k"},
	},
	energy: {
		{scale: 1, cantera: "J"},
		{scale: calorie, cantera: "cal"},
		{scale: 1e-7, cantera: "erg"},
		{scale: 1.602176634e-19, cantera: "eV"},
	},
	mass:   {{scale: 1e-3, cantera: "g"}},
	volume: {{scale: 1e-3, cantera: "liter L l"}, {scale: 1e-6, cantera: "cc"}},
	amount: {{scale: 1e-3, cantera: "mol mole gmol"}, {scale: 1 / avogadro, cantera: "molec molecule"}},
	force:  {{scale: 1, cantera: "N"}, {scale: 1e-5, cantera: "dyn"}},
}

var prefixes = map[byte]float64{
	'Y': 1e24, 'Z': 1e21, 'E': 1e18, 'P': 1e15, 'T': 1e12, 'G': 1e9, 'M': 1e6, 'k': 1e3, 'h': 1e2,
	'd': 1e-1, 'c': 1e-2, 'm': 1e-3, 'u': 1e-6, 'n': 1e-9, 'p': 1e-12, 'f': 1e-15, 'a': 1e-18,
	'z': 1e-21, 'y': 1e-24,
}

// index finds the units of one notation by their names.
func index(namesOf func(definition) string) map[string]dimensioned {
	named := map[string]dimensioned{}
	for d, definitions := range table {
		for _, u := range definitions {
			for name := range strings.FieldsSeq(namesOf(u)) {
				named[name] = dimensioned{Unit{u.scale, u.origin}, d}
			}
		}
	}
	return named
}
