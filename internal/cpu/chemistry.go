package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/mechanism"
)

type vec = lanes.Vec

// chemistry evaluates the rates of progress at one state per lane.
type chemistry struct {
	*kinetics.Tables
	floor float64 // of kinetics.Power, as a mole fraction

	temperature [lanes.Width]kinetics.Temperature
	total       vec // concentration

	// By species, with a neutral entry after the last for a Row's empty slots.
	concentration []vec
	energy        []vec // u/RT
	capacity      []vec // cp/R
	// affinity is (exp(g/RT)·RT/P0)^¼. Its products give every 1/Kc, and the
	// root keeps those of large, cold molecules in range.
	affinity, inverseAffinity []vec

	// By row: first k and its derivatives, and then q and its.
	value, byT []vec
	byDensity  []vec // by ln ρ, at a fixed composition
	byTotal    []vec // by the total concentration, as a collider
	partials   []vec
}

func newChemistry(t *kinetics.Tables, floor float64) chemistry {
	c := chemistry{Tables: t, floor: floor, partials: make([]vec, len(t.PartialSpecies))}
	allocate(t.Species+1, &c.concentration, &c.energy, &c.capacity, &c.affinity, &c.inverseAffinity)
	allocate(len(t.Rows), &c.value, &c.byT, &c.byDensity, &c.byTotal)
	one := lanes.Splat(1)
	c.concentration[t.Species], c.affinity[t.Species], c.inverseAffinity[t.Species] = one, one, one
	return c
}

func allocate(n int, vectors ...*[]vec) {
	for _, v := range vectors {
		*v = make([]vec, n)
	}
}

// setState takes z and T from y; moles is Σ z.
func (c *chemistry) setState(y []vec, density, moles vec) {
	c.total = lanes.Mul(&density, &moles)
	lanes.ScaleTo(c.concentration[:c.Species], density, y)
	for l, temperature := range y[c.Species] {
		t := kinetics.NewTemperature(temperature)
		c.temperature[l] = t
		logVolume := t.Log + math.Log(mechanism.GasConstant/mechanism.ReferencePressure)
		for k := range c.Species {
			fit := c.FitAt(k, t.T)
			enthalpy := fit.Enthalpy(t)
			c.energy[k][l], c.capacity[k][l] = enthalpy-1, fit.HeatCapacity(t)
			c.affinity[k][l] = math.Exp((enthalpy - fit.Entropy(t) + logVolume) / 4)
			c.inverseAffinity[k][l] = 1 / c.affinity[k][l]
		}
	}
}

// evaluate leaves q in value, and its derivatives too if they are asked for.
func (c *chemistry) evaluate(derivatives bool) {
	for i := range c.Rows {
		c.coefficient(i, derivatives)
		if c.powerLawOf(&c.Rows[i]) != nil {
			c.powerLaw(i, derivatives)
		} else {
			c.massAction(i, derivatives)
		}
	}
}

// sum is Σ Value·x[Index].
func sum(terms []kinetics.Term, x []vec) vec {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	for i := range terms {
		a, b := terms[i].Value, &x[terms[i].Index]
		s0, s1, s2, s3 = s0+a*b[0], s1+a*b[1], s2+a*b[2], s3+a*b[3]
		s4, s5, s6, s7 = s4+a*b[4], s5+a*b[5], s6+a*b[6], s7+a*b[7]
	}
	return vec{s0, s1, s2, s3, s4, s5, s6, s7}
}
