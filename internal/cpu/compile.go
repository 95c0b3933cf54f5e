package cpu

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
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
	for d, row := range c.dependents {
		c.reactions[row].rate = scaled{1, len(c.exponents) + d}
	}
	c.sortReactions()
	slices.Sort(c.falloffColliders)
	c.falloffColliders = slices.Compact(c.falloffColliders)
	c.blendCount, c.colliderCount = len(c.blends), len(c.colliders)
	c.program.blends, c.program.colliders = lanes.NewSums(c.blends), lanes.NewSums(c.colliders)
	c.production = newSums(t.Net, keep)
	return c.program
}

func (c *compiler) sortReactions() {
	var oneWay, exchanges, swaps, others []reaction
	for i, r := range c.reactions {
		switch {
		case c.powerLawOf(&c.Rows[i]) != nil:
			c.powerLaws = append(c.powerLaws, i)
		case max(r.reactants.count, r.products.count) == kinetics.Slots:
			others = append(others, r)
		case r.reversible && c.isBimolecular(r.row):
			swaps = append(swaps, r)
		case r.reversible:
			exchanges = append(exchanges, r)
		default:
			oneWay = append(oneWay, r)
		}
	}
	for _, group := range [][]reaction{oneWay, exchanges, others} {
		// Reactions of one shape in a row make the branches predictable.
		slices.SortStableFunc(group, func(a, b reaction) int {
			return cmp.Or(cmp.Compare(a.products.count, b.products.count), cmp.Compare(a.reactants.count, b.reactants.count))
		})
	}
	c.massAction = slices.Concat(oneWay, exchanges, swaps, others)
	c.oneWay, c.swaps, c.exchanges = len(oneWay), len(oneWay)+len(exchanges), len(c.massAction)-len(others)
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
		c.addDependent(int(r.dependent), row, &c.Extras[row.Extra])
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

func (c *compiler) addDependent(d int, row *kinetics.Row, extra *kinetics.Extra) {
	c.colliderOf = append(c.colliderOf, c.collider(extra))
	switch form, plain := extra.Rate.Form, extra.Burke.Len() == 0; {
	case form == kinetics.ThreeBody:
		c.threeBodies = append(c.threeBodies, threeBody{c.arrhenius(row.Rate), d, c.colliderOf[d]})
	case plain && form == kinetics.FalloffForm && hasTroeForm(&c.Falloffs[extra.Rate.Index]):
		c.addFalloff(d, &c.Falloffs[extra.Rate.Index])
	case plain && form == kinetics.PlogForm && extra.Efficiencies.Len() == 0 && extra.DefaultEfficiency == 1:
		c.addPlog(d, kinetics.Select(c.PlogLevels, c.Plogs[extra.Rate.Index]))
	default:
		c.rare = append(c.rare, d)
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

// hasTroeForm also asks that the ratio of the limits has a logarithm.
func hasTroeForm(f *kinetics.Falloff) bool {
	ratio := f.Low.A / f.High.A
	return f.Activated == 0 && f.Broadening != kinetics.SRI && ratio > 0 && ratio <= math.MaxFloat64
}

func (c *compiler) addFalloff(d int, f *kinetics.Falloff) {
	var centre []lanes.Term
	switch p := &f.Parameters; f.Broadening {
	case kinetics.Troe:
		centre = []lanes.Term{c.term(p[0], exponent{decay: p[1]}), c.term(p[2], exponent{decay: p[3]})}
		if p[4] != 0 {
			centre = append(centre, c.term(1, exponent{activation: p[4]}))
		}
	case kinetics.Tsang:
		centre = []lanes.Term{c.term(p[0], exponent{}), c.term(p[1], exponent{b: 1})}
	default:
		centre = []lanes.Term{c.term(1, exponent{})}
	}
	c.falloffs = append(c.falloffs, falloff{
		low: c.arrhenius(f.Low), high: c.arrhenius(f.High), centre: len(c.blends), dependent: d, collider: c.colliderOf[d],
		lowExponent: exponentOf(f.Low), logRatio: math.Log(f.Low.A / f.High.A),
		ratio: exponent{b: f.Low.B - f.High.B, activation: f.Low.Ta - f.High.Ta},
	})
	c.blends, c.falloffColliders = append(c.blends, centre), append(c.falloffColliders, c.colliderOf[d])
}

func (c *compiler) addPlog(d int, levels []kinetics.PlogLevel) {
	c.plogs = append(c.plogs, plog{len(c.levels), len(c.levels) + len(levels), d, c.colliderOf[d]})
	for i, from := range levels {
		to := level{logPressure: from.LogPressure, blend: none}
		if i > 0 {
			to.perLogPressure = 1 / (from.LogPressure - levels[i-1].LogPressure)
		}
		if rates := kinetics.Select(c.PlogRates, from.Rates); len(rates) == 1 && rates[0].A > 0 {
			to.logA, to.exponent = math.Log(rates[0].A), exponentOf(rates[0])
		} else {
			var sum []lanes.Term
			for _, rate := range rates {
				sum = append(sum, c.term(rate.A, exponentOf(rate)))
			}
			to.blend, c.blends = len(c.blends), append(c.blends, sum)
		}
		c.levels = append(c.levels, to)
	}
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
