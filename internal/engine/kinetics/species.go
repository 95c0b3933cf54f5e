package kinetics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/mixture"
)

func (t *Tables) addSpecies(m *mechanism.Mechanism) {
	t.Species = len(m.Species)
	for _, species := range m.Species {
		t.FitsPerSpecies = max(t.FitsPerSpecies, len(species.Thermo))
	}
	for k, species := range m.Species {
		t.Weights = append(t.Weights, species.Weight)
		t.addFits(k, species.Thermo)
		t.Thermo = append(t.Thermo, mechanism.Species{Thermo: slices.Clone(species.Thermo)})
		valence, pending := 0.0, 0.0
		holdsFuel := false
		for e, atoms := range species.Atoms {
			valence += atoms * mixture.Valence(m.Elements[e].Symbol)
			holdsFuel = holdsFuel || atoms*mixture.Valence(m.Elements[e].Symbol) > 0
		}
		if holdsFuel {
			pending = max(-valence, 0)
		}
		t.Valences, t.PendingValences = append(t.Valences, valence), append(t.PendingValences, pending)
	}
	t.addElements(m)
}

func (t *Tables) addFits(species int, fits []mechanism.ThermoFit) {
	last := len(fits) - 1
	for i := range t.FitsPerSpecies {
		fit := Fit{TMax: math.MaxFloat64, A: fits[min(i, last)].A}
		if i < last {
			fit.TMax = fits[i].TMax
			_, below, _ := mechanism.Species{Thermo: fits[i : i+1]}.Properties(fit.TMax)
			_, above, _ := mechanism.Species{Thermo: fits[i+1 : i+2]}.Properties(fit.TMax)
			t.Joints = append(t.Joints, Joint{T: fit.TMax, Jump: (above - below) * fit.TMax, Species: species})
		}
		t.Fits = append(t.Fits, fit)
	}
}

// Moles sets z from mass fractions, which it divides by their sum and repairs, and returns Σ z.
func (t *Tables) Moles(z, y []float64) (total float64) {
	t.Physical(z[:t.Species], y)
	for k, weight := range t.Weights {
		z[k] /= weight
		total += z[k]
	}
	return total
}

// IsPhysical reports whether Physical would change mass fractions only by rounding.
func (t *Tables) IsPhysical(y []float64) bool {
	return slices.Min(y) >= 0 && math.Abs(sum(y)-1) <= RoundingDrift
}

// Physical sets y to the given mass fractions, divided by their sum and repaired.
func (t *Tables) Physical(y, given []float64) {
	scale := 1 / sum(given)
	for k, fraction := range given {
		y[k] = fraction * scale
	}
	t.Repair(y, given)
}

// MassFractions sets y from z, and returns Σ z. It repairs y to the elements of the system's
// start, if the mechanism conserves them. A system that is fed has no start, and its y is each
// species' share of the mass. Negative amounts count as none.
func (t *Tables) MassFractions(y, z, start []float64) (total float64) {
	mass, y, z := 0.0, y[:len(t.Weights)], z[:len(t.Weights)]
	for k, weight := range t.Weights { // in one pass, since each sample of a trajectory takes it
		amount := z[k]
		if amount <= 0 {
			amount = 0
		}
		y[k] = amount * weight
		mass, total = mass+y[k], total+amount
	}
	if start == nil {
		floats.Scale(1/mass, y)
	} else if t.Balanced && !(math.Abs(mass-1) <= RoundingDrift) {
		t.Repair(y, start)
		total = 0
		for k, weight := range t.Weights {
			total += y[k] / weight
		}
	}
	return total
}
