package mixture

import (
	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/mechanism"
)

// Normalize divides fractions by their sum, in place.
func Normalize(fractions []float64) {
	sum := floats.Sum(fractions)
	for k := range fractions {
		fractions[k] /= sum
	}
}

// MolesToMass turns amounts in moles into mass fractions, in place.
func MolesToMass(m *mechanism.Mechanism, fractions []float64) {
	for k := range fractions {
		fractions[k] *= m.Species[k].Weight
	}
	Normalize(fractions)
}

// MassToMoles turns masses into mole fractions, in place.
func MassToMoles(m *mechanism.Mechanism, fractions []float64) {
	mass, moles := 0.0, 0.0
	for _, fraction := range fractions {
		mass += fraction
	}
	for k := range fractions {
		fractions[k] = fractions[k] * (1 / mass) / m.Species[k].Weight
		moles += fractions[k]
	}
	for k := range fractions {
		fractions[k] /= moles
	}
}
