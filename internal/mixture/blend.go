package mixture

import (
	"errors"

	"github.com/exp4/exp4/mechanism"
)

// oxygenPerAtom is the O2 that an atom takes on burning to CO2, H2O or SO2.
// Every other element, nitrogen included, takes none.
var oxygenPerAtom = map[string]float64{"C": 1, "H": 0.25, "S": 1, "O": -0.5}

// Blend is a fuel and an oxidizer, to be mixed at any equivalence ratio.
type Blend struct {
	mech           *mechanism.Mechanism
	fuel, oxidizer []float64
	// stoichiometric is the moles of oxidizer that burn one mole of fuel.
	stoichiometric float64
}

// NewBlend takes the mole fractions of the two streams.
func NewBlend(m *mechanism.Mechanism, fuel, oxidizer []float64) (*Blend, error) {
	demand, supply := oxygenDemand(m, fuel), -oxygenDemand(m, oxidizer)
	const rounding = 1e-14
	if demand < -rounding {
		return nil, errors.New("the fuel holds more oxygen than it can burn, so it has no equivalence ratio")
	}
	if supply <= rounding {
		return nil, errors.New("the oxidizer has no oxygen to spare, so there is no equivalence ratio")
	}
	return &Blend{m, fuel, oxidizer, max(demand, 0) / supply}, nil
}

// oxygenDemand is the moles of O2 that one mole of the mixture lacks to burn completely.
func oxygenDemand(m *mechanism.Mechanism, moles []float64) float64 {
	demand := 0.0
	for e, element := range m.Elements {
		for k, species := range m.Species {
			demand += moles[k] * species.Atoms[e] * oxygenPerAtom[element.Symbol]
		}
	}
	return demand
}

// MassFractions fills y with the mixture at the equivalence ratio phi ≥ 0.
func (b *Blend) MassFractions(phi float64, y []float64) {
	share := 0.0 // of fuel, by moles
	if phi > 0 {
		share = phi / (phi + b.stoichiometric)
	}
	for k := range y {
		y[k] = share*b.fuel[k] + (1-share)*b.oxidizer[k]
	}
	MolesToMass(b.mech, y)
}
