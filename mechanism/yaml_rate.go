package mechanism

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/exp4/exp4/internal/units"
)

// rateForm is a "type" of reaction.
type rateForm struct {
	read      func(y yamlReaction, n node, order float64) Rate
	colliders colliderRule
	keys      []string // that hold its parameters
}

var (
	// rateForms has each form under the names of its type.
	rateForms = map[string]rateForm{}
	// rateKeys hold the parameters of any form.
	rateKeys []string

	broadenings    = map[string]func(node) Broadening{"Troe": readTroe, "SRI": readSRI, "Tsang": readTsang}
	broadeningKeys = slices.Sorted(maps.Keys(broadenings))
)

// The forms cannot be a variable's initial value, since linear-Burke reads its colliders through them.
func init() {
	add := func(form rateForm, types ...string) {
		for _, name := range types {
			rateForms[name] = form
		}
		rateKeys = append(rateKeys, form.keys...)
	}
	limits := []string{"low-P-rate-constant", "high-P-rate-constant"}
	add(rateForm{yamlReaction.elementary, multiplies, []string{"rate-constant"}}, "", "elementary", "Arrhenius", "three-body", "three-body-Arrhenius")
	add(rateForm{yamlReaction.plog, pressureOnly, []string{"rate-constants"}}, "pressure-dependent-Arrhenius")
	add(rateForm{yamlReaction.chebyshev, pressureOnly, []string{"data"}}, "Chebyshev")
	add(rateForm{yamlReaction.linearBurke, pressureOnly, []string{"colliders"}}, "linear-Burke")
	add(rateForm{yamlReaction.falloff, enclosed, slices.Concat(limits, broadeningKeys)}, "falloff", "chemically-activated")
	// A type that names a broadening function rules out the others.
	add(rateForm{yamlReaction.falloff, enclosed, limits}, "Lindemann")
	for _, key := range broadeningKeys {
		add(rateForm{yamlReaction.falloff, enclosed, append([]string{key}, limits...)}, key)
	}
	slices.Sort(rateKeys)
	rateKeys = slices.Compact(rateKeys)
}

func (y yamlReaction) readRate(r *Reaction, eq equation) {
	kind, collider := y.entry.get("type"), eq.reactants.collider
	form, known := rateForms[kind.text()]
	switch {
	case !known:
		kind.fail("the reaction type %s of %s is not supported", quote(kind.text()), y.entry.key)
	case y.entry.get("sticking-coefficient").present():
		y.entry.fail("surface chemistry (sticking-coefficient) is not supported")
	case form.colliders == enclosed && !collider.enclosed:
		y.entry.fail("%s needs (+M) or (+species) to be a falloff reaction", y.entry.key)
	case form.colliders == multiplies && collider.enclosed:
		y.entry.fail("%s has a third body in brackets, which needs \"type: falloff\"", y.entry.key)
	case form.colliders == pressureOnly && collider.name != "" && collider.name != anySpecies:
		y.entry.fail("%s cannot have a named third body with the type %s", y.entry.key, kind.text())
	case form.colliders == pressureOnly && collider.name != "" && !collider.enclosed:
		y.entry.fail("%s cannot have + M with the type %s, whose rate holds the effect of pressure", y.entry.key, kind.text())
	case strings.HasPrefix(kind.text(), "three-body") && collider.name == "" && !sharesSpecies(r):
		kind.fail("%s has no third body", y.entry.key)
	default:
		y.completeRate(r, eq, form)
	}
}

func (y yamlReaction) completeRate(r *Reaction, eq equation, form rateForm) {
	order, factor := totalOrder(r.Reactants, r.Orders), y.readEfficiencies(r, eq)
	if form.colliders == multiplies {
		order += colliderOrder(r)
	}
	r.Rate = y.readForm(form, y.entry, order)
	if k, ok := r.Rate.(Arrhenius); ok {
		k.A *= factor
		r.Rate = k
	}
	if form.colliders == pressureOnly {
		if factor != 1 || r.Collider != nil && (r.Collider.Default != 1 || len(r.Collider.Efficiencies) > 0) {
			y.entry.fail("%s cannot have efficiencies with its type of rate", y.entry.key)
		}
		r.Collider = nil
	}
}

