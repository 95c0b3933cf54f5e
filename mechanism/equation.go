package mechanism

import (
	"errors"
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

// colliderRule says how the equation of a rate form may write a third body.
type colliderRule int

const (
	multiplies   colliderRule = iota // none or + M
	enclosed                         // (+M) or (+X)
	pressureOnly                     // none, or a (+M) that has no effect
)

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
	duplicate           bool // it is marked as one
}

// addReaction looks up the species of an equation, lets complete add the orders and rates,
// and then verifies the reaction and appends it.
func (b *builder) addReaction(eq *equation, complete func(*Reaction)) {
	c := eq.reactants.collider
	if b.declaredName(c) != b.declaredName(eq.products.collider) {
		b.refuse(eq.at, "the two sides of %s have different third bodies", quote(eq.text))
		return
	}
	r := Reaction{Equation: strings.Clone(strings.Join(strings.Fields(eq.text), " ")), Reversible: eq.reversible}
	if !b.attempt(func() { b.lookUp(eq, &r) }) || !b.attempt(func() { complete(&r) }) {
		return
	}
	if err := b.m.validateReaction(r); err != nil {
		b.refuse(eq.at, "%s: %v", quote(r.Equation), err)
		return
	}
	if err := b.m.checkBalance(r); err != nil {
		b.refuse(eq.at, "%s: %v", quote(r.Equation), err)
	}
	rate, _ := magnitude(r.Rate)
	b.checkPlogSums(eq.at, r.Equation, rate)
	b.m.Reactions, b.equations = append(b.m.Reactions, r), append(b.equations, *eq)
}

// lookUp gives a reaction the species of its equation.
func (b *builder) lookUp(eq *equation, r *Reaction) {
	r.Reactants, r.Products = b.stoichiometry(eq, eq.reactants), b.stoichiometry(eq, eq.products)
	if name := eq.reactants.collider.name; name == anySpecies {
		r.Collider = &Collider{Default: 1}
	} else if name != "" {
		k, _ := b.findSpecies(eq.at, name, eq.text)
		r.Collider = &Collider{Efficiencies: []Term{{k, 1}}}
	}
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
func (b *builder) stoichiometry(eq *equation, s side) (terms []Term) {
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

// signedTerms returns the reactants, with negative coefficients, and then the products.
func signedTerms(r Reaction) []Term {
	terms := slices.Concat(r.Reactants, r.Products)
	for i := range r.Reactants {
		terms[i].Value *= -1
	}
	return terms
}

// colliderOrder is what a third body adds to the order of an Arrhenius rate.
func colliderOrder(r *Reaction) float64 {
	if r.Collider != nil {
		return 1
	}
	return 0
}

func sharesSpecies(r *Reaction) bool {
	return slices.ContainsFunc(r.Reactants, func(t Term) bool { return indexOf(r.Products, t.Species) >= 0 })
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
