package mechanism

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// SpeciesIndex returns the position of a species in m.Species. A name that has
// no exact match may be in any letter case, provided that only one species fits.
func (m *Mechanism) SpeciesIndex(name string) (int, error) {
	if i := slices.IndexFunc(m.Species, func(s Species) bool { return s.Name == name }); i >= 0 {
		return i, nil
	}
	var matches []string
	index := -1
	for i, s := range m.Species {
		if strings.EqualFold(s.Name, name) {
			matches, index = append(matches, s.Name), i
		}
	}
	if len(matches) == 1 {
		return index, nil
	}
	if len(matches) > 1 {
		return -1, fmt.Errorf("species %q is ambiguous: it could be %s", name, strings.Join(matches, " or "))
	}
	if near := m.nearestNames(name); len(near) > 0 {
		return -1, fmt.Errorf("unknown species %q (nearest: %s)", name, strings.Join(near, ", "))
	}
	return -1, fmt.Errorf("unknown species %q", name)
}

// UnknownSpecies returns the positions of the species that hold UnknownElement, in order.
func (m *Mechanism) UnknownSpecies() (species []int) {
	e := slices.IndexFunc(m.Elements, func(e Element) bool { return e.Symbol == UnknownElement })
	for k, s := range m.Species {
		if e >= 0 && s.Atoms[e] != 0 {
			species = append(species, k)
		}
	}
	return species
}

// nearestNames returns the three names that take the fewest edits to reach.
func (m *Mechanism) nearestNames(name string) []string {
	if len(name) > maxNameLength {
		return nil
	}
	names := make([]string, len(m.Species))
	distance := make(map[string]int, len(names))
	for i, s := range m.Species {
		names[i] = s.Name
		distance[s.Name] = levenshtein.ComputeDistance(strings.ToUpper(name), strings.ToUpper(s.Name))
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return names[:min(3, len(names))]
}
