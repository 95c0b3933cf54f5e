package mechanism

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
)

// unknownAtomWeight is about that of the mean atom in a flame, so that a count of unknown atoms still gives a molecule's size.
const unknownAtomWeight = 8

// assignElements gives the species their atoms, which OpenFOAM neither needs nor checks. They are those of the
// thermo entry, or else of the name, or else those that balance a reaction. Failing all, they are of UnknownElement.
func (f *foamReader) assignElements(listed, thermo *entry) {
	for _, symbol := range listed.names() {
		if atomicWeights[elementSymbol(symbol.text)] > 0 {
			f.addElement(symbol.at, symbol.text, 0)
		}
	}
	compositions := make([][]namedTerm, len(f.m.Species))
	for k, s := range f.m.Species {
		compositions[k] = compositionOf(s, thermo.literal(s.Name))
	}
	const rounds = 10 // since one species may give the next
	for range rounds {
		for _, r := range f.m.Reactions {
			f.m.completeByBalance(compositions, r)
		}
	}
	f.setAtoms(compositions)
	for _, k := range f.m.UnknownSpecies() {
		name := f.m.Species[k].Name
		f.warn(thermo.literal(name).at, `the elements of %s are unknown: it has no "elements" that fit its molWeight`, quote(name))
	}
	for i, r := range f.m.Reactions {
		if err := f.m.checkBalance(r); err != nil && len(unknownTerms(compositions, r)) == 0 {
			f.warn(f.equations[i].at, "%s: %v", quote(r.Equation), err)
		}
	}
}

// unknownTerms returns the terms of a reaction whose species have no composition. A reactant's value is negative.
func unknownTerms(compositions [][]namedTerm, r Reaction) []Term {
	return slices.DeleteFunc(signedTerms(r), func(t Term) bool { return compositions[t.Species] != nil })
}

// completeByBalance finds the composition of the only species in a reaction that lacks one.
func (m *Mechanism) completeByBalance(compositions [][]namedTerm, r Reaction) {
	const rounding = 1e-9
	unknown := unknownTerms(compositions, r)
	if len(unknown) != 1 {
		return
	}
	atoms := map[string]float64{}
	for _, t := range signedTerms(r) {
		for _, c := range compositions[t.Species] {
			atoms[elementSymbol(c.name)] -= t.Value * c.value / unknown[0].Value
		}
	}
	var composition []namedTerm
	for _, symbol := range slices.Sorted(maps.Keys(atoms)) {
		if count := math.Round(atoms[symbol]/rounding) / (1 / rounding); count != 0 {
			composition = append(composition, namedTerm{name: symbol, value: count})
		}
	}
	k := unknown[0].Species
	compositions[k] = ifOfWeight(composition, m.Species[k].Weight)
}

// setAtoms takes a composition for each species, which is nil if it is unknown.
func (f *foamReader) setAtoms(compositions [][]namedTerm) {
	for k, composition := range compositions {
		if composition == nil {
			f.addElement(f.declaredAt[k], UnknownElement, unknownAtomWeight)
		}
		for _, c := range composition {
			f.addElement(c.at, c.name, 0)
		}
	}
	for k, composition := range compositions {
		s := &f.m.Species[k]
		if s.Atoms = make([]float64, len(f.m.Elements)); composition == nil {
			s.Atoms[f.elementIndex[UnknownElement]] = s.Weight / unknownAtomWeight
		}
		for _, c := range composition {
			s.Atoms[f.elementIndex[elementSymbol(c.name)]] += c.value
		}
	}
}

var (
	formulaPart = regexp.MustCompile(`(?i)(AR|HE|CL|[CHONSF])(\d*)`)
	// formulaInName allows for the marks of an isomer or a state, as in iC8H18, NC7H16 and CH2(S).
	formulaInName = []*regexp.Regexp{
		regexp.MustCompile(`^((?:` + formulaPart.String() + `)+)(?:$|\W)`),
		regexp.MustCompile(`^\pL-?((?:` + formulaPart.String() + `)+)(?:$|\W)`),
	}
)

// compositionOf returns the atoms that a species' entry lists or, without any, those that its name spells.
// They must add up to its weight.
func compositionOf(s Species, e *entry) (composition []namedTerm) {
	for _, element := range e.get("elements").items() {
		if count := element.number(); count != 0 {
			composition = append(composition, namedTerm{element.key, count, element.at})
		}
	}
	if composition != nil {
		return ifOfWeight(composition, s.Weight)
	}
	for _, form := range formulaInName {
		if match := form.FindStringSubmatch(s.Name); match != nil && composition == nil {
			for _, part := range formulaPart.FindAllStringSubmatch(match[1], -1) {
				count, _ := decimal(cmp.Or(part[2], "1"))
				composition = append(composition, namedTerm{part[1], count, e.at})
			}
			composition = ifOfWeight(composition, s.Weight)
		}
	}
	return composition
}

// ifOfWeight returns a composition if it is of real elements and has a weight, and otherwise nil.
func ifOfWeight(composition []namedTerm, weight float64) []namedTerm {
	const tolerance = 0.01 // H2 is often given as 2
	sum := 0.0
	for _, c := range composition {
		symbol := elementSymbol(c.name)
		if atomicWeights[symbol] == 0 || c.value < 0 && symbol != "E" {
			return nil
		}
		sum += c.value * atomicWeights[symbol]
	}
	if !(math.Abs(sum-weight) <= tolerance*weight) {
		return nil
	}
	return composition
}
