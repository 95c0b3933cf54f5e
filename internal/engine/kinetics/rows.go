package kinetics

import (
	"cmp"
	"math"
	"slices"

	"github.com/exp4/exp4/mechanism"
)

// MaxSpecies is the most species that a Row can name.
const MaxSpecies = math.MaxUint16 - 1

// direction is a Row before it is flattened.
type direction struct {
	source           Source
	rate             mechanism.Rate
	collider         *mechanism.Collider
	forward, reverse []Term // the orders
	net              []Term
	reversible       bool
	rank             int // its cost
}

// New flattens a valid mechanism of at most MaxSpecies species.
func New(m *mechanism.Mechanism) *Tables {
	t := &Tables{ReactionCount: len(m.Reactions), Balanced: true, Sublinear: make([]bool, len(m.Species))}
	t.addSpecies(m)
	var directions []direction
	for i, reaction := range m.Reactions {
		for _, d := range split(i, reaction) {
			d.rank = d.cost()
			directions = append(directions, d)
		}
	}
	slices.SortStableFunc(directions, func(a, b direction) int { return cmp.Compare(b.rank, a.rank) })
	net := make([][]Term, t.Species)
	for i, d := range directions {
		// A row takes the logarithm of a PLOG rate, so the sign goes into its weights in Net.
		sign := 1.0
		if plog, ok := d.rate.(mechanism.Plog); ok {
			d.rate, sign = plog.Magnitude()
		}
		d.source.Negated = sign < 0
		t.addRow(d)
		t.Balanced = t.Balanced && t.balances(d.net)
		for _, order := range slices.Concat(d.forward, d.reverse) {
			t.Sublinear[order.Index] = t.Sublinear[order.Index] || order.Value < 1
		}
		for _, term := range d.net {
			net[term.Index] = append(net[term.Index], Term{Index: int32(i), Value: sign * term.Value})
		}
	}
	t.Net = newSums(net)
	return t
}

// split gives the reaction itself, or its two directions if both have a rate.
func split(index int, r mechanism.Reaction) []direction {
	made, unmade := difference(r.Products, r.Reactants), difference(r.Reactants, r.Products)
	forward := direction{
		source: Source{Reaction: index}, rate: r.Rate, collider: r.Collider, forward: orders(r.Reactants, r.Orders, made), net: made,
	}
	if !r.Reversible {
		return []direction{forward}
	}
	reverse := orders(r.Products, r.ReverseOrders, unmade)
	if r.ReverseRate == nil {
		forward.reverse, forward.reversible = reverse, true
		return []direction{forward}
	}
	return []direction{forward, {source: Source{Reaction: index, Reverse: true}, rate: *r.ReverseRate, collider: r.Collider, forward: reverse, net: unmade}}
}

// orders applies the overrides to a side's coefficients. A consumed species
// keeps an order of zero, so that its reaction still ends when it runs out.
func orders(side, overrides []mechanism.Term, net []Term) []Term {
	terms := convert(side)
	for _, override := range overrides {
		if i := find(terms, override.Species); i >= 0 {
			terms[i].Value = override.Value
		} else {
			terms = append(terms, Term{Index: int32(override.Species), Value: override.Value})
		}
	}
	return slices.DeleteFunc(terms, func(order Term) bool {
		return order.Value == 0 && valueOf(net, order.Index) >= 0
	})
}

func difference(made, used []mechanism.Term) []Term {
	terms := convert(made)
	for _, term := range used {
		if i := find(terms, term.Species); i >= 0 {
			terms[i].Value -= term.Value
		} else {
			terms = append(terms, Term{Index: int32(term.Species), Value: -term.Value})
		}
	}
	return slices.DeleteFunc(terms, func(term Term) bool { return term.Value == 0 })
}

func convert(terms []mechanism.Term) []Term {
	converted := make([]Term, len(terms))
	for i, term := range terms {
		converted[i] = Term{Index: int32(term.Species), Value: term.Value}
	}
	return converted
}

