package exp4

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// Quantity is a function of the state that [Solver.Evaluate] computes. [ParseQuantities] and
// [Contributions] make them.
type Quantity struct {
	Name string // with the species as the mechanism spells it
	Unit string // empty for a fraction

	formula engine.Quantity
	shape   engine.Shape // of its mechanism
}

// NeedsRates reports whether the quantity depends on the rates of the reactions.
func (q Quantity) NeedsRates() bool { return q.formula.Kind >= engine.ProductionRate }

// Coefficient is the net stoichiometric coefficient in one of the [Contributions], and otherwise 1.
func (q Quantity) Coefficient() float64 { return q.formula.Coefficient }

// family is a quantity or, if its name ends in _, one for each species or reaction.
type family struct {
	name, unit string
	kind       engine.Kind
	// words are what people also call it. They only serve to suggest the name.
	words string
}

const rateUnit = "kmol/m³/s"

var families = []family{
	{"T", "K", engine.Temperature, "temperature"},
	{"P", "Pa", engine.Pressure, "pressure"},
	{"D", "kg/m³", engine.Density, "density rho"},
	{"h", "J/kg", engine.Enthalpy, "enthalpy enthalpy_mass"},
	{"u", "J/kg", engine.InternalEnergy, "energy int_energy_mass"},
	{"cp", "J/kg/K", engine.HeatCapacity, "cp_mass"},
	{"W", "kg/kmol", engine.MeanWeight, "MW mean_molecular_weight"},
	{"Y_", "", engine.MassFraction, "Y"},
	{"X_", "", engine.MoleFraction, "X"},
	{"C_", "kmol/m³", engine.Concentration, "concentrations"},
	{"wdot_", rateUnit, engine.ProductionRate, "net_production_rates"},
	{"rop_", rateUnit, engine.RateOfProgress, "net_rates_of_progress"},
	{"heat_release", "W/m³", engine.HeatRelease, "HRR heat_release_rate"},
}

func (f family) hasMembers() bool { return strings.HasSuffix(f.name, "_") }

func (f family) pattern() string {
	if f.hasMembers() {
		return f.name + "*"
	}
	return f.name
}

// QuantityNames lists the names that [ParseQuantities] takes for any mechanism, from "T" to "rop_*".
func QuantityNames() (names []string) {
	for _, f := range families {
		names = append(names, f.pattern())
	}
	return names
}

// ParseQuantities finds quantities by name. Each argument is a name, or several with commas between.
//
//	T, P, D       K, Pa, kg/m³
//	h, u          J/kg, with the heat of formation
//	cp, W         J/kg/K, kg/kmol
//	Y_OH, X_OH    the mass and mole fraction of a species
//	C_OH          its concentration in kmol/m³
//	wdot_OH       its net production rate in kmol/m³/s
//	rop_38        the net rate of progress of a reaction, counted from 1, in kmol/m³/s
//	heat_release  −Σ h·wdot in W/m³
//
// A * in place of the species or the number stands for all of them, in the mechanism's order.
// Letter case matters only in the names of one letter, and where it tells two species apart.
// An unknown name is refused with the nearest ones.
func ParseQuantities(m *mechanism.Mechanism, names ...string) (quantities []Quantity, err error) {
	for _, list := range names {
		for list != "" {
			var name string
			if name, list = cutName(m, list); name == "" {
				continue
			}
			if quantities, err = appendNamed(quantities, m, name); err != nil {
				return nil, err
			}
		}
	}
	if len(quantities) == 0 {
		return nil, engine.InputErrorf("no quantity is named; there are %s", strings.Join(QuantityNames(), ", "))
	}
	return quantities, nil
}

// cutName takes the first name from a list. It ends at the first comma that is not part of a species.
func cutName(m *mechanism.Mechanism, list string) (name, rest string) {
	list = strings.TrimSpace(list)
	name, rest, more := strings.Cut(list, ",")
	if underscore := strings.IndexByte(name, '_'); more && underscore >= 0 {
		for _, s := range m.Species {
			end := underscore + 1 + len(s.Name)
			if end <= len(name) || end > len(list) || !strings.EqualFold(list[underscore+1:end], s.Name) {
				continue
			}
			if gap, after, _ := strings.Cut(list[end:], ","); strings.TrimSpace(gap) == "" {
				name, rest = list[:end], after
			}
		}
	}
	return strings.TrimSpace(name), rest
}

