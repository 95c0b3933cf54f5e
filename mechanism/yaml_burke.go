package mechanism

import (
	"cmp"
	"slices"

	"github.com/exp4/exp4/internal/units"
)

func (y yamlReaction) linearBurke(n node, order float64) Rate {
	var rate LinearBurke
	colliders := n.need("colliders").list()
	if len(colliders) == 0 || colliders[0].need("name").text() != anySpecies {
		n.fail("the first collider of %s must be M", n.key)
		return nil
	}
	efficiencyOf := efficiencyReader(colliders[0])
	rate.Reference = y.colliderRate(colliders[0], order)
	for _, c := range colliders[1:] {
		name := c.need("name").text()
		if y.skipColliders && !y.isSpecies(name) {
			continue
		}
		k, _ := y.findSpecies(c.place(), name, n.get("equation").text())
		rate.Colliders = append(rate.Colliders, BurkeCollider{k, efficiencyOf(c), y.colliderRate(c, order)})
	}
	return rate
}

// efficiencyReader follows the reference collider M. If that has eig0, the least negative
// eigenvalue of the master equation, an efficiency is the ratio of a collider's eig0 to M's.
func efficiencyReader(reference node) func(collider node) Arrhenius {
	relative := func(c node) node { return cmp.Or(c.get("efficiency"), c.get("eps")) } // eps is its earlier name
	if e := relative(reference); e.present() && readArrhenius(e, units.Plain) != (Arrhenius{A: 1}) {
		e.fail("the efficiency of M is 1 by definition")
	}
	var base Arrhenius
	eigenvalue := reference.get("eig0")
	if eigenvalue.present() {
		if base = readArrhenius(eigenvalue, units.Plain); base.A == 0 {
			eigenvalue.fail("the eig0 of M must have an A other than zero")
		}
	}
	return func(c node) Arrhenius {
		own := c.get("eig0")
		switch {
		case !own.present() && !relative(c).present():
			c.fail("a collider lacks \"efficiency\" or \"eig0\"")
		case !own.present():
			return readArrhenius(relative(c), units.Plain)
		case relative(c).present():
			own.fail("a collider cannot have both eig0 and an efficiency")
		case !eigenvalue.present():
			own.fail("eig0 gives an efficiency only beside the eig0 of M")
		}
		k := readArrhenius(own, units.Plain)
		return Arrhenius{k.A / base.A, k.B - base.B, k.Ta - base.Ta}
	}
}

// colliderRate reads the rate of a linear-Burke collider, or nil if it has none.
func (y yamlReaction) colliderRate(n node, order float64) Rate {
	kind := n.get("type")
	if !kind.present() {
		if slices.ContainsFunc(rateKeys, func(key string) bool { return n.get(key).present() }) {
			n.fail("a collider with a rate of its own needs a \"type\"")
		}
		return nil
	}
	form, known := rateForms[kind.text()]
	if !known || form.colliders == multiplies || kind.text() == "linear-Burke" || kind.text() == "chemically-activated" {
		kind.fail("a linear-Burke collider cannot have the type %s", quote(kind.text()))
		return nil
	}
	return y.readForm(form, n, order)
}
