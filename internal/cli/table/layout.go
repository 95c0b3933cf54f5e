package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/mechanism"
)

var (
	temperature = quantity{symbol: "T", word: "temperature", kind: units.Temperature, positive: true}
	pressure    = quantity{symbol: "P", word: "pressure", kind: units.Pressure, positive: true}
	density     = quantity{symbol: "D", word: "density", kind: units.Density, positive: true}
	fractions   = map[string]quantity{"Y_": {kind: units.MassFraction}, "X_": {kind: units.MoleFraction}}

	stateNeeds = []requirement{
		{"T", temperature.matches},
		{"P (or D)", func(name string) bool { return pressure.matches(name) || density.matches(name) }},
		{"Y_<species> (or X_<species>)", func(name string) bool { return fractionPrefix(strings.ToUpper(name)) != "" }},
	}
)

// fractionPrefix returns the "Y_" or "X_" that a heading starts with, if any.
func fractionPrefix(heading string) string {
	if strings.HasPrefix(heading, "Y_") || strings.HasPrefix(heading, "X_") {
		return heading[:2]
	}
	return ""
}

// InputSuffix marks a column that gives an input, where a result has taken its name.
const InputSuffix = "_in"

// isEarlierInput reports whether a heading such as Y_CH4_in is a past fraction, which passes through.
func isEarlierInput(m *mechanism.Mechanism, heading string) bool {
	return strings.HasSuffix(strings.ToLower(heading), InputSuffix) && !hasSpecies(m, heading[2:])
}

func hasSpecies(m *mechanism.Mechanism, name string) bool {
	return slices.ContainsFunc(m.Species, func(s mechanism.Species) bool { return strings.EqualFold(s.Name, name) })
}

// layout says what each column of a state table is.
type layout struct {
	header                  []string
	columns                 []column // T, then P or D, then the fractions in the mechanism's order
	numbers                 []column // all that are read: the columns, in the same memory, and then any duration, tau and sources
	duration, residenceTime *column
	sources                 []column
	byDensity               bool
	prefix                  string // "Y_" or "X_"
	extras                  []int  // the columns that pass through
}

// newLayout interprets a header that meets stateNeeds.
func newLayout(m *mechanism.Mechanism, header []string, o Options) (l *layout, err error) {
	l = &layout{header: header}
	second := pressure
	if !slices.ContainsFunc(header, pressure.matches) {
		second, l.byDensity = density, true
	}
	if l.columns, err = locate(header, temperature, second); err != nil {
		return nil, err
	}
	if err := l.locateFractions(m); err != nil {
		return nil, err
	}
	if err := l.locateForcing(m, o); err != nil {
		return nil, err
	}
	taken := map[int]bool{}
	for _, c := range l.columns {
		taken[c.index] = true
	}
	if l.residenceTime != nil {
		taken[l.residenceTime.index] = true
	}
	dropped := map[string]bool{}
	for _, name := range o.Replaced {
		dropped[foldCase(name)] = true
	}
	for i, heading := range header {
		if !taken[i] && !dropped[foldCase(heading)] {
			l.extras = append(l.extras, i)
		}
	}
	return l, nil
}

// locateForcing finds the columns that are read beside the state: tau, and dt and the sources, which pass through too.
func (l *layout) locateForcing(m *mechanism.Mechanism, o Options) (err error) {
	var duration, tau, sources []column
	if o.Durations {
		duration, err = locateDuration(l.header)
	}
	if o.ResidenceTimes && err == nil {
		tau, err = locateResidenceTime(l.header)
	}
	if o.Sources && err == nil {
		sources, err = locateSources(m, l.header)
	}
	l.numbers = slices.Concat(l.columns, duration, tau, sources)
	l.columns, l.sources = l.numbers[:len(l.columns)], l.numbers[len(l.numbers)-len(sources):]
	if duration != nil {
		l.duration = &l.numbers[len(l.columns)]
	}
	if tau != nil {
		l.residenceTime = &l.numbers[len(l.columns)+len(duration)]
	}
	return err
}

// foldCase leaves a single letter alone, since w and U are velocities where W and u are properties.
func foldCase(name string) string {
	if len(name) == 1 {
		return name
	}
	return strings.ToLower(name)
}

func (l *layout) fractions() []column { return l.columns[2:] }

// maxLookalikes bounds the columns such as y_plus, each of which costs a search
// of all the species.
const maxLookalikes = 100

func (l *layout) locateFractions(m *mechanism.Mechanism) error {
	// Beside Y_H2, x_cell and y_plus are positions and not misspelt species.
	hasCapitals := slices.ContainsFunc(l.header, func(heading string) bool { return fractionPrefix(heading) != "" })
	lookalikes := 0
	seen := map[int]string{}
	for i, heading := range l.header {
		prefix := fractionPrefix(strings.ToUpper(heading))
		if prefix == "" || isEarlierInput(m, heading) {
			continue
		}
		c, err := locateSpecies(m, i, heading, prefix, fractions[prefix])
		k := c.species
		switch {
		case err != nil && hasCapitals && fractionPrefix(heading) == "" && lookalikes < maxLookalikes:
			lookalikes++
			continue
		case err != nil:
			return fmt.Errorf("column %.60s: %w", heading, err)
		case l.prefix != "" && prefix != l.prefix:
			return fmt.Errorf("columns %s and %s mix mass and mole fractions; keep one kind", l.fractions()[0].heading, heading)
		case seen[k] != "":
			return fmt.Errorf("columns %s and %s both give %s", seen[k], heading, m.Species[k].Name)
		}
		l.prefix, seen[k] = prefix, heading
		l.columns = append(l.columns, c)
	}
	if l.prefix == "" {
		return fmt.Errorf("the header has no column Y_<species> (or X_<species>); those that end in %s are not part of the state", InputSuffix)
	}
	slices.SortFunc(l.fractions(), func(a, b column) int { return a.species - b.species })
	return nil
}

// locateSpecies reads the heading of a species' column. It prefers the whole text after the
// prefix as a name, since CH2(S) is not CH2 in a unit S.
func locateSpecies(m *mechanism.Mechanism, index int, heading, prefix string, q quantity) (c column, err error) {
	c = column{index: index, heading: heading, quantity: q}
	text := heading[len(prefix):]
	name, symbol := splitUnit(text)
	unit, unknown := c.quantity.unit(symbol)
	switch {
	case symbol == "" || hasSpecies(m, text):
	case unknown == nil:
		text, c.symbol, c.unit = name, symbol, unit
	case strings.Contains(text, " "): // which no name has
		return c, unknown
	}
	c.species, err = m.SpeciesIndex(text)
	return c, err
}
