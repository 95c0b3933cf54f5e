package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/mechanism"
)

var (
	temperature = quantity{symbol: "T", word: "temperature", kind: units.Temperature}
	pressure    = quantity{symbol: "P", word: "pressure", kind: units.Pressure}
	density     = quantity{symbol: "D", word: "density", kind: units.Density}
	fractions   = map[string]quantity{"Y_": {kind: units.MassFraction}, "X_": {kind: units.MoleFraction}}

	stateNeeds = []need{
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

type fractionColumn struct {
	column
	species int
}

// layout says what each column of a state table is.
type layout struct {
	header      []string
	temperature column
	pressure    column // or density
	byDensity   bool
	prefix      string           // "Y_" or "X_"
	fractions   []fractionColumn // in the mechanism's order
	extras      []int            // the columns that pass through
}

// newLayout interprets a header that meets stateNeeds. The columns named in
// replaced do not pass through.
func newLayout(m *mechanism.Mechanism, header, replaced []string) (*layout, error) {
	l := &layout{header: header, byDensity: !slices.ContainsFunc(header, pressure.matches)}
	var err error
	if l.temperature, err = temperature.locate(header); err != nil {
		return nil, err
	}
	if l.pressure, err = l.secondQuantity().locate(header); err != nil {
		return nil, err
	}
	if err := l.locateFractions(m); err != nil {
		return nil, err
	}
	taken := map[int]bool{}
	for _, c := range l.stateColumns() {
		taken[c.index] = true
	}
	dropped := map[string]bool{}
	for _, name := range replaced {
		dropped[strings.ToLower(name)] = true
	}
	for i, heading := range header {
		if !taken[i] && !dropped[strings.ToLower(heading)] {
			l.extras = append(l.extras, i)
		}
	}
	return l, nil
}

func (l *layout) stateColumns() []*column {
	columns := []*column{&l.temperature, &l.pressure}
	for i := range l.fractions {
		columns = append(columns, &l.fractions[i].column)
	}
	return columns
}

func (l *layout) secondQuantity() quantity {
	if l.byDensity {
		return density
	}
	return pressure
}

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
		if prefix == "" {
			continue
		}
		c, err := locateFraction(m, i, heading)
		k := c.species
		switch {
		case err != nil && hasCapitals && fractionPrefix(heading) == "" && lookalikes < maxLookalikes:
			lookalikes++
			continue
		case err != nil:
			return fmt.Errorf("column %.60s: %w", heading, err)
		case l.prefix != "" && prefix != l.prefix:
			return fmt.Errorf("columns %s and %s mix mass and mole fractions; keep one kind", l.fractions[0].heading, heading)
		case seen[k] != "":
			return fmt.Errorf("columns %s and %s both give %s", seen[k], heading, m.Species[k].Name)
		}
		l.prefix, seen[k] = prefix, heading
		l.fractions = append(l.fractions, c)
	}
	slices.SortFunc(l.fractions, func(a, b fractionColumn) int { return a.species - b.species })
	return nil
}

// locateFraction prefers the whole text as a name, since CH2(S) is not CH2 in a unit S.
func locateFraction(m *mechanism.Mechanism, index int, heading string) (c fractionColumn, err error) {
	c.column = column{index: index, heading: heading, quantity: fractions[strings.ToUpper(heading[:2])]}
	text := heading[2:]
	name, symbol := splitUnit(text)
	unit, unknown := c.quantity.unit(symbol)
	exact := func(s mechanism.Species) bool { return strings.EqualFold(s.Name, text) }
	switch {
	case symbol == "" || slices.ContainsFunc(m.Species, exact):
		name = text
	case unknown == nil:
		c.symbol, c.unit = symbol, unit
	case strings.Contains(text, " "): // which no name has
		return c, unknown
	default:
		name = text
	}
	c.species, err = m.SpeciesIndex(name)
	return c, err
}