func find(terms []Term, species int) int {
	return slices.IndexFunc(terms, func(term Term) bool { return int(term.Index) == species })
}

func valueOf(terms []Term, species int32) float64 {
	if i := find(terms, int(species)); i >= 0 {
		return terms[i].Value
	}
	return 0
}

// fitsSlots reports whether the orders are a few whole molecules.
func fitsSlots(orders []Term) bool {
	fractional := func(order Term) bool { return order.Value < 1 || order.Value != math.Trunc(order.Value) }
	return !slices.ContainsFunc(orders, fractional) && molecules(orders) <= Slots
}

// massAction reports whether a Row's slots can stand for both the orders and,
// if it is reversible, the equilibrium constant.
func (d direction) massAction() bool {
	if !fitsSlots(d.forward) || !fitsSlots(d.reverse) {
		return false
	}
	if !d.reversible {
		return true
	}
	return !slices.ContainsFunc(slices.Concat(d.forward, d.reverse, d.net), func(term Term) bool {
		return valueOf(d.reverse, term.Index)-valueOf(d.forward, term.Index) != valueOf(d.net, term.Index)
	})
}

// cost ranks the paths through the code, so that the dearest rows come first.
func (d direction) cost() int {
	cost := 0
	switch rate := d.rate.(type) {
	case mechanism.LinearBurke:
		cost = 8
	case mechanism.Chebyshev:
		cost = 7
	case mechanism.Falloff:
		cost = 6
	case mechanism.Plog:
		cost = 5
	case mechanism.Arrhenius:
		switch {
		case d.collider != nil:
			cost = 4
		case !d.massAction():
			cost = 3
		case max(molecules(d.forward), molecules(d.reverse)) == Slots:
			cost = 2
		case rate.B != 0 || rate.Ta != 0:
			cost = 1
		}
	}
	if d.reversible {
		return 2*cost + 1
	}
	return 2 * cost
}

func molecules(orders []Term) (count float64) {
	for _, order := range orders {
		count += order.Value
	}
	return count
}

func (t *Tables) addRow(d direction) {
	row := Row{Extra: NoExtra, FirstPartial: int32(len(t.PartialSpecies))}
	if d.reversible {
		row.Reversible = 1
	}
	extra := t.addCoefficient(&row, d.rate, d.collider)
	if d.massAction() {
		row.Reactants, row.Products = t.addSlots(d.forward), t.addSlots(d.reverse)
	} else {
		row.Reactants, row.Products = t.addSlots(nil), t.addSlots(nil)
		extra.PowerLaw = 1
		extra.Forward, extra.Reverse = t.addFactors(d.forward), t.addFactors(d.reverse)
		extra.Net = extend(&t.Terms, d.net...)
	}
	if extra.Rate.Form != Elementary || extra.PowerLaw != 0 {
		row.Extra = extend(&t.Extras, extra).First
	}
	t.Rows = append(t.Rows, row)
	t.Sources = append(t.Sources, d.source)
}

func (t *Tables) addSlots(orders []Term) (slots [Slots]uint16) {
	used := 0
	for _, order := range orders {
		for range int(order.Value) {
			slots[used] = uint16(order.Index)
			t.PartialSpecies = append(t.PartialSpecies, order.Index)
			used++
		}
	}
	for ; used < Slots; used++ {
		slots[used] = uint16(t.Species)
	}
	return slots
}

// addFactors stores terms that each have a partial derivative.
func (t *Tables) addFactors(terms []Term) Span {
	for _, term := range terms {
		t.PartialSpecies = append(t.PartialSpecies, term.Index)
	}
	return extend(&t.Terms, terms...)
}

// Partials gives the Span of a row's partial derivatives.
func (t *Tables) Partials(row int) Span {
	if row+1 == len(t.Rows) {
		return Span{t.Rows[row].FirstPartial, int32(len(t.PartialSpecies))}
	}
	return Span{t.Rows[row].FirstPartial, t.Rows[row+1].FirstPartial}
}
