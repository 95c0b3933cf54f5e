package mechanism

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
)

// anySpecies is the name of the generic third body.
const anySpecies = "M"

// thirdBody is a collider as an equation writes it: none, +M, (+M) or (+X).
type thirdBody struct {
	name     string
	enclosed bool
}

// side is one half of an equation, with its species still by name.
type side struct {
	terms    []namedTerm
	collider thirdBody
}

func (s *side) setCollider(c thirdBody) error {
	if s.collider.name != "" {
		return errors.New("a side has more than one third body")
	}
	s.collider = c
	return nil
}

// equation is a reaction's stoichiometry as a file writes it.
type equation struct {
	text                string
	at                  place
	reactants, products side
	reversible          bool
}

// asWritten is what the search for duplicates needs to know beyond the Reaction.
type asWritten struct {
	at        place
	collider  thirdBody
	duplicate bool
	spectator string // see equation.spectator
	// negativePlog means something only as a part of a duplicate's rate.
	negativePlog bool
}

// newReaction looks up the species of an equation.
func (b *builder) newReaction(eq equation) (r Reaction, ok bool) {
	r = Reaction{Equation: strings.Clone(strings.Join(strings.Fields(eq.text), " ")), Reversible: eq.reversible}
	c := eq.reactants.collider
	if b.declaredName(c) != b.declaredName(eq.products.collider) {
		return r, b.refuse(eq.at, "the two sides of %s have different third bodies", quote(eq.text))
	}
	return r, b.attempt(func() {
		r.Reactants = b.stoichiometry(eq, eq.reactants)
		r.Products = b.stoichiometry(eq, eq.products)
		if c.name == anySpecies {
			r.Collider = &Collider{Default: 1}
		} else if c.name != "" {
			k, _ := b.findSpecies(eq.at, c.name, eq.text)
			r.Collider = &Collider{Efficiencies: []Term{{k, 1}}}
		}
	})
}

// declaredName spells a named third body as its species is declared.
func (b *builder) declaredName(c thirdBody) thirdBody {
	if k, named := b.speciesIndex.find(c.name); named && c.name != anySpecies {
		c.name = b.m.Species[k].Name
	}
	return c
}

func (b *builder) findSpecies(at place, name, equation string) (int, bool) {
	k, ok := b.speciesIndex.find(name)
	if !ok {
		b.refuse(at, "undeclared species %s in %s", quote(name), quote(equation))
	}
	return k, ok
}

// stoichiometry adds up the coefficients of each species on a side.
func (b *builder) stoichiometry(eq equation, s side) (terms []Term) {
	for _, t := range s.terms {
		k, ok := b.findSpecies(eq.at, t.name, eq.text)
		if i := indexOf(terms, k); ok && i >= 0 {
			terms[i].Value += t.value
		} else if ok && t.value != 0 {
			terms = append(terms, Term{k, t.value})
		}
	}
	return terms
}

// speciesValues looks up a list of orders or efficiencies. As in Cantera, the last
// value of a species counts.
func (b *builder) speciesValues(list []namedTerm, what, equation string) (terms []Term) {
	position := make(map[int]int, len(list))
	for _, t := range list {
		k, ok := b.findSpecies(t.at, t.name, equation)
		if i, again := position[k]; ok && again {
			b.warn(t.at, "%s has a second %s in %s; the last counts", quote(t.name), what, quote(equation))
			terms[i].Value = t.value
		} else if ok {
			position[k] = len(terms)
			terms = append(terms, Term{k, t.value})
		}
	}
	return terms
}

func indexOf(terms []Term, species int) int {
	return slices.IndexFunc(terms, func(t Term) bool { return t.Species == species })
}

// totalOrder is the sum of the powers of concentration in one direction, which sets
// the unit of A.
func totalOrder(stoichiometry, orders []Term) (sum float64) {
	for _, t := range orders {
		sum += t.Value
	}
	for _, t := range stoichiometry {
		if indexOf(orders, t.Species) < 0 {
			sum += t.Value
		}
	}
	return sum
}

// falloffOrders returns the total orders of the two limits of a Falloff.
func falloffOrders(order float64, activated bool) (low, high float64) {
	if activated {
		return order, order - 1
	}
	return order + 1, order
}

// newTroe drops, as Cantera does, a term whose T3 or T1 is too small to invert.
func newTroe(a, t3, t1, t2 float64) Troe {
	invertible := func(t float64) float64 {
		if math.Abs(t) < 1e-300 {
			return 0
		}
		return t
	}
	return Troe{a, invertible(t3), invertible(t1), t2}
}

// newPlog sorts single rates by pressure and joins those at the same one.
func newPlog(entries []PlogLevel) (levels Plog) {
	slices.SortStableFunc(entries, func(a, b PlogLevel) int { return cmp.Compare(a.Pressure, b.Pressure) })
	for _, e := range entries {
		// Pressures in different units may agree only to rounding.
		if last := len(levels) - 1; last >= 0 && e.Pressure-levels[last].Pressure <= 1e-14*math.Abs(e.Pressure) {
			levels[last].Rates = append(levels[last].Rates, e.Rates...)
		} else {
			levels = append(levels, e)
		}
	}
	return levels
}

// addReaction verifies a finished reaction and appends it.
func (b *builder) addReaction(r Reaction, w asWritten) {
	if err := b.m.validateReaction(r); err != nil {
		b.refuse(w.at, "%s: %v", quote(r.Equation), err)
		return
	}
	if err := b.m.checkBalance(r); err != nil {
		b.refuse(w.at, "%s: %v", quote(r.Equation), err)
	}
	rate := r.Rate
	if plog, ok := rate.(Plog); ok {
		var sign float64
		rate, sign = plog.Magnitude()
		w.negativePlog = sign < 0
	}
	b.checkPlogSums(w.at, r.Equation, rate)
	b.m.Reactions = append(b.m.Reactions, r)
	b.written = append(b.written, w)
}
