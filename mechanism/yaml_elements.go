package mechanism

import "math"

// elementSection holds the definitions of elements by their symbols.
type elementSection map[string]node

func indexElements(section node) elementSection {
	definitions := elementSection{}
	for _, element := range section.list() {
		weight := element.need("atomic-weight")
		if weight.present() && weight.number() <= 0 {
			weight.fail("an atomic weight must be positive")
		}
		definitions[elementSymbol(element.need("symbol").text())] = element
	}
	return definitions
}

// weight is 0 for an element that the section lacks.
func (s elementSection) weight(symbol string) float64 {
	return s[elementSymbol(symbol)].get("atomic-weight").number()
}

// addUnlessStandard declares an element whose definition the phase does not ask for. As in
// Cantera, a standard weight goes first then.
func (y *yamlReader) addUnlessStandard(at place, text string, local elementSection) {
	symbol := elementSymbol(text)
	own, standard := local.weight(symbol), atomicWeights[symbol]
	if _, declared := y.elementIndex[symbol]; declared {
		return
	}
	if standard != 0 && own != 0 {
		if math.Abs(own-standard) > 1e-9*standard {
			local[symbol].warn("element %s keeps its standard weight, %g, as the phase's \"elements\" do not list %s",
				symbol, standard, quote(local[symbol].get("symbol").text()))
		}
		own = 0
	}
	y.addElement(at, text, own)
}

// readElements declares the elements that the phase lists. The file's own definitions,
// in local, go before the standard ones.
func (y *yamlReader) readElements(local elementSection) {
	listed := y.phase.get("elements")
	selections := y.selections(listed)
	if selections == nil {
		for _, symbol := range listed.list() {
			// To Cantera, a definition of AR is not one of Ar.
			if text := symbol.text(); text == elementSymbol(text) && text != local[text].get("symbol").text() {
				y.addUnlessStandard(symbol.place(), text, local)
			} else {
				y.addElement(symbol.place(), text, local.weight(text))
			}
		}
	}
	for _, s := range selections {
		var section elementSection
		if s.reference != "default" {
			section = indexElements(y.section(s.choice, s.reference))
		}
		for _, symbol := range s.choice.list() {
			if section != nil && !section[elementSymbol(symbol.text())].present() {
				symbol.fail("element %s is not in %s", quote(symbol.text()), quote(s.reference))
			}
			y.addElement(symbol.place(), symbol.text(), section.weight(symbol.text()))
		}
	}
}
