package mixture

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/mechanism"
)

// components writes every species as a combination of a few of them, one for each independent element.
// Conserving these is conserving the elements. But if they are the most plentiful species, each balance
// has terms of its own size only: in cold, stoichiometric products, that of O2 holds no H2O.
type components struct {
	// species has the index of each component, and formula[j][k] the moles of component j that make one of species k.
	species []int
	formula [][]float64
	// determinant is that of the components' atoms, in units that make those whole numbers. It is a common
	// denominator of the formulas, which so stay exact however often they are rewritten.
	determinant float64
	// amounts are the moles of a gas that has the wanted elements and no other species. None is negative.
	amounts []float64
	// excluded marks the species that no such gas can hold. Their formulas are zero.
	excluded []bool

	// Scratch.
	order   []int
	doubted []bool
	change  []float64
}

// nearestFraction removes from x, a sum of terms of some size, the rounding that parts it from a multiple of 1/denominator.
func nearestFraction(x, size, denominator float64) float64 {
	rounding := 1e-10 * math.Abs(size)
	if math.Abs(x) <= rounding {
		return 0
	}
	if exact := math.RoundToEven(x*denominator) / denominator; math.Abs(x-exact) <= rounding {
		return exact
	}
	return x
}

// commonDenominator is the least number that makes some counts whole, as 10 does those of a lumped fuel C10.3H20.5.
func commonDenominator(counts []float64) float64 {
	const most = 1e4
	denominator := 1.0
	isFraction := func(count float64) bool { return math.Abs(math.Remainder(count*denominator, 1)) > 1e-9 }
	for denominator < most && slices.ContainsFunc(counts, isFraction) {
		denominator++
	}
	return denominator
}

// newComponents reduces the matrix of atoms, and so drops the elements that are unused or tied to others.
func newComponents(m *mechanism.Mechanism) *components {
	n, elements := len(m.Species), len(m.Elements)
	c := &components{
		determinant: 1, species: make([]int, elements), amounts: make([]float64, elements),
		excluded: make([]bool, n), doubted: make([]bool, n), change: make([]float64, n),
	}
	for e := range elements {
		row := make([]float64, n)
		for k, s := range m.Species {
			row[k] = s.Atoms[e]
		}
		c.formula, c.determinant = append(c.formula, row), c.determinant*commonDenominator(row)
	}
	for j := elements - 1; j >= 0; j-- {
		if k := slices.IndexFunc(c.formula[j], func(count float64) bool { return count != 0 }); k >= 0 {
			c.exchange(j, k)
		} else {
			c.drop(j)
		}
	}
	return c
}

// reset makes c a copy of components of the same mechanism, in its own memory.
func (c *components) reset(to *components) {
	c.species, c.amounts = append(c.species[:0], to.species...), append(c.amounts[:0], to.amounts...)
	c.formula, c.determinant = c.formula[:len(to.formula)], to.determinant
	for j, row := range to.formula {
		copy(c.formula[j], row)
	}
	clear(c.excluded)
}

// exchange makes species k the component j, which it must hold. It leaves the amounts to the caller.
func (c *components) exchange(j, k int) {
	pivotRow, pivot := c.formula[j], c.formula[j][k]
	c.determinant = nearestFraction(c.determinant*pivot, c.determinant*pivot, 1)
	for s, count := range pivotRow {
		pivotRow[s] = nearestFraction(count/pivot, count/pivot, c.determinant)
	}
	for i, row := range c.formula {
		if factor := row[k]; i != j && factor != 0 {
			for s, count := range pivotRow {
				if count != 0 {
					row[s] = nearestFraction(row[s]-factor*count, math.Abs(row[s])+math.Abs(factor*count), c.determinant)
				}
			}
		}
	}
	c.species[j] = k
}

// drop removes a component, and puts the last in its place.
func (c *components) drop(j int) {
	last := len(c.species) - 1
	c.species[j], c.amounts[j] = c.species[last], c.amounts[last]
	c.formula[j], c.formula[last] = c.formula[last], c.formula[j]
	c.species, c.amounts, c.formula = c.species[:last], c.amounts[:last], c.formula[:last]
}

// ofFormation sets dst to each species' value less that of its components.
func (c *components) ofFormation(dst, values []float64) {
	copy(dst, values)
	for j, row := range c.formula {
		floats.AddScaled(dst, -values[c.species[j]], row)
	}
}

// follow exchanges components until no species is far more plentiful than one that it holds.
// It leaves the amounts to the caller.
func (c *components) follow(logMoles []float64) {
	const margin = 1 // keeps two species of about one size from taking turns
	for again := true; again; {
		again = false
		for j, row := range c.formula {
			best, most := -1, logMoles[c.species[j]]+margin
			for k, amount := range logMoles {
				if amount > most && row[k] != 0 {
					best, most = k, amount
				}
			}
			if best >= 0 {
				c.exchange(j, best)
				again = true
			}
		}
	}
}
