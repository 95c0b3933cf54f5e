package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// Reactions of any orders are taken a lane at a time.

// equilibrium gives 1/Kc and Δu/RT for a reversible row of any orders.
func (c *chemistry) equilibrium(r *reaction) (inverseKc, energy vec) {
	extra := c.powerLawOf(&c.Rows[r.row])
	if extra == nil {
		return r.inverseKc(c.species), r.energy(c.species)
	}
	for l := range lanes.Width {
		root := 1.0
		for _, term := range kinetics.Select(c.Terms, extra.Net) {
			s := &c.species[term.Index]
			root, energy[l] = root*math.Pow(s.gibbs[l], term.Value), energy[l]+term.Value*s.energy[l]
		}
		inverseKc[l] = fourthPower(root)
	}
	return inverseKc, energy
}

// powerLaw sets q for a row of any orders.
func (c *chemistry) powerLaw(r *reaction, derivatives bool) {
	extra := &c.Extras[c.Rows[r.row].Extra]
	reactants, products := kinetics.Select(c.Terms, extra.Forward), kinetics.Select(c.Terms, extra.Reverse)
	partials := c.partials[int(c.Partials(int(r.row)).End)-len(reactants)-len(products):]
	var k, forward, reverse, inverseKc, energy, byDensity vec
	if r.reversible {
		inverseKc, energy = c.equilibrium(r)
	}
	for l := range lanes.Width {
		k[l] = r.rate.scale * c.coefficients[r.rate.index][l]
		forward[l], reverse[l] = c.powers(reactants, none, l), inverseKc[l]*c.powers(products, none, l)
		c.progress[r.row][l] = k[l] * (forward[l] - reverse[l])
		if derivatives {
			byDensity[l] = c.differentiatePowers(partials, reactants, k[l], 1, l) +
				c.differentiatePowers(partials[len(reactants):], products, -k[l], inverseKc[l], l) - 2*c.progress[r.row][l]
		}
	}
	if derivatives {
		c.chain(r, k, forward, reverse, energy)
		c.byDensity[r.row] = byDensity
	}
}

// differentiatePowers sets the partials of k·factor·∏ Cᵒʳᵈᵉʳ, and returns its derivative by ln ρ.
func (c *chemistry) differentiatePowers(partials []vec, orders []kinetics.Term, k, factor float64, l int) (byDensity float64) {
	for j, order := range orders {
		partials[j][l] = k * (factor * c.powers(orders, j, l))
		byDensity += partials[j][l] * c.concentration[order.Index][l]
	}
	return byDensity
}

// powers is ∏ Cᵒʳᵈᵉʳ, or its derivative by the C of term number by. As in product,
// two negative factors give zero.
func (c *chemistry) powers(orders []kinetics.Term, by, l int) float64 {
	p, negatives := 1.0, 0
	for j, order := range orders {
		value, slope := kinetics.Power(c.concentration[order.Index][l], order.Value, c.floor*c.concentration[c.Species][l])
		if value < 0 {
			negatives++
		}
		if j == by {
			value = slope
		}
		p *= value
	}
	if negatives > 1 {
		return 0
	}
	return p
}
