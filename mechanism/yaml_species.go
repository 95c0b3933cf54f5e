package mechanism

import (
	"cmp"
	"math"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/exp4/exp4/internal/units"
)

// yamlSpecies is a species that the phase takes. Its definition is absent if there is none.
type yamlSpecies struct {
	name        string
	at          place
	definition  node
	composition []namedTerm
}

// readSpecies declares and defines the phase's elements and species. It returns false
// if their very names are in doubt, which would make every reaction look wrong.
func (y *yamlReader) readSpecies() bool {
	local := indexElements(y.root.get("elements"))
	y.readElements(local)
	listed, ok := y.listSpecies()
	if !ok {
		return false
	}
	open := !y.phase.get("elements").present()
	skip := y.phase.get("skip-undeclared-elements").flag()
	var declared []yamlSpecies
	for _, s := range listed {
		s.composition = readComposition(s.definition.need("composition"))
		if skip && !open && slices.ContainsFunc(s.composition, y.isUndeclaredElement) || !y.declareSpecies(s.at, s.name) {
			continue
		}
		for _, c := range s.composition {
			if open {
				y.addUnlessStandard(c.at, c.name, local)
			}
		}
		declared = append(declared, s)
	}
	for k, s := range declared {
		var fits []ThermoFit
		if s.definition.present() && y.attempt(func() { fits = readThermo(s.name, s.definition) }) {
			y.defineSpecies(s.definition.place(), k, s.composition, fits)
		}
	}
	if len(declared) == 0 {
		y.phase.fail("the phase has no species")
	}
	return len(declared) > 0
}

func (y *yamlReader) isUndeclaredElement(c namedTerm) bool {
	_, declared := y.elementIndex[elementSymbol(c.name)]
	return !declared
}

func readComposition(n node) []namedTerm {
	composition, seen := n.namedNumbers(), map[string]bool{}
	for _, c := range composition {
		if seen[elementSymbol(c.name)] {
			n.fail("element %s is in the composition twice", quote(c.name))
		}
		seen[elementSymbol(c.name)] = true
	}
	return slices.DeleteFunc(composition, func(c namedTerm) bool { return c.value == 0 })
}

func (y *yamlReader) listSpecies() (listed []yamlSpecies, ok bool) {
	choice := y.phase.get("species")
	selections := y.selections(choice)
	if selections == nil {
		selections = []selection{{"species", choice}}
	}
	indexed := map[*yaml.Node]speciesDefinitions{}
	for _, s := range selections {
		section := y.section(cmp.Or(s.choice, y.phase), s.reference)
		if !section.present() {
			return nil, false
		}
		if _, done := indexed[section.value]; !done {
			indexed[section.value] = y.indexSpecies(section)
		}
		listed = append(listed, indexed[section.value].choose(s)...)
		y.enforce(y.phase.place(), speciesLimit, len(listed))
	}
	return listed, true
}

// speciesDefinitions is a section of species, with the first definition of each name.
type speciesDefinitions struct {
	all   []yamlSpecies
	index nameIndex
}

func (y *yamlReader) indexSpecies(section node) speciesDefinitions {
	d := speciesDefinitions{index: newNameIndex()}
	for _, definition := range section.list() {
		name, at := definition.need("name"), definition.place()
		if i, again := d.index.exact[name.text()]; again {
			y.warn(at, "species %s is defined again; the first, at %s, counts", quote(name.text()), d.all[i].at.from(at))
		} else if name.present() {
			d.index.add(name.text(), len(d.all))
			d.all = append(d.all, yamlSpecies{name: name.text(), at: at, definition: definition})
		}
	}
	return d
}

func (d speciesDefinitions) choose(s selection) (chosen []yamlSpecies) {
	if !s.choice.present() || s.choice.is(yaml.ScalarNode) && s.choice.text() == "all" {
		return d.all
	}
	for _, name := range s.choice.list() {
		species := yamlSpecies{name: name.text(), at: name.place()}
		if i, defined := d.index.find(species.name); defined {
			species.name, species.definition = d.all[i].name, d.all[i].definition
		} else {
			name.fail("species %s has no thermo data: it is not in the section %s", quote(species.name), quote(s.reference))
		}
		chosen = append(chosen, species)
	}
	return chosen
}

// readThermo returns a species' fits, moved to ReferencePressure.
func readThermo(name string, definition node) (fits []ThermoFit) {
	definition.key = "species " + quote(name)
	n := definition.need("thermo")
	n.key = "the thermo entry of " + quote(name)
	switch model := n.need("model"); model.text() {
	case "NASA7":
		fits = readPolynomials(n, 7, nasa7Fit)
	case "NASA9":
		fits = readPolynomials(n, 9, nasa9Fit)
		giveBoundariesToUpperFits(fits)
	case "Shomate":
		fits = readPolynomials(n, 7, shomateFit)
	case "constant-cp":
		fits = []ThermoFit{constantCpFit(
			n.get("T-min").quantity(units.Temperature), n.get("T-max").quantityOr(units.Temperature, math.MaxFloat64),
			n.get("T0").quantityOr(units.Temperature, 298.15), n.get("h0").quantity(units.MolarEnergy),
			n.get("s0").quantity(units.MolarEntropy), n.get("cp0").quantity(units.MolarEntropy))}
	default:
		model.fail("the thermo model %s of %s is not supported", quote(model.text()), quote(name))
	}
	pressure := n.get("reference-pressure").quantityOr(units.Pressure, ReferencePressure)
	for i := range fits {
		fits[i].A[8] += math.Log(pressure / ReferencePressure)
	}
	return fits
}

func readPolynomials(n node, size int, newFit func(tMin, tMax float64, a []float64) ThermoFit) (fits []ThermoFit) {
	bounds, rows := n.need("temperature-ranges").quantities(units.Temperature), n.need("data").list()
	if len(bounds) != len(rows)+1 {
		n.fail("%s has %d temperatures for %d rows of data", n.key, len(bounds), len(rows))
		return nil
	}
	for i, row := range rows {
		a := row.quantities(units.Plain)
		if len(a) != size {
			row.fail("%s has a row of %d coefficients, not %d", n.key, len(a), size)
			return nil
		}
		fits = append(fits, newFit(bounds[i], bounds[i+1], a))
	}
	return fits
}
