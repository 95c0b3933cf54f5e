package mixture

import (
	"errors"
	"math"
)

// oxygenPerAtom is the O2 that an atom takes on burning to CO2, H2O or SO2.
// Every other element, nitrogen included, takes none.
var oxygenPerAtom = map[string]float64{"C": 1, "H": 0.25, "S": 1, "O": -0.5}

// balanceOxygen finds the stoichiometric ratio.
func (x *Mixture) balanceOxygen() error {
	for _, k := range x.mech.UnknownSpecies() {
		if x.fuel[k] != 0 || x.oxidizer[k] != 0 {
			return lacksElements("an equivalence ratio", x.mech.Species[k])
		}
	}
	demand, supply := x.oxygenDemand(x.fuel), -x.oxygenDemand(x.oxidizer)
	const rounding = 1e-14
	if demand < -rounding {
		return errors.New("the fuel holds more oxygen than it can burn, so it has no equivalence ratio")
	}
	if supply <= rounding {
		return errors.New("the oxidizer has no oxygen to spare, so there is no equivalence ratio")
	}
	x.stoichiometric = max(demand, 0) / supply
	return nil
}

// oxygenDemand is the moles of O2 that one mole of a gas lacks to burn completely.
func (x *Mixture) oxygenDemand(moles []float64) (demand float64) {
	for e, element := range x.mech.Elements {
		for k, species := range x.mech.Species {
			demand += moles[k] * species.Atoms[e] * oxygenPerAtom[element.Symbol]
		}
	}
	return demand
}

// blend returns the mass fractions of the fuel and the oxidizer at an equivalence ratio.
func (x *Mixture) blend(phi float64) []float64 {
	share := math.NaN() // of fuel
	switch {
	case phi == 0:
		share = 0
	case phi > 0:
		share = phi / (phi + x.stoichiometric)
	}
	y := make([]float64, len(x.fuel))
	for k := range y {
		y[k] = share*x.fuel[k] + (1-share)*x.oxidizer[k]
	}
	MolesToMass(x.mech, y)
	return y
}
