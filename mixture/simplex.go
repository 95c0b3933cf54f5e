package mixture

import (
	"cmp"
	"math"
	"slices"
)

// amountRounding is the share of its terms below which a sum of amounts counts as zero.
// So a mixture that is stoichiometric in all its digits leaves no fuel and no oxygen.
const amountRounding = 1e-13

// remainder is what is left of some moles once some have been used.
func remainder(moles, used float64) float64 {
	if moles-used <= amountRounding*moles {
		return 0
	}
	return moles - used
}

// fill takes in a gas. The plentiful species come first, so that they are not made of traces.
func (c *components) fill(moles []float64) {
	c.order = c.order[:0]
	for k, amount := range moles {
		if amount > 0 {
			c.order = append(c.order, k)
		}
	}
	slices.SortFunc(c.order, func(a, b int) int { return cmp.Or(cmp.Compare(moles[b], moles[a]), a-b) })
	for _, k := range c.order {
		c.add(k, moles[k])
	}
}

// add breaks some moles of species k into components. If that uses one up, the rest of k takes its place.
func (c *components) add(k int, moles float64) {
	for j, row := range c.formula {
		if c.amounts[j] == 0 && row[k] != 0 {
			c.exchange(j, k)
			c.amounts[j] = moles
			return
		}
	}
	j, extent := c.limiting(k, -1)
	c.form(k, -min(extent, moles))
	if extent < moles {
		c.exchange(j, k)
		c.amounts[j] = remainder(moles, extent)
	}
}

// limiting finds the component that runs out first as species k is formed (direction 1) or broken
// up (−1), and the moles of k that take it there. Ties go to the first species, which rules out cycles.
func (c *components) limiting(k int, direction float64) (component int, extent float64) {
	component, extent = -1, math.Inf(1)
	for j, row := range c.formula {
		if used := direction * row[k]; used > 0 {
			if most := c.amounts[j] / used; component < 0 || most < extent || most == extent && c.species[j] < c.species[component] {
				component, extent = j, most
			}
		}
	}
	return component, extent
}

// form takes from the amounts what some moles of species k are made of.
func (c *components) form(k int, moles float64) {
	for j, row := range c.formula {
		c.amounts[j] = remainder(c.amounts[j], moles*row[k])
	}
}

// minimize turns the gas into that with the least Σ moles·gibbs, by the simplex method. This is the
// equilibrium but for the entropy of mixing. It is only a start, so the steps are bounded.
func (c *components) minimize(gibbs []float64) {
	const worthwhile = -1e-6
	for range 20 * len(c.species) {
		c.ofFormation(c.change, gibbs)
		best, lowest := -1, worthwhile
		for k, change := range c.change {
			if change < lowest && !c.excluded[k] {
				best, lowest = k, change
			}
		}
		if best < 0 {
			return
		}
		j, extent := c.limiting(best, 1)
		if j < 0 {
			return
		}
		c.form(best, extent)
		c.exchange(j, best)
		c.amounts[j] = extent
	}
}

// excludeImpossible finds the species that cannot form, whose element potentials would be infinite. They
// are those of an absent element, and such as CO2 in pure CO if no species can take the spare carbon.
//
// A component without an amount is in doubt until some reaction is found that releases it and needs no
// other doubted one. If no species releases it at all, it is impossible, as is all that is made of it.
func (c *components) excludeImpossible() {
	doubted := c.doubted[:len(c.species)]
	for j, amount := range c.amounts {
		doubted[j] = amount == 0
	}
	for j := len(doubted) - 1; j >= 0; j-- {
		for doubted[j] {
			k := slices.IndexFunc(c.formula[j], func(count float64) bool { return count < 0 })
			if k < 0 {
				c.exclude(j)
				doubted[j] = false
			} else if needed := c.firstNeeded(k, doubted); needed >= 0 {
				c.exchange(needed, k)
			} else {
				for i, row := range c.formula {
					doubted[i] = doubted[i] && row[k] == 0
				}
			}
		}
	}
}

// firstNeeded is the first species among the doubted components that species k is made of, or −1.
func (c *components) firstNeeded(k int, doubted []bool) int {
	first := -1
	for j, row := range c.formula {
		if doubted[j] && row[k] > 0 && (first < 0 || c.species[j] < c.species[first]) {
			first = j
		}
	}
	return first
}

// exclude removes a component and the species that hold it.
func (c *components) exclude(j int) {
	for k, count := range c.formula[j] {
		if count != 0 {
			c.excluded[k] = true
			for _, row := range c.formula {
				row[k] = 0
			}
		}
	}
	c.drop(j)
}

// verifiedAmount is the amount of component j, unless the moles that it came from show it to be wrong.
// A trace of net charge, for one, is lost if the simplex method passes through a gas that is full of ions.
func (c *components) verifiedAmount(j int, moles []float64) float64 {
	sum, size := 0.0, 0.0
	for k, count := range c.formula[j] {
		sum, size = sum+count*moles[k], size+math.Abs(count*moles[k])
	}
	switch rounding := amountRounding * size; {
	case math.Abs(sum-c.amounts[j]) <= rounding:
		return c.amounts[j]
	case math.Abs(sum) <= rounding:
		return 0
	}
	return sum
}
