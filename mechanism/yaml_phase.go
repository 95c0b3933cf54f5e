package mechanism

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

func readYAML(b *builder, file source, phaseName string, locate locator) {
	y := &yamlReader{builder: b, files: map[string]node{}, locate: locate}
	y.root = y.parse(file)
	if !y.root.present() || !b.attempt(func() { y.choosePhase(phaseName) }) {
		return
	}
	b.m.Phase = y.phase.get("name").text()
	if y.readSpecies() {
		y.readReactions()
	}
}

func isIdealGas(phase node) bool {
	model := phase.get("thermo").text()
	return model == "ideal-gas" || model == "IdealGas"
}

func (y *yamlReader) choosePhase(name string) {
	list := y.root.need("phases")
	phases := list.list()
	var names, idealGases []string
	for _, phase := range phases {
		own := phase.need("name").text()
		if !y.phase.present() && (name == "" || name == own) {
			y.phase = phase
		}
		names = append(names, quote(own))
		if isIdealGas(phase) {
			idealGases = append(idealGases, quote(own))
		}
	}
	switch {
	case len(phases) == 0:
		list.fail("the file defines no phase")
	case !y.phase.present():
		list.fail("no phase %s; the file has %.500s", quote(name), strings.Join(names, ", "))
	case !isIdealGas(y.phase):
		model, remedy := y.phase.need("thermo"), ""
		if idealGases != nil {
			remedy = "; choose one with --phase: " + strings.Join(idealGases, ", ")
		}
		model.fail("phase %s has the thermo model %s, and only an ideal gas is supported%.500s",
			quote(y.phase.get("name").text()), quote(model.text()), remedy)
	}
}

// selection is a section, and what a phase takes from it.
type selection struct {
	reference string
	choice    node
}

// selections reads a list of {SECTION: CHOICE}. It returns nil for any other value.
func (y *yamlReader) selections(n node) (all []selection) {
	if !n.is(yaml.SequenceNode) || len(n.value.Content) == 0 || n.value.Content[0].Kind != yaml.MappingNode {
		return nil
	}
	for _, item := range n.list() {
		for reference, choice := range item.pairs() {
			all = append(all, selection{reference, choice})
		}
	}
	y.enforce(n.place(), sectionLimit, len(all))
	return all
}
