package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// reactGo sets q = k·(forward − reverse) for the rows whose molecules fit their slots.
//
//lanes:kernel react
func (c *chemistry) reactGo(reactions []reaction, derivatives bool) {
	all := c.species
	for i := range reactions {
		r := &reactions[i]
		var forward, reverse, open, back vec
		for l := range lanes.Width {
			open[l] = 1
		}
		forward, open = r.reactants.product(all, open)
		if r.reversible {
			reverse, back = r.products.product(all, r.inverseKc(all))
		}
		k, scale, q := c.coefficients[r.rate.index], r.rate.scale, &c.progress[r.row]
		for l := range lanes.Width {
			k[l] *= scale
			q[l] = k[l] * (forward[l] - reverse[l])
		}
		if derivatives {
			for l := range lanes.Width {
				open[l], back[l] = k[l]*open[l], -k[l]*back[l]
			}
			r.reactants.differentiate(c.partials, all, open)
			r.products.differentiate(c.partials, all, back)
			c.chain(r, k, forward, reverse, r.energy(all))
		}
	}
}

// reactPairsGo is react without derivatives, for the commonest shapes.
//
//lanes:kernel reactPairs
func (c *chemistry) reactPairsGo() {
	all, coefficients, progress := c.species, c.coefficients, c.progress
	oneWay := c.massAction[:c.oneWay]
	for i := range oneWay {
		r := &oneWay[i]
		a, b := &all[r.reactants.species[0]], &all[r.reactants.species[1]]
		scale, k, q := r.rate.scale, &coefficients[r.rate.index], &progress[r.row]
		for l := range lanes.Width {
			q[l] = scale * k[l] * pairProduct(a.concentration[l], b.concentration[l])
		}
	}
	twoWay := c.massAction[c.oneWay:c.twoWay]
	for i := range twoWay {
		r := &twoWay[i]
		a, b, x, y := &all[r.reactants.species[0]], &all[r.reactants.species[1]], &all[r.products.species[0]], &all[r.products.species[1]]
		scale, k, q := r.rate.scale, &coefficients[r.rate.index], &progress[r.row]
		for l := range lanes.Width {
			inverseKc := fourthPower(inverseKcRoot(a, b, x, y, l))
			q[l] = scale * k[l] * (pairProduct(a.concentration[l], b.concentration[l]) - inverseKc*pairProduct(x.concentration[l], y.concentration[l]))
		}
	}
}

// differentiateBimolecularGo is react with derivatives, for the commonest shape.
//
//lanes:kernel differentiateBimolecular
func (c *chemistry) differentiateBimolecularGo() {
	all, bimolecular, inverseT := c.species, c.massAction[c.bimolecular:c.twoWay], c.inverseT
	for i := range bimolecular {
		var k, forward, reverse vec
		r := &bimolecular[i]
		a, b, x, y := &all[r.reactants.species[0]], &all[r.reactants.species[1]], &all[r.products.species[0]], &all[r.products.species[1]]
		scale, value, to := r.rate.scale, &c.coefficients[r.rate.index], c.partials[r.reactants.partial:]
		for l := range lanes.Width {
			ca, cb, cx, cy := a.concentration[l], b.concentration[l], x.concentration[l], y.concentration[l]
			open, back := mask(ca, cb, 1), mask(cx, cy, fourthPower(inverseKcRoot(a, b, x, y, l)))
			k[l], forward[l], reverse[l] = scale*value[l], open*ca*cb, back*cx*cy
			open, back = k[l]*open, -k[l]*back
			to[0][l], to[1][l] = open*cb, open*ca
			to[2][l], to[3][l] = back*cy, back*cx
		}
		slope, q, byT := &c.slopes[r.rate.index], &c.progress[r.row], &c.byT[r.row]
		for l := range lanes.Width {
			netProduct, energy := forward[l]-reverse[l], (x.energy[l]+y.energy[l])-(a.energy[l]+b.energy[l])
			q[l] = k[l] * netProduct
			byT[l] = scale*slope[l]*netProduct + k[l]*reverse[l]*energy*inverseT[l]
		}
	}
}

// inverseKcRoot is the fourth root of 1/Kc for a + b = x + y.
func inverseKcRoot(a, b, x, y *species, l int) float64 {
	return (x.gibbs[l] * y.gibbs[l]) * (a.inverseGibbs[l] * b.inverseGibbs[l])
}

