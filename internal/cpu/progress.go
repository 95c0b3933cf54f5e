package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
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
		forward, open = r.reactants.meet(all, open)
		if r.reversible {
			reverse, back = r.products.meet(all, r.inverseKc(all))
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

// reactQuicklyGo is react without derivatives, for the commonest shapes.
//
//lanes:kernel reactQuickly
func (c *chemistry) reactQuicklyGo() {
	all, coefficients, progress := c.species, c.coefficients, c.progress
	oneWay := c.massAction[:c.oneWay]
	for i := range oneWay {
		r := &oneWay[i]
		a, b := &all[r.reactants.species[0]], &all[r.reactants.species[1]]
		scale, k, q := r.rate.scale, &coefficients[r.rate.index], &progress[r.row]
		for l := range lanes.Width {
			q[l] = scale * k[l] * gated(a.concentration[l], b.concentration[l])
		}
	}
	exchanges := c.massAction[c.oneWay:c.exchanges]
	for i := range exchanges {
		r := &exchanges[i]
		a, b, x, y := &all[r.reactants.species[0]], &all[r.reactants.species[1]], &all[r.products.species[0]], &all[r.products.species[1]]
		scale, k, q := r.rate.scale, &coefficients[r.rate.index], &progress[r.row]
		for l := range lanes.Width {
			inverseKc := fourthPower(affinityOfPairs(a, b, x, y, l))
			q[l] = scale * k[l] * (gated(a.concentration[l], b.concentration[l]) - inverseKc*gated(x.concentration[l], y.concentration[l]))
		}
	}
}

// differentiateSwapsGo is react with derivatives, for the commonest shape.
//
//lanes:kernel differentiateSwaps
func (c *chemistry) differentiateSwapsGo() {
	all, swaps, inverseT := c.species, c.massAction[c.swaps:c.exchanges], c.inverseT
	for i := range swaps {
		var k, forward, reverse vec
		r := &swaps[i]
		a, b, x, y := &all[r.reactants.species[0]], &all[r.reactants.species[1]], &all[r.products.species[0]], &all[r.products.species[1]]
		scale, value, to := r.rate.scale, &c.coefficients[r.rate.index], c.partials[r.reactants.partial:]
		for l := range lanes.Width {
			ca, cb, cx, cy := a.concentration[l], b.concentration[l], x.concentration[l], y.concentration[l]
			open, back := gate(ca, cb, 1), gate(cx, cy, fourthPower(affinityOfPairs(a, b, x, y, l)))
			k[l], forward[l], reverse[l] = scale*value[l], open*ca*cb, back*cx*cy
			open, back = k[l]*open, -k[l]*back
			to[0][l], to[1][l] = open*cb, open*ca
			to[2][l], to[3][l] = back*cy, back*cx
		}
		slope, q, byT := &c.slopes[r.rate.index], &c.progress[r.row], &c.byT[r.row]
		for l := range lanes.Width {
			drive, energy := forward[l]-reverse[l], (x.energy[l]+y.energy[l])-(a.energy[l]+b.energy[l])
			q[l] = k[l] * drive
			byT[l] = scale*slope[l]*drive + k[l]*reverse[l]*energy*inverseT[l]
		}
	}
}

// affinityOfPairs is the fourth root of 1/Kc for a + b = x + y.
func affinityOfPairs(a, b, x, y *species, l int) float64 {
	return (x.affinity[l] * y.affinity[l]) * (a.inverseAffinity[l] * b.inverseAffinity[l])
}

// gate is 0 if both concentrations are negative, as in meet, and otherwise open.
func gate(x, y, open float64) float64 {
	if math.Signbit(x) && math.Signbit(y) {
		open = 0
	}
	return open
}

// gated is meet for two molecules.
func gated(x, y float64) float64 { return gate(x, y, x*y) }

// meet is gate·∏ C. It shuts the gate on two negative concentrations, whose
// positive product would drive both further down.
func (s *side) meet(all []species, open vec) (product, gate vec) {
	a, b := &all[s.species[0]].concentration, &all[s.species[1]].concentration
	for l := range lanes.Width {
		x, y := a[l], b[l]
		product[l], gate[l] = x*y, open[l]
		if math.Signbit(x) && math.Signbit(y) {
			gate[l] = 0
		}
	}
	if s.count == kinetics.Slots {
		c := &all[s.species[2]].concentration
		for l := range lanes.Width {
			if product[l] *= c[l]; math.Signbit(c[l]) && (math.Signbit(a[l]) || math.Signbit(b[l])) {
				gate[l] = 0
			}
		}
	}
	for l := range lanes.Width {
		product[l] *= gate[l]
	}
	return product, gate
}

// inverseKc stops short of overflow.
func (r *reaction) inverseKc(all []species) (inverse vec) {
	made, used := &r.products.species, &r.reactants.species
	a, b, c, d := &all[made[0]], &all[made[1]], &all[used[0]], &all[used[1]]
	for l := range lanes.Width {
		inverse[l] = affinityOfPairs(c, d, a, b, l)
	}
	if max(r.products.count, r.reactants.count) == kinetics.Slots {
		e, f := &all[made[2]], &all[used[2]]
		for l := range lanes.Width {
			inverse[l] *= e.affinity[l] * f.inverseAffinity[l]
		}
	}
	for l := range lanes.Width {
		inverse[l] = fourthPower(inverse[l])
	}
	return inverse
}

func fourthPower(root float64) float64 {
	x := min(root, kinetics.LargestRoot)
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
		drive := &c.drives[r.dependent]
		for l := range lanes.Width {
			drive[l] = forward[l] - reverse[l]
		}
	}
}

// chainCollidersGo turns the derivatives of each k through M into those of its q.
//
//lanes:kernel chainColliders
func (c *chemistry) chainCollidersGo() {
	for d, row := range c.dependents {
		drive, byM, slope, byDensity := &c.drives[d], &c.byCollider[d], &c.densitySlopes[d], &c.byDensity[row]
		for l := range lanes.Width {
			byM[l] *= drive[l]
			byDensity[l] += slope[l] * drive[l]
		}
	}
}