// readForm lets the type decide, as Cantera does, which of the keys give the rate.
func (y yamlReaction) readForm(form rateForm, n node, order float64) Rate {
	for _, key := range rateKeys {
		if value := n.get(key); value.present() && !slices.Contains(form.keys, key) {
			value.warn("%s is ignored in %s, whose type is %s", key, y.entry.key, cmp.Or(n.get("type").text(), "elementary"))
		}
	}
	return form.read(y, n, order)
}

// readArrhenius reads {A, b, Ea} or [A, b, Ea], where A is of the given kind.
func readArrhenius(n node, kind units.Kind, otherKeys ...string) Arrhenius {
	if n.is(yaml.SequenceNode) {
		p := n.list()
		if len(p) != 3 {
			n.fail("%s must hold A, b and Ea", n.key)
			return Arrhenius{}
		}
		return Arrhenius{p[0].quantity(kind), p[1].number(), p[2].activationTemperature()}
	}
	n.allow(append(otherKeys, "A", "b", "Ea")...)
	return Arrhenius{n.need("A").quantity(kind), n.need("b").number(), n.get("Ea").activationTemperature()}
}

// rateConstant reads an Arrhenius rate whose A may be negative only if the entry says so.
func rateConstant(entry node, key string, order float64) Arrhenius {
	n := entry.need(key)
	k := readArrhenius(n, units.RateCoefficient(order))
	if k.A < 0 && !entry.get("negative-A").flag() {
		n.fail("A is negative in %s, which needs \"negative-A: true\"", entry.key)
	}
	return k
}

func (yamlReaction) elementary(n node, order float64) Rate {
	return rateConstant(n, "rate-constant", order)
}

func (yamlReaction) falloff(n node, order float64) Rate {
	kind := n.get("type").text()
	f := Falloff{Activated: kind == "chemically-activated"}
	low, high := falloffOrders(order, f.Activated)
	f.Low, f.High = rateConstant(n, "low-P-rate-constant", low), rateConstant(n, "high-P-rate-constant", high)
	for _, key := range broadeningKeys {
		if key == kind {
			n.need(key)
		}
		if p := n.get(key); p.present() && slices.Contains(rateForms[kind].keys, key) {
			if f.Broadening != nil {
				n.fail("%s has more than one of %s", n.key, strings.Join(broadeningKeys, ", "))
			}
			f.Broadening = broadenings[key](p)
		}
	}
	return f
}

func readTroe(p node) Broadening {
	p.allow("A", "T3", "T1", "T2")
	return newTroe(p.need("A").number(), kelvin(p.need("T3")), kelvin(p.need("T1")), kelvin(p.get("T2")))
}

func readSRI(p node) Broadening {
	p.allow("A", "B", "C", "D", "E")
	return SRI{p.need("A").number(), kelvin(p.need("B")), kelvin(p.need("C")), p.get("D").quantityOr(units.Plain, 1), p.get("E").number()}
}

func readTsang(p node) Broadening {
	p.allow("A", "B")
	return Tsang{p.need("A").number(), p.get("B").number()}
}

func kelvin(n node) float64 { return n.quantity(units.Temperature) }

func (yamlReaction) plog(n node, order float64) Rate {
	var entries []PlogLevel
	for _, item := range n.need("rate-constants").list() {
		k := readArrhenius(item, units.RateCoefficient(order), "P")
		entries = append(entries, PlogLevel{item.need("P").quantity(units.Pressure), []Arrhenius{k}})
	}
	n.report.enforce(n.place(), parameterLimit, len(entries))
	return newPlog(entries)
}

func (yamlReaction) chebyshev(n node, order float64) Rate {
	t := n.need("temperature-range").quantities(units.Temperature)
	p := n.need("pressure-range").quantities(units.Pressure)
	var rows [][]float64
	for _, row := range n.need("data").list() {
		rows = append(rows, row.quantities(units.Plain))
	}
	if len(t) != 2 || len(p) != 2 || len(rows) == 0 || len(rows[0]) == 0 {
		n.fail("%s needs two temperatures, two pressures and a matrix of data", n.key)
		return nil
	}
	n.report.enforce(n.place(), parameterLimit, len(rows)*len(rows[0]))
	rows[0][0] += math.Log10(n.units.Factor(units.RateCoefficient(order)))
	return Chebyshev{t[0], t[1], p[0], p[1], rows}
}
