package mixture

import (
	"fmt"
	"slices"

	"github.com/exp4/exp4/mechanism"
)

// CheckProgress refuses a mechanism whose progress of burning cannot be followed, as ignition delays need,
// because a species of unknown elements reacts. It has no Valence, so a cool flame could pass for ignition.
func CheckProgress(m *mechanism.Mechanism) error {
	return checkInert(m, "an ignition delay")
}

// CheckEquilibrium refuses a mechanism that has no equilibrium, because the elements of its species are unknown.
// One such species that does not react does no harm, since nothing else is made of its element.
func CheckEquilibrium(m *mechanism.Mechanism) error {
	const purpose = "an equilibrium"
	if unknown := m.UnknownSpecies(); len(unknown) > 1 {
		return lacksElements(purpose, m.Species[unknown[0]])
	}
	return checkInert(m, purpose)
}

// checkInert refuses a species of unknown elements that takes part in a reaction.
func checkInert(m *mechanism.Mechanism, purpose string) error {
	unknown := m.UnknownSpecies()
	if unknown == nil {
		return nil
	}
	for _, r := range m.Reactions {
		for _, t := range slices.Concat(r.Reactants, r.Products) {
			if _, found := slices.BinarySearch(unknown, t.Species); found {
				return lacksElements(purpose, m.Species[t.Species])
			}
		}
	}
	return nil
}

func lacksElements(purpose string, s mechanism.Species) error {
	return fmt.Errorf("%s needs the elements of %s, which are unknown; add them to its thermo data", purpose, s.Name)
}