func appendNamed(quantities []Quantity, m *mechanism.Mechanism, name string) ([]Quantity, error) {
	for _, f := range families {
		switch length := len(f.name); {
		case f.hasMembers() && len(name) > length && strings.EqualFold(name[:length], f.name):
			from, to, err := f.members(m, name[length:])
			for i := from; i < to; i++ {
				quantities = append(quantities, f.member(m, i))
			}
			return quantities, err
		case f.hasMembers():
		case name == f.name || length > 1 && strings.EqualFold(name, f.name): // H is an atom, and t a time
			return append(quantities, f.member(m, 0)), nil
		}
	}
	return nil, unknownQuantity(m, name)
}

// members gives the range of species or reactions that the end of a name stands for.
func (f family) members(m *mechanism.Mechanism, suffix string) (from, to int, err error) {
	if f.kind == engine.RateOfProgress {
		if suffix == "*" {
			return 0, len(m.Reactions), nil
		}
		number, err := strconv.Atoi(suffix)
		if err != nil || number < 1 || number > len(m.Reactions) {
			return 0, 0, engine.InputErrorf("unknown quantity %.60q: the reactions go from rop_1 to rop_%d", f.name+suffix, len(m.Reactions))
		}
		return number - 1, number, nil
	}
	if suffix == "*" {
		return 0, len(m.Species), nil
	}
	k, err := m.SpeciesIndex(suffix)
	if err == nil {
		return k, k + 1, nil
	}
	if slices.ContainsFunc(m.Species, func(s mechanism.Species) bool { return strings.EqualFold(s.Name, suffix) }) {
		return 0, 0, engine.InputErrorf("%s%s: %v", f.name, suffix, err)
	}
	return 0, 0, unknownQuantity(m, f.name+suffix)
}

func (f family) member(m *mechanism.Mechanism, index int) Quantity {
	name := f.name
	switch {
	case f.kind == engine.RateOfProgress:
		name += strconv.Itoa(index + 1)
	case f.hasMembers():
		name += m.Species[index].Name
	}
	shape := engine.Shape{Species: len(m.Species), Reactions: len(m.Reactions)}
	return Quantity{name, f.unit, engine.Quantity{Kind: f.kind, Index: index, Coefficient: 1}, shape}
}

// unknownQuantity names the three quantities that take the fewest edits to reach.
func unknownQuantity(m *mechanism.Mechanism, name string) error {
	typed := []rune(strings.ToUpper(name))
	distance := map[string]int{}
	var names []string
	offer := func(name string, spellings ...string) {
		names, distance[name] = append(names, name), len(typed)+len(name)
		for _, spelling := range append(spellings, name) {
			edits := levenshtein.ComputeDistance(string(typed[:min(len(typed), 100)]), strings.ToUpper(spelling))
			distance[name] = min(distance[name], edits)
		}
	}
	for _, f := range families {
		if f.hasMembers() && f.kind != engine.RateOfProgress {
			for _, s := range m.Species {
				offer(f.name+s.Name, s.Name)
			}
		}
		offer(f.pattern(), strings.Fields(f.words)...)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return engine.InputErrorf("unknown quantity %.60q (nearest: %s); there are %s", name, strings.Join(names[:3], ", "), strings.Join(QuantityNames(), ", "))
}

// Contributions gives a quantity for each reaction, in the mechanism's order: the rate at which it makes
// a species, which is the net stoichiometric coefficient times the rate of progress. They add up to
// the species' wdot. Each is named by the reaction's equation.
func Contributions(m *mechanism.Mechanism, species string) ([]Quantity, error) {
	k, err := m.SpeciesIndex(species)
	if err != nil {
		return nil, engine.InputErrorf("%v", err)
	}
	molecules := func(side []mechanism.Term) (count float64) {
		for _, term := range side {
			if term.Species == k {
				count += term.Value
			}
		}
		return count
	}
	progress := family{unit: rateUnit, kind: engine.RateOfProgress}
	quantities := make([]Quantity, len(m.Reactions))
	for i, r := range m.Reactions {
		q := progress.member(m, i)
		q.Name, q.formula.Coefficient = r.Equation, molecules(r.Products)-molecules(r.Reactants)
		quantities[i] = q
	}
	return quantities, nil
}
