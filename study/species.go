package study

import (
	"cmp"
	"slices"
	"strings"

	"github.com/exp4/exp4/mechanism"
)

// speciesNames finds the species of files in the mechanism.
type speciesNames struct {
	mech      *mechanism.Mechanism
	aliasTerm string
	aliases   map[string]string // by the name in upper case
	unused    map[string]string // of those, as they were typed
	known     map[string]lookup // since the search for names like an unknown one is slow
}

type lookup struct {
	index int
	err   error
}

func newSpeciesNames(m *mechanism.Mechanism, o ValidationOptions) (speciesNames, error) {
	n := speciesNames{m, cmp.Or(o.AliasTerm, "the alias"), map[string]string{}, map[string]string{}, map[string]lookup{}}
	for name, species := range o.Aliases {
		if _, err := m.SpeciesIndex(species); err != nil {
			return n, inputErrorf("%s %s=%s: %v", n.aliasTerm, name, species, err)
		}
		if _, twice := n.aliases[strings.ToUpper(name)]; twice {
			return n, inputErrorf("%s names %s twice", n.aliasTerm, strings.ToUpper(name))
		}
		n.aliases[strings.ToUpper(name)], n.unused[strings.ToUpper(name)] = species, name
	}
	return n, nil
}

func (n speciesNames) index(name string) (int, error) {
	found, known := n.known[name]
	if !known {
		delete(n.unused, strings.ToUpper(name))
		found.index, found.err = n.mech.SpeciesIndex(cmp.Or(n.aliases[strings.ToUpper(name)], name))
		n.known[name] = found
	}
	return found.index, found.err
}

// excitedMarks are what files and mechanisms add to OH and CH for the state that emits light.
var excitedMarks = []string{"*", "EX", "V"}

// target is index, but takes an excited radical by another of its names or, failing that, its ground state.
func (n speciesNames) target(name string) (k int, isGroundState bool, err error) {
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
