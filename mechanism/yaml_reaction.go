package mechanism

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v4"

	"github.com/exp4/exp4/internal/units"
)

// reactionSections returns the sections that the phase takes its reactions from. An
// absent choice means all of a section.
func (y *yamlReader) reactionSections() (all []selection) {
	choice, kinetics := y.phase.get("reactions"), y.phase.get("kinetics")
	switch model := strings.ToLower(kinetics.text()); {
	case model == "gas" || model == "bulk" || model == "gaskinetics":
	case kinetics.present() && model != "none":
		kinetics.fail("the kinetics model %s is not supported", quote(model))
		return nil
	case choice.present() && (!choice.is(yaml.ScalarNode) || choice.text() != "none"):
		choice.fail("the phase has reactions but lacks \"kinetics: gas\"")
		return nil
	default:
		if !kinetics.present() && !choice.present() && y.root.get("reactions").present() {
			y.warn(y.phase.place(), "the phase has no reactions, as it lacks \"kinetics: gas\"")
		}
		return nil
	}
	if !choice.is(yaml.SequenceNode) {
		return []selection{{"reactions", choice}}
	}
	if all = y.selections(choice); all != nil {
		return all
	}
	for _, reference := range choice.list() {
		all = append(all, selection{reference: reference.text()})
	}
	y.enforce(choice.place(), sectionLimit, len(all))
	return all
}

func (y *yamlReader) readReactions() {
	var pending []yamlReaction
	skipColliders := y.phase.get("skip-undeclared-third-bodies").flag()
	for _, s := range y.reactionSections() {
		rule := s.choice.text()
		if s.choice.present() && rule != "all" && rule != "declared-species" {
			if rule != "none" {
				s.choice.fail("reactions are chosen by all, declared-species or none, not %s", quote(rule))
			}
			continue
		}
		for _, n := range y.section(cmp.Or(s.choice, y.phase), s.reference).list() {
			pending = append(pending, yamlReaction{y.builder, n, rule == "declared-species", skipColliders})
		}
		y.enforce(y.phase.place(), reactionLimit, len(pending))
	}
	for _, reaction := range pending {
		reaction.read()
	}
	if y.phase.get("explicit-third-body-duplicates").text() == "modify-efficiency" {
		y.excludeNamedColliders()
	}
	y.applyMultipliers()
}

// yamlReaction is a reaction's entry, with the phase's rules for undeclared species.
type yamlReaction struct {
	*builder
	entry                      node
	skipSpecies, skipColliders bool
}

func (y yamlReaction) read() {
	text := y.entry.need("equation")
	if !text.expect(yaml.ScalarNode) {
		return
	}
	y.enforce(text.place(), equationLength, len(text.text()))
	eq, err := parseYAMLEquation(text.place(), text.text())
	if err != nil {
		text.fail("%s: %v", quote(text.text()), err)
		return
	}
	y.entry.key = quote(eq.text)
	if y.isSkipped(eq) {
		return
	}
	y.addReaction(&eq, func(r *Reaction) {
		y.checkSpelling()
		eq.duplicate = y.flag("duplicate")
		y.readOrders(r, eq)
		y.readRate(r, eq)
	})
}

func (y yamlReaction) flag(key string) bool { return y.entry.get(key).flag() }

func (y yamlReaction) isUndeclared(t namedTerm) bool { return !y.isSpecies(t.name) }

func (y yamlReaction) isSkipped(eq equation) bool {
	if !y.skipSpecies && !y.skipColliders {
		return false
	}
	if collider := cmp.Or(eq.reactants.collider.name, eq.spectator(), anySpecies); collider != anySpecies && !y.isSpecies(collider) {
		return true
	}
	all := slices.Concat(eq.reactants.terms, eq.products.terms, y.entry.get("orders").namedNumbers())
	return y.skipSpecies && slices.ContainsFunc(all, y.isUndeclared)
}

// optionalKeys change a rate, and nothing else would show that one is misspelt.
var optionalKeys = append([]string{"type", "units", "orders", "efficiencies", "default-efficiency"}, broadeningKeys...)

