package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/mechanism"
)

// root turns a natural logarithm into log₂ of the fourth root.
const root = math.Log2E / 4

// fit is a kinetics.Fit of cv/R, whose last coefficient is the constant in log₂ gibbs.
type fit kinetics.Fit

func newFit(f kinetics.Fit) fit {
	f.A[2]--
	f.A[8] = (1 - f.A[8] + math.Log(mechanism.GasConstant/mechanism.ReferencePressure)) * root
	return fit(f)
}

// basis has the functions of T that the coefficients of a fit multiply, by their number.
type basis struct {
	capacity, capacitySlope, energy, logGibbs [8]vec
}

func (c *chemistry) setThermo(derivatives bool) {
	c.thermo(derivatives)
	if c.inversePowers {
		c.addInversePowers(derivatives)
	}
	c.setGibbsFactors()
}

// fitsOf gives the polynomials of the species whose first one has that number.
func (c *chemistry) fitsOf(first int) []fit { return c.fits[first : first+c.fitsPerSpecies] }

// thermoGo evaluates the terms that all NASA polynomials have. It leaves log₂ gibbs in gibbs.
//
//lanes:kernel thermo
func (c *chemistry) thermoGo(derivatives bool) {
	b, all, first := &c.basis, c.species[:len(c.species)-1], 0
	for l := range lanes.Width {
		t := c.temperature[l]
		t2 := t * t
		t3, t4 := t2*t, t2*t2
		b.capacity[3][l], b.capacity[4][l], b.capacity[5][l], b.capacity[6][l] = t, t2, t3, t4
		b.capacitySlope[4][l], b.capacitySlope[5][l], b.capacitySlope[6][l] = 2*t, 3*t2, 4*t3
		b.energy[3][l], b.energy[4][l], b.energy[5][l], b.energy[6][l] = t*(1./2), t2*(1./3), t3*(1./4), t4*(1./5)
		b.logGibbs[3][l], b.logGibbs[4][l], b.logGibbs[5][l], b.logGibbs[6][l] = t*(-root/2), t2*(-root/6), t3*(-root/12), t4*(-root/20)
		b.logGibbs[2][l], b.logGibbs[7][l], b.energy[7][l] = (1-c.logT[l])*root, c.inverseT[l]*root, c.inverseT[l]
	}
	for k := range all {
		s, fits := &all[k], c.fitsOf(first)
		first += len(fits)
		for l := range lanes.Width {
			a := &fits[0].A
			a2, a3, a4, a5, a6, a7, a8 := a[2], a[3], a[4], a[5], a[6], a[7], a[8]
			for i := range len(fits) - 1 {
				if above := &fits[i+1].A; b.capacity[3][l] > fits[i].TMax {
					a2, a3, a4, a5 = above[2], above[3], above[4], above[5]
					a6, a7, a8 = above[6], above[7], above[8]
				}
			}
			s.capacity[l] = a2 + a3*b.capacity[3][l] + a4*b.capacity[4][l] + a5*b.capacity[5][l] + a6*b.capacity[6][l]
			s.energy[l] = a2 + a3*b.energy[3][l] + a4*b.energy[4][l] + a5*b.energy[5][l] + a6*b.energy[6][l] + a7*b.energy[7][l]
			s.gibbs[l] = a8 + a2*b.logGibbs[2][l] + a3*b.logGibbs[3][l] + a4*b.logGibbs[4][l] +
				(a5*b.logGibbs[5][l] + a6*b.logGibbs[6][l] + a7*b.logGibbs[7][l])
			if derivatives {
				s.capacitySlope[l] = a3 + a4*b.capacitySlope[4][l] + a5*b.capacitySlope[5][l] + a6*b.capacitySlope[6][l]
			}
		}
	}
}

// addInversePowersGo adds the terms that only nine-coefficient polynomials have.
//
//lanes:kernel addInversePowers
func (c *chemistry) addInversePowersGo(derivatives bool) {
	all, first := c.species[:len(c.species)-1], 0
	for k := range all {
		s, fits := &all[k], c.fitsOf(first)
		first += len(fits)
		for l := range lanes.Width {
			a0, a1, r := fits[0].A[0], fits[0].A[1], c.inverseT[l]
			for i := range len(fits) - 1 {
				if c.temperature[l] > fits[i].TMax {
					a0, a1 = fits[i+1].A[0], fits[i+1].A[1]
				}
			}
			s.capacity[l] += r * (a1 + r*a0)
			s.energy[l] += r * (a1*c.logT[l] - r*a0)
			s.gibbs[l] += r * (a1*(1+c.logT[l]) - r*a0*(1./2)) * root
			if derivatives {
				s.capacitySlope[l] -= r * r * (a1 + 2*r*a0)
			}
		}
	}
}

// setGibbsFactorsGo replaces each log₂ gibbs.
//
//lanes:kernel setGibbsFactors
func (c *chemistry) setGibbsFactorsGo() {
	all := c.species[:len(c.species)-1]
	for k := range all {
		s := &all[k]
		for l := range lanes.Width {
			s.gibbs[l] = math.Exp2(s.gibbs[l])
		}
	}
	for k := range all {
		s := &all[k]
		for l := range lanes.Width {
			s.inverseGibbs[l] = 1 / s.gibbs[l]
		}
	}
}
