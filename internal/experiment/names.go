package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/exp4/exp4/mechanism"
)

// names finds the species of files in the mechanism.
type names struct {
	mech    *mechanism.Mechanism
	aliases map[string]int    // by the name in upper case
	unused  map[string]string // of those, as they were typed
	known   map[string]lookup
}

type lookup struct {
	index int
	err   error
}

func newNames(m *mechanism.Mechanism, aliases map[string]string) (names, error) {
	n := names{m, map[string]int{}, map[string]string{}, map[string]lookup{}}
	for name, species := range aliases {
		k, err := m.SpeciesIndex(species)
		if err != nil {
			return n, fmt.Errorf("--species %s=%s: %w", name, species, err)
		}
		n.aliases[strings.ToUpper(name)], n.unused[strings.ToUpper(name)] = k, name
	}
	return n, nil
}

func (n names) index(name string) (int, error) {
	if k, aliased := n.aliases[strings.ToUpper(name)]; aliased {
		delete(n.unused, strings.ToUpper(name))
		return k, nil
	}
	found, known := n.known[name]
	if !known {
		found.index, found.err = n.mech.SpeciesIndex(name)
		n.known[name] = found
	}
	return found.index, found.err
}

// excitedMarks are what files and mechanisms add to OH and CH for the state that emits light.
var excitedMarks = []string{"*", "EX", "V"}

// target is index, but takes an excited radical by another of its names or, failing that, its ground state.
func (n names) target(name string) (k int, grounded bool, err error) {
	k, err = n.index(name)
	upper := strings.ToUpper(name)
	if err == nil || !strings.HasPrefix(upper, "OH") && !strings.HasPrefix(upper, "CH") || !slices.Contains(excitedMarks, upper[2:]) {
		return k, false, err
	}
	ground, noGround := n.index(upper[:2])
	if noGround != nil {
		return k, false, err
	}
	for _, mark := range excitedMarks {
		if k, err := n.index(upper[:2] + mark); err == nil && slices.Equal(n.mech.Species[k].Atoms, n.mech.Species[ground].Atoms) {
			return k, false, nil
		}
	}
	return ground, true, nil
}