// checkSpelling refuses near misses only, since the format lets users add keys of their own.
func (y yamlReaction) checkSpelling() {
	for key, value := range y.entry.pairs() {
		for _, known := range optionalKeys {
			slack := len(known) / 4
			if key == known || len(key) > len(known)+slack || len(key) < len(known)-slack {
				continue
			}
			if levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(known)) <= slack {
				value.fail("the key %s is not understood; is it %q?", quote(key), known)
			}
		}
	}
}

func (y yamlReaction) readOrders(r *Reaction, eq equation) {
	n := y.entry.get("orders")
	r.Orders = y.speciesValues(n.namedNumbers(), "order", r.Equation)
	if r.Reversible && len(r.Orders) > 0 {
		n.fail("%s is reversible, so it cannot have orders", y.entry.key)
	}
	for i, order := range r.Orders {
		name := y.m.Species[order.Species].Name
		if order.Value < 0 && !y.flag("negative-orders") {
			n.fail("the order of %s is negative, which needs \"negative-orders: true\"", quote(name))
		}
		if indexOf(r.Reactants, order.Species) < 0 && !y.flag("nonreactant-orders") {
			n.fail("%s is not a reactant, so its order needs \"nonreactant-orders: true\"", quote(name))
		}
		if name == eq.spectator() && y.entry.get("type").text() != "elementary" {
			r.Orders[i].Value++ // Cantera multiplies by the third body as well
		}
	}
}

// readEfficiencies completes the collider. For a spectator, which has none, it returns
// the efficiency as a factor of the rate.
func (y yamlReaction) readEfficiencies(r *Reaction, eq equation) (factor float64) {
	n, fallback := y.entry.get("efficiencies"), y.entry.get("default-efficiency")
	list, name := n.namedNumbers(), eq.reactants.collider.name
	if name == anySpecies {
		if y.skipColliders {
			list = slices.DeleteFunc(list, y.isUndeclared)
		}
		r.Collider = &Collider{fallback.quantityOr(units.Plain, 1), y.speciesValues(list, "efficiency", r.Equation)}
		return 1
	}
	// Every species but the third body has the efficiency 0 already.
	list = slices.DeleteFunc(list, func(t namedTerm) bool { return t.value == 0 && len(list) > 1 && t.name != cmp.Or(name, eq.spectator()) })
	switch {
	case len(list) == 0 && fallback.number() == 0:
	case len(list) != 1 || fallback.number() != 0:
		cmp.Or(n, fallback).fail("these efficiencies need M in the equation %s", y.entry.key)
	case y.declaredName(thirdBody{name: name}) == y.declaredName(thirdBody{name: list[0].name}):
		r.Collider.Efficiencies[0].Value = list[0].value
	case name == "" && min(eq.reactants.coefficient(list[0].name), eq.products.coefficient(list[0].name)) >= 1:
		return list[0].value
	default:
		n.fail("%s is not the third body of %s", quote(list[0].name), y.entry.key)
	}
	return 1
}

// excludeNamedColliders takes a species out of the M of a reaction that is also written
// with that species as its third body.
func (y *yamlReader) excludeNamedColliders() {
	groups := y.reactionsByDirection()
	for i, r := range y.m.Reactions {
		eq := y.equations[i]
		spectator, collider := eq.spectator(), eq.reactants.collider
		k, named := y.speciesIndex.find(cmp.Or(spectator, collider.name))
		if !named || collider.name == anySpecies {
			continue
		}
		if spectator != "" {
			r.Reactants, r.Products = withoutOne(r.Reactants, k), withoutOne(r.Products, k)
		}
		for _, d := range directions(r, thirdBody{anySpecies, collider.enclosed}) {
			for _, j := range groups[d] {
				if m := y.m.Reactions[j].Collider; m != nil && (!eq.duplicate || !y.equations[j].duplicate) {
					m.Efficiencies = append(slices.DeleteFunc(m.Efficiencies, func(t Term) bool { return t.Species == k }), Term{k, 0})
				}
			}
		}
	}
}

// withoutOne returns a side with one molecule fewer of a species.
func withoutOne(terms []Term, species int) (rest []Term) {
	for _, t := range terms {
		if t.Species == species {
			t.Value--
		}
		if t.Value > 0 {
			rest = append(rest, t)
		}
	}
	return rest
}
