package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
)

// The forms in this file are rare enough to be taken a lane at a time.

// rareForm sets a dependent row's k and its derivatives.
func (c *chemistry) rareForm(d int) {
	extra, index := c.extraOf(d), len(c.exponents)+d
	for l, m := range &c.collider[c.colliderOf[d]] {
		var k kinetics.Coefficient
		if extra.Burke.Len() > 0 {
			k, c.densitySlopes[d][l] = c.linearBurke(extra, c.burkePartials(d), l)
		} else {
			k = c.PressureDependent(extra.Rate, c.temperatureOf(l), m)
			c.densitySlopes[d][l] = m * k.ByM
		}
		c.coefficients[index][l], c.slopes[index][l], c.byCollider[d][l] = k.K, k.ByT, k.ByM
	}
}

func (c *chemistry) burkePartials(d int) []vec {
	return c.partials[c.Rows[c.dependents[d]].FirstPartial:][:c.extraOf(d).Burke.Len()]
}

func (c *chemistry) chainBurkeColliders() {
	for _, d := range c.rare {
		partials := c.burkePartials(d)
		c.ScaleTo(partials, c.drives[d], partials)
	}
}

// linearBurke is k = kM(M) + Σ (kᵢ(M/εᵢ) − kM(M))·εᵢCᵢ/M over the colliders with a
// rate of their own, where M = Σ εC over all species.
func (c *chemistry) linearBurke(extra *kinetics.Extra, partials []vec, l int) (k kinetics.Coefficient, byDensity float64) {
	t, colliders := c.temperatureOf(l), kinetics.Select(c.BurkeColliders, extra.Burke)
	m, mByT := c.concentration[c.Species][l], 0.0
	for j := range colliders {
		efficiency, logSlope := kinetics.Evaluate(&colliders[j].Efficiency, t)
		concentration := c.concentration[colliders[j].Species][l]
		m, mByT = m+(efficiency-1)*concentration, mByT+efficiency*logSlope*concentration
		partials[j][l] = 0
	}
	reference := c.PressureDependent(extra.Rate, t, m)
	k = reference
	for j := range colliders {
		efficiency, logSlope := kinetics.Evaluate(&colliders[j].Efficiency, t)
		if colliders[j].Rate.Form == kinetics.Elementary || efficiency == 0 {
			continue
		}
		own := c.PressureDependent(colliders[j].Rate, t, m/efficiency)
		excess, share := own.K-reference.K, efficiency*c.concentration[colliders[j].Species][l]/m
		k.K += share * excess
		k.ByT += share * (own.ByT - reference.ByT + logSlope*(excess-own.ByM*m/efficiency))
		k.ByM += share * (own.ByM/efficiency - reference.ByM - excess/m)
		partials[j][l] = excess * efficiency / m
	}
	for j := range colliders {
		efficiency, _ := kinetics.Evaluate(&colliders[j].Efficiency, t)
		partials[j][l] += k.ByM * (efficiency - 1)
	}
	k.ByT += k.ByM * mByT
	return k, m*k.ByM + k.K - reference.K
}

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
			root, energy[l] = root*math.Pow(s.affinity[l], term.Value), energy[l]+term.Value*s.energy[l]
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

// powers is ∏ Cᵒʳᵈᵉʳ, or its derivative by the C of term number by. As in meet,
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
