package kinetics

import (
	"math"

	"github.com/exp4/exp4/mechanism"
)

// valences are the oxidation states of the elements in burnt gas. Any other
// element, nitrogen included, counts as inert.
var valences = map[string]float64{
	"H": 1, "D": 1, "Tr": 1, "Li": 1, "Na": 1, "K": 1,
	"Be": 2, "Mg": 2, "Ca": 2, "Zn": 2,
	"B": 3, "Al": 3, "Fe": 3,
	"C": 4, "Si": 4, "S": 4, "Ti": 4, "Zr": 4, "P": 5,
	"O": -2, "F": -1, "Cl": -1, "Br": -1, "I": -1,
}

func (t *Tables) addSpecies(m *mechanism.Mechanism) {
	t.Species = len(m.Species)
	for _, species := range m.Species {
		t.FitsPerSpecies = max(t.FitsPerSpecies, len(species.Thermo))
	}
	for _, species := range m.Species {
		t.Weights = append(t.Weights, species.Weight)
		t.addFits(species.Thermo)
		valence, pending := 0.0, 0.0
		holdsFuel := false
		for e, atoms := range species.Atoms {
			valence += atoms * valences[m.Elements[e].Symbol]
			holdsFuel = holdsFuel || atoms*valences[m.Elements[e].Symbol] > 0
		}
		if holdsFuel {
			pending = max(-valence, 0)
		}
		t.Valences, t.PendingValences = append(t.Valences, valence), append(t.PendingValences, pending)
	}
	t.addElements(m)
}

func (t *Tables) addFits(fits []mechanism.ThermoFit) {
	last := len(fits) - 1
	for i := range t.FitsPerSpecies {
		fit := Fit{TMax: math.MaxFloat64, A: fits[min(i, last)].A}
		if i < last {
			fit.TMax = fits[i].TMax
		}
		t.Fits = append(t.Fits, fit)
	}
}

// FitAt gives the polynomial of a species that applies at a temperature.
func (t *Tables) FitAt(species int, temperature float64) *Fit {
	i := species * t.FitsPerSpecies
	for last := i + t.FitsPerSpecies - 1; i < last && temperature > t.Fits[i].TMax; {
		i++
	}
	return &t.Fits[i]
}

// Temperature is T with the functions of it that every fit and rate needs.
type Temperature struct{ T, Inverse, Log float64 }

// NewTemperature prepares T.
func NewTemperature(t float64) Temperature { return Temperature{t, 1 / t, math.Log(t)} }

// HeatCapacity is cp/R.
func (f *Fit) HeatCapacity(t Temperature) float64 {
	a, x, r := &f.A, t.T, t.Inverse
	return r*(a[1]+r*a[0]) + a[2] + x*(a[3]+x*(a[4]+x*(a[5]+x*a[6])))
}

// HeatCapacitySlope is d(cp/R)/dT.
func (f *Fit) HeatCapacitySlope(t Temperature) float64 {
	a, x, r := &f.A, t.T, t.Inverse
	return -r*r*(a[1]+2*r*a[0]) + a[3] + x*(2*a[4]+x*(3*a[5]+x*4*a[6]))
}

// Enthalpy is h/RT.
func (f *Fit) Enthalpy(t Temperature) float64 {
	a, x, r := &f.A, t.T, t.Inverse
	return r*(a[7]+a[1]*t.Log-r*a[0]) + a[2] + x*(a[3]*(1./2)+x*(a[4]*(1./3)+x*(a[5]*(1./4)+x*a[6]*(1./5))))
}

// Entropy is s/R at the reference pressure.
func (f *Fit) Entropy(t Temperature) float64 {
	a, x, r := &f.A, t.T, t.Inverse
	return -r*(a[1]+r*a[0]*(1./2)) + a[2]*t.Log + a[8] + x*(a[3]+x*(a[4]*(1./2)+x*(a[5]*(1./3)+x*a[6]*(1./4))))
}

// Moles sets z from mass fractions, which it divides by their sum and repairs, and returns Σ z.
func (t *Tables) Moles(z, y []float64) (total float64) {
	scale := 1 / sum(y)
	for k, fraction := range y {
		z[k] = fraction * scale
	}
	t.Repair(z[:t.Species], y)
	for k, weight := range t.Weights {
		z[k] /= weight
		total += z[k]
	}
	return total
}

// MassFractions sets y from z, and returns Σ z. It repairs y to the elements of the system's
// start, if the mechanism conserves them.
func (t *Tables) MassFractions(y, z, start []float64) (total float64) {
	for k, weight := range t.Weights {
		y[k] = max(z[k]*weight, 0)
	}
	if t.Balanced {
		t.Repair(y, start)
	}
	for k, weight := range t.Weights {
		total += y[k] / weight
	}
	return total
}
