package mechanism

import (
	"math"
	"reflect"
	"regexp"
	"strings"
)

// reactionType is how a reaction goes back, and its form of rate.
var reactionType = regexp.MustCompile(`^(irreversible|reversible|nonEquilibriumReversible)(\w+)Reaction$`)

func (f *foamReader) readReactions(reactions *entry) {
	for i, e := range reactions.items() {
		f.enforce(e.at, reactionLimit, i+1)
	}
	for _, e := range reactions.items() {
		if e.merged {
			f.warn(e.at, "the name %s is given to a later reaction too; they are one reaction, and the later keys count", quote(e.key))
		}
		f.readReaction(e)
	}
}

func (f *foamReader) readReaction(e *entry) {
	kind, written := e.need("type"), e.need("reaction")
	name, text := kind.text(), written.text()
	if name == "" || text == "" {
		return
	}
	parts := reactionType.FindStringSubmatch(name)
	if parts == nil {
		kind.fail("unknown type %s: it must be irreversible, reversible or nonEquilibriumReversible, a rate, and Reaction", quote(name))
		return
	}
	readRate, explicitReverse := foamRates[parts[2]], parts[1] == "nonEquilibriumReversible"
	switch {
	case strings.HasSuffix(parts[2], "ChemicallyActivated"):
		kind.fail("the type %s is not supported: OpenFOAM reads one set of A, beta and Ta as both of its limits", quote(name))
		return
	case readRate == nil || explicitReverse && strings.HasSuffix(parts[2], "FallOff"):
		kind.fail("the type %s is not supported", quote(name))
		return
	}
	eq, orders, err := parseFoamEquation(written.at, text)
	if err != nil {
		written.fail("%s: %v", quote(text), err)
		return
	}
	eq.reversible = parts[1] != "irreversible"
	f.addReaction(&eq, func(r *Reaction) {
		if explicitReverse {
			f.readBothRates(e, r, readRate)
		} else {
			readRate(f, e, r)
		}
		if r.Orders = f.ownOrders(&eq, orders[0], r.Reactants); r.Reversible {
			r.ReverseOrders = f.ownOrders(&eq, orders[1], r.Products)
		}
		f.checkMass(eq.at, r)
	})
}

// readBothRates reads a reaction with a reverse rate of its own.
func (f *foamReader) readBothRates(e *entry, r *Reaction, readRate foamRate) {
	back := Reaction{Equation: r.Equation}
	if !f.attempt(func() {
		readRate(f, e.need("forward"), r)
		readRate(f, e.need("reverse"), &back)
	}) {
		return
	}
	if rate := back.Rate.(Arrhenius); rate.A == 0 {
		r.Reversible = false
	} else if r.ReverseRate = &rate; !reflect.DeepEqual(r.Collider, back.Collider) {
		e.fail("%s has other efficiencies in reverse, which is not supported; write it as two irreversible reactions", quote(r.Equation))
	}
}

// checkMass compares the masses of the two sides, which OpenFOAM does not. Weights
// are often rounded there, so a small difference is only warned about.
func (f *foamReader) checkMass(at place, r *Reaction) {
	const rounded, wrong = 1e-4, 1e-3
	var masses [2]float64
	for i, terms := range [2][]Term{r.Reactants, r.Products} {
		for _, t := range terms {
			s := f.m.Species[t.Species]
			if s.Thermo == nil {
				return // the species has been refused already
			}
			masses[i] += t.Value * s.Weight
		}
	}
	const message = "%s: the mass is out of balance, with %.6g kg/kmol on the left and %.6g on the right"
	if difference := math.Abs(masses[0]-masses[1]) / (masses[0] + masses[1]); !(difference <= wrong) {
		f.refuse(at, message, quote(r.Equation), masses[0], masses[1])
	} else if difference > rounded {
		f.warn(at, message, quote(r.Equation), masses[0], masses[1])
	}
}