// mask is 0 if both concentrations are negative, as in product, and otherwise open.
func mask(x, y, open float64) float64 {
	if math.Signbit(x) && math.Signbit(y) {
		open = 0
	}
	return open
}

// pairProduct is product for two molecules.
func pairProduct(x, y float64) float64 { return mask(x, y, x*y) }

// product is mask·∏ C. It zeroes the mask for two negative concentrations, whose
// positive product would drive both further down.
func (s *side) product(all []species, open vec) (product, mask vec) {
	a, b := &all[s.species[0]].concentration, &all[s.species[1]].concentration
	for l := range lanes.Width {
		x, y := a[l], b[l]
		product[l], mask[l] = x*y, open[l]
		if math.Signbit(x) && math.Signbit(y) {
			mask[l] = 0
		}
	}
	if s.count == kinetics.Slots {
		c := &all[s.species[2]].concentration
		for l := range lanes.Width {
			if product[l] *= c[l]; math.Signbit(c[l]) && (math.Signbit(a[l]) || math.Signbit(b[l])) {
				mask[l] = 0
			}
		}
	}
	for l := range lanes.Width {
		product[l] *= mask[l]
	}
	return product, mask
}

// inverseKc stops short of overflow.
func (r *reaction) inverseKc(all []species) (inverse vec) {
	made, used := &r.products.species, &r.reactants.species
	a, b, c, d := &all[made[0]], &all[made[1]], &all[used[0]], &all[used[1]]
	for l := range lanes.Width {
		inverse[l] = inverseKcRoot(c, d, a, b, l)
	}
	if max(r.products.count, r.reactants.count) == kinetics.Slots {
		e, f := &all[made[2]], &all[used[2]]
		for l := range lanes.Width {
			inverse[l] *= e.gibbs[l] * f.inverseGibbs[l]
		}
	}
	for l := range lanes.Width {
		inverse[l] = fourthPower(inverse[l])
	}
	return inverse
}

func fourthPower(root float64) float64 {
	x := min(root, kinetics.MaxRoot)
	square := x * x
	return square * square
}

// energy is Δu/RT, which is −T·d ln(1/Kc)/dT, or 0 for an irreversible row.
func (r *reaction) energy(all []species) (change vec) {
	if r.reversible {
		for s := range max(r.products.count, r.reactants.count) {
			made, used := &all[r.products.species[s]], &all[r.reactants.species[s]]
			for l := range lanes.Width {
				change[l] += made.energy[l] - used.energy[l]
			}
		}
	}
	return change
}

// differentiate sets the derivative of factor·∏ C by each C.
func (s *side) differentiate(partials []vec, all []species, factor vec) {
	to := partials[s.partial:]
	a, b := &all[s.species[0]].concentration, &all[s.species[1]].concentration
	switch s.count {
	case 2:
		for l := range lanes.Width {
			to[0][l], to[1][l] = factor[l]*b[l], factor[l]*a[l]
		}
	case 1:
		to[0] = factor
	case 3:
		c := &all[s.species[2]].concentration
		for l := range lanes.Width {
			to[0][l], to[1][l], to[2][l] = b[l]*c[l]*factor[l], a[l]*c[l]*factor[l], a[l]*b[l]*factor[l]
		}
	}
}

// chain sets the derivatives of q by T and ln ρ, but for that through M.
func (c *chemistry) chain(r *reaction, k, forward, reverse, energy vec) {
	slope, byT, byDensity := &c.slopes[r.rate.index], &c.byT[r.row], &c.byDensity[r.row]
	for l := range lanes.Width {
		byT[l] = r.rate.scale*slope[l]*(forward[l]-reverse[l]) + k[l]*reverse[l]*energy[l]*c.inverseT[l]
		byDensity[l] = k[l] * (r.reactants.excess*forward[l] - r.products.excess*reverse[l])
	}
	if r.dependent != none {
		netProduct := &c.netProducts[r.dependent]
		for l := range lanes.Width {
			netProduct[l] = forward[l] - reverse[l]
		}
	}
}

// chainCollidersGo turns the derivatives of each k through M into those of its q.
//
//lanes:kernel chainColliders
func (c *chemistry) chainCollidersGo() {
	for d, row := range c.dependents {
		netProduct, byM, slope, byDensity := &c.netProducts[d], &c.byCollider[d], &c.densitySlopes[d], &c.byDensity[row]
		for l := range lanes.Width {
			byM[l] *= netProduct[l]
			byDensity[l] += slope[l] * netProduct[l]
		}
	}
}
