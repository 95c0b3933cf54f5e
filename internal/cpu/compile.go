package cpu

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/mechanism"
)

// compiler fills a program.
type compiler struct {
	*program
	known             map[exponent]int
	knownColliders    map[string]int
	blends, colliders [][]lanes.Term
}

func newProgram(t *kinetics.Tables) *program {
	c := compiler{program: &program{Tables: t, fitsPerSpecies: t.FitsPerSpecies}, known: map[exponent]int{}, knownColliders: map[string]int{}}
	for _, f := range t.Fits {
		c.fits = append(c.fits, newFit(f))
		c.inversePowers = c.inversePowers || f.A[0] != 0 || f.A[1] != 0
	}
	for i := range t.Rows {
		c.addRow(i)
	}
	c.slotCount, c.logGasConstant = len(c.dependents), math.Log(mechanism.GasConstant)
	for d, row := range c.dependents {
		c.addDependent(d, &t.Rows[row], c.extraOf(d))
	}
	for d, row := range c.dependents {
		c.reactions[row].rate = scaled{1, len(c.exponents) + d}
	}
	c.sortReactions()
	slices.Sort(c.loggedColliders)
	c.loggedColliders = slices.Compact(c.loggedColliders)
	c.blendCount, c.colliderCount = len(c.blends), len(c.colliders)
	c.program.blends, c.program.colliders = lanes.NewSums(c.blends), lanes.NewSums(c.colliders)
	c.production = newSums(t.Net, keep)
	return c.program
}

func (c *compiler) sortReactions() {
	var oneWay, twoWay, bimolecular, others []reaction
	for i, r := range c.reactions {
		switch {
		case c.powerLawOf(&c.Rows[i]) != nil:
			c.powerLaws = append(c.powerLaws, i)
		case max(r.reactants.count, r.products.count) == kinetics.Slots:
			others = append(others, r)
		case r.reversible && c.isBimolecular(r.row):
			bimolecular = append(bimolecular, r)
		case r.reversible:
			twoWay = append(twoWay, r)
		default:
			oneWay = append(oneWay, r)
		}
	}
	for _, group := range [][]reaction{oneWay, twoWay, others} {
		// Reactions of one shape in a row make the branches predictable.
		slices.SortStableFunc(group, func(a, b reaction) int {
			return cmp.Or(cmp.Compare(a.products.count, b.products.count), cmp.Compare(a.reactants.count, b.reactants.count))
		})
	}
	c.massAction = slices.Concat(oneWay, twoWay, bimolecular, others)
	c.oneWay, c.bimolecular, c.twoWay = len(oneWay), len(oneWay)+len(twoWay), len(c.massAction)-len(others)
}

func keep(term kinetics.Term) lanes.Term {
	return lanes.Term{Weight: term.Value, Index: int(term.Index)}
}

// newSums leaves out the terms that convert gives no weight.
func newSums(sums kinetics.Sums, convert func(kinetics.Term) lanes.Term) *lanes.Sums {
	lists := make([][]lanes.Term, sums.Len())
	for i := range lists {
		lists[i] = convertTerms(sums.Of(i), convert)
	}
	return lanes.NewSums(lists)
}

func convertTerms(terms []kinetics.Term, convert func(kinetics.Term) lanes.Term) []lanes.Term {
	list := make([]lanes.Term, 0, len(terms))
	for _, term := range terms {
		if converted := convert(term); converted.Weight != 0 {
			list = append(list, converted)
		}
	}
	return list
}

func (c *compiler) addRow(i int) {
	row := &c.Rows[i]
	r := reaction{row: int32(i), dependent: none, reversible: row.Reversible != 0}
	r.products = c.newSide(row.Products, c.Partials(i).End)
	r.reactants = c.newSide(row.Reactants, r.products.partial)
	if row.Extra == kinetics.NoExtra || c.Extras[row.Extra].Rate.Form == kinetics.Elementary {
		r.rate = c.arrhenius(row.Rate)
	} else {
		r.dependent = int32(len(c.dependents))
		c.dependents = append(c.dependents, i)
	}
	c.reactions = append(c.reactions, r)
}

// newSide takes the end of the side's partial derivatives.
func (c *compiler) newSide(slots [kinetics.Slots]uint16, end int32) (s side) {
	for i, species := range slots {
		if s.species[i] = int32(species); int(species) != c.Species {
			s.count++
		}
	}
	s.partial, s.excess = end-s.count, float64(s.count-2)
	return s
}

// addDependent gives a row's k a slot.
func (c *compiler) addDependent(index int, row *kinetics.Row, extra *kinetics.Extra) {
	switch {
	case extra.Rate.Form == kinetics.ThreeBody:
		c.threeBodies = append(c.threeBodies, threeBody{slot{index, c.collider(extra)}, c.arrhenius(row.Rate)})
	case extra.Burke.Len() > 0:
		c.addBurke(index, row, extra)
	default:
		c.addRate(slot{index, c.collider(extra)}, extra.Rate)
	}
}

// addRate has a kernel evaluate a pressure-dependent rate into a slot.
func (c *compiler) addRate(s slot, rate kinetics.Rate) {
	c.loggedColliders = append(c.loggedColliders, s.collider)
	switch rate.Form {
	case kinetics.FalloffForm:
		c.addFalloff(s, &c.Falloffs[rate.Index])
	case kinetics.PlogForm:
		c.addPlog(s, kinetics.Select(c.PlogLevels, c.Plogs[rate.Index]))
	case kinetics.ChebyshevForm:
		c.addChebyshev(s, &c.Chebyshevs[rate.Index])
	}
}

func (c *compiler) collider(extra *kinetics.Extra) int {
	total := lanes.Term{Weight: extra.DefaultEfficiency, Index: c.Species}
	sum := append(convertTerms(kinetics.Select(c.Terms, extra.Efficiencies), keep), total)
	key := fmt.Sprint(sum)
	if _, ok := c.knownColliders[key]; !ok {
		c.knownColliders[key], c.colliders = len(c.colliders), append(c.colliders, sum)
	}
	return c.knownColliders[key]
}

func exponentOf(rate kinetics.Arrhenius) exponent { return exponent{b: rate.B, activation: rate.Ta} }

func (c *compiler) arrhenius(rate kinetics.Arrhenius) scaled {
	return scaled{rate.A, c.term(rate.A, exponentOf(rate)).Index}
}

func (c *compiler) term(weight float64, e exponent) lanes.Term {
	if _, ok := c.known[e]; !ok {
		c.known[e], c.exponents = len(c.exponents), append(c.exponents, e)
	}
	return lanes.Term{Weight: weight, Index: c.known[e]}
}
