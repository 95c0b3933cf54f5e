package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
)

type vec = lanes.Vec

var one = lanes.Splat(1)

// chemistry evaluates the rates of progress at one state per lane.
type chemistry struct {
	*lanes.Unit
	program
	*gas
	floor float64 // of kinetics.Power, as a mole fraction

	species       []species // and a neutral one, for empty slots
	concentration []vec     // and the total

	// Each exponent and then each slot's k, and their derivatives by T.
	coefficients, slopes []vec
	blended, blendSlopes []vec
	// Each distinct M, and the logarithm of the loggedColliders.
	collider, logCollider []vec
	// By slot: the derivative of k and then q by M, that of k by ln ρ, and q/k.
	byCollider, densitySlopes, netProducts []vec
	polynomials                            []polynomial // scratch for a Chebyshev rate

	// By row: q, and its derivatives by T and, at a fixed composition, by ln ρ.
	// The last is less 2q, which leaves nothing of it for most rows.
	progress, byT, byDensity []vec
	partials                 []vec // those of the Tables, and then byCollider
	factors                  []vec // by row, or nil if no rate is scaled
}

// gas is the state as a whole. It holds no pointer, so that Go aligns it to a cache line.
type gas struct {
	temperature, inverseT, logT        vec
	density, inverseDensity, moles     vec // the last is Σ z
	logPressure                        vec // of the rate that is being evaluated
	heatCapacity, energy, reactionHeat vec // Σ z c, T Σ z e and Σ e z′
	// loss is the heat and work that the gas gives off, over R T and per mass.
	loss vec
	// lossSlopes are those of T·loss. Terms add to both.
	logDensitySlopes, lossSlopes slopes
	basis                        basis
	// flowWork is what e and c have beyond u/RT and cv/R.
	flowWork vec
	// held is P/R at constant pressure, and the density at t = 0 otherwise.
	held vec
}

// slopes are derivatives by the unknowns after the species.
type slopes struct{ byT, byClock, byMoles vec }

type species struct {
	concentration vec
	// gibbs is (exp(g/RT)·RT/P0)^¼. Its products give every 1/Kc, and the
	// root keeps those of large, cold molecules in range.
	gibbs, inverseGibbs     vec
	energy                  vec // u/RT
	capacity, capacitySlope vec // cv/R
}

func newChemistry(p *program, floor float64) chemistry {
	slots, partials := p.slotCount, len(p.PartialSpecies)
	c := chemistry{Unit: new(lanes.Unit), program: *p, gas: new(gas), floor: floor, species: make([]species, p.Species+1)}
	allocate(p.Species+1, &c.concentration)
	allocate(len(p.exponents)+slots, &c.coefficients, &c.slopes)
	allocate(p.blendCount, &c.blended, &c.blendSlopes)
	allocate(p.colliderCount, &c.collider, &c.logCollider)
	allocate(slots, &c.densitySlopes, &c.netProducts)
	allocate(len(p.Rows), &c.progress, &c.byT, &c.byDensity)
	allocate(partials+slots, &c.partials)
	c.polynomials = make([]polynomial, p.polynomialCount)
	c.byCollider = c.partials[partials:]
	c.species[p.Species] = species{concentration: one, gibbs: one, inverseGibbs: one}
	return c
}

func allocate(n int, vectors ...*[]vec) {
	for _, v := range vectors {
		*v = make([]vec, n)
	}
}

// setStateGo takes z and T from y, once the density and Σ z are set.
//
//lanes:kernel setState
func (c *chemistry) setStateGo(y []vec) {
	g, n := c.gas, len(c.species)-1
	for l := range lanes.Width {
		t, total := y[n][l], g.density[l]*g.moles[l]
		g.temperature[l], g.inverseT[l], g.logT[l] = t, 1/t, math.Log(t)
		g.inverseDensity[l], c.concentration[n][l] = 1/g.density[l], total
	}
	for k := range n {
		s, z, concentration := &c.species[k], &y[k], &c.concentration[k]
		for l := range lanes.Width {
			x := g.density[l] * z[l]
			s.concentration[l], concentration[l] = x, x
		}
	}
}

// evaluate sets each row's q at y, and its derivatives too if they are asked for.
func (c *chemistry) evaluate(y []vec, derivatives bool) {
	c.setState(y)
	c.setThermo(derivatives)
	c.setCoefficients(derivatives)
	if derivatives {
		c.react(c.massAction[:c.bimolecular], true)
		c.differentiateBimolecular()
		c.react(c.massAction[c.twoWay:], true)
	} else {
		c.reactPairs()
		c.react(c.massAction[c.twoWay:], false)
	}
	for _, row := range c.powerLaws {
		c.powerLaw(&c.reactions[row], derivatives)
	}
	if derivatives {
		c.chainColliders()
		c.chainBurkeColliders()
	}
	if c.factors != nil {
		c.scale(derivatives)
	}
}
