package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/mechanism"
)

const (
	sourcePrefix = "source_"
	// ofEnergy stands for the species of the column source_energy.
	ofEnergy = -1
)

var (
	speciesSource = quantity{kind: units.Rate}
	energySource  = quantity{symbol: sourcePrefix + "energy", word: sourcePrefix + "energy", kind: units.PowerPerMass}
)

func hasSourcePrefix(heading string) bool {
	return strings.EqualFold(heading[:min(len(heading), len(sourcePrefix))], sourcePrefix)
}

// locateSources takes every column source_* for one, lest a misspelt source pass for zero.
func locateSources(m *mechanism.Mechanism, header []string) (sources []column, err error) {
	for i, heading := range header {
		if !hasSourcePrefix(heading) {
			continue
		}
		c, err := locateSource(m, i, heading)
		if err != nil {
			return nil, fmt.Errorf("column %.60s: %w", heading, err)
		}
		if twin := slices.IndexFunc(sources, func(other column) bool { return other.species == c.species }); twin >= 0 {
			return nil, fmt.Errorf("columns %s and %s give the same source", sources[twin].heading, heading)
		}
		sources = append(sources, c)
	}
	return sources, nil
}

func locateSource(m *mechanism.Mechanism, index int, heading string) (c column, err error) {
	if !energySource.matches(heading) {
		return locateSpecies(m, index, heading, sourcePrefix, speciesSource)
	}
	c = column{index: index, heading: heading, quantity: energySource, species: ofEnergy}
	_, c.symbol = splitUnit(heading)
	c.unit, err = energySource.unit(c.symbol)
	return c, err
}

// SourceNames lists the columns that give the source of a species or of energy, whether or not they are read.
func (r *StateReader) SourceNames() (names []string) {
	lookalikes := 0
	for i, heading := range r.layout.header {
		if !hasSourcePrefix(heading) || lookalikes == maxLookalikes {
			continue
		}
		if _, err := locateSource(r.mech, i, heading); err == nil {
			names = append(names, heading)
		} else {
			lookalikes++
		}
	}
	return names
}

// readSources fills in those of row i.
func (l *layout) readSources(row cells, states *States, i int) (err error) {
	for k := 0; k < len(l.sources) && err == nil; k++ {
		if c := &l.sources[k]; c.species == ofEnergy {
			states.EnergySources[i], err = row.number(c)
		} else {
			RowOf(states.Sources, i, states.Len())[c.species], err = row.number(c)
		}
	}
	return err
}
