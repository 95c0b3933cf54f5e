package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// burke is the linear mixture rule, k = kM(M) + Σ (kᵢ(M/εᵢ) − kM(M))·εᵢCᵢ/M over the colliders with
// a rate of their own, where M = Σ εC over all species.
type burke struct {
	slot
	reference  int // the slot of kM
	first, end int // of the program's burkeColliders
	partial    int // the first of theirs
}

type burkeCollider struct {
	slot       // of its own rate; the index is none without one
	efficiency scaled
	exponent
	species int
}

func (c *compiler) addBurke(index int, row *kinetics.Row, extra *kinetics.Extra) {
	reference, first := c.addOwnRate(extra.Rate), len(c.burkeColliders)
	for _, from := range kinetics.Select(c.BurkeColliders, extra.Burke) {
		to := burkeCollider{slot{index: none}, c.arrhenius(from.Efficiency), exponentOf(from.Efficiency), int(from.Species)}
		if from.Rate.Form != kinetics.Elementary {
			to.slot = c.addOwnRate(from.Rate)
		}
		c.burkeColliders = append(c.burkeColliders, to)
	}
	c.burkes = append(c.burkes, burke{slot{index, reference.collider}, reference.index, first, len(c.burkeColliders), int(row.FirstPartial)})
}

// addOwnRate adds a rate with a slot and an M of its own, which mixColliders sets.
func (c *compiler) addOwnRate(rate kinetics.Rate) slot {
	s := slot{c.slotCount, len(c.colliders)}
	c.slotCount, c.colliders = c.slotCount+1, append(c.colliders, nil)
	c.addRate(s, rate)
	return s
}

func (c *chemistry) efficiency(of *burkeCollider, l int) float64 {
	return of.efficiency.scale * c.coefficients[of.efficiency.index][l]
}

// mixCollidersGo sets M and each M/εᵢ.
//
//lanes:kernel mixColliders
func (c *chemistry) mixCollidersGo() {
	for i := range c.burkes {
		b := &c.burkes[i]
		colliders, m := c.burkeColliders[b.first:b.end], c.concentration[len(c.concentration)-1]
		for j := range colliders {
			x := &colliders[j]
			for l := range lanes.Width {
				m[l] += (c.efficiency(x, l) - 1) * c.concentration[x.species][l]
			}
		}
		c.collider[b.collider] = m
		for j := range colliders {
			if x := &colliders[j]; x.index != none {
				for l := range lanes.Width {
					efficiency := c.efficiency(x, l)
					if efficiency == 0 { // it has underflowed, and the collider has no share
						efficiency = 1
					}
					c.collider[x.collider][l] = m[l] / efficiency
				}
			}
		}
	}
}

// burkeRates sets k and its derivatives, once the other kernels have set those of its parts.
func (c *chemistry) burkeRates() {
	values, slopes := c.coefficients[len(c.exponents):], c.slopes[len(c.exponents):]
	for _, b := range c.burkes {
		colliders, partials := c.burkeColliders[b.first:b.end], c.partials[b.partial:]
		for _, bySlot := range [][]vec{values, slopes, c.byCollider, c.densitySlopes} {
			bySlot[b.index] = bySlot[b.reference]
		}
		for j := range colliders {
			if partials[j] = (vec{}); colliders[j].index != none {
				c.addOwnShare(&b, &colliders[j], &partials[j])
			}
		}
		for j := range colliders {
			c.chainMixture(&b, &colliders[j], &partials[j])
		}
	}
}

// addOwnShareGo adds a collider's term of the sum to k, with its derivatives at a fixed M.
//
//lanes:kernel addOwnShare
func (c *chemistry) addOwnShareGo(b *burke, x *burkeCollider, partial *vec) {
	values, slopes := c.coefficients[len(c.exponents):], c.slopes[len(c.exponents):]
	for l := range lanes.Width {
		m, ownByLogM := c.collider[b.collider][l], c.densitySlopes[x.index][l]
		excess, perC := values[x.index][l]-values[b.reference][l], c.efficiency(x, l)/m
		share := perC * c.concentration[x.species][l]
		partial[l] = excess * perC
		values[b.index][l] += share * excess
		slopes[b.index][l] += share * (slopes[x.index][l] - slopes[b.reference][l] + x.logSlope(c.inverseT[l])*(excess-ownByLogM))
		c.byCollider[b.index][l] += share * ((ownByLogM-excess)/m - c.byCollider[b.reference][l])
		c.densitySlopes[b.index][l] += share * (ownByLogM - c.densitySlopes[b.reference][l])
	}
}

// chainMixtureGo adds the derivatives that come through a collider's part of M.
//
//lanes:kernel chainMixture
func (c *chemistry) chainMixtureGo(b *burke, x *burkeCollider, partial *vec) {
	byT, byM := &c.slopes[len(c.exponents)+b.index], &c.byCollider[b.index]
	for l := range lanes.Width {
		efficiency := c.efficiency(x, l)
		partial[l] += byM[l] * (efficiency - 1)
		byT[l] += byM[l] * efficiency * x.logSlope(c.inverseT[l]) * c.concentration[x.species][l]
	}
}

// chainBurkeColliders turns the derivatives of each k by its colliders into those of its q.
func (c *chemistry) chainBurkeColliders() {
	for _, b := range c.burkes {
		partials := c.partials[b.partial:][:b.end-b.first]
		c.ScaleTo(partials, c.netProducts[b.index], partials)
	}
}
