package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// readUnits takes in the row under the header if that has units, and otherwise leaves it to be read as
// data. It gives the units to the columns, of which the first two are the table's main quantities, and
// returns the symbols of all the header's columns, or nil.
func (s *source) readUnits(headings int, columns []column) ([]string, error) {
	first := s.peekRow(0)
	cells := splitCells(first.text, s.separator)
	symbols := make([]string, max(headings, len(cells)))
	for i, cell := range cells {
		symbols[i] = unitSymbol(width.Fold.String(cell))
	}
	if !areUnits(symbols, columns) {
		return nil, nil
	}
	s.ahead = nil
	// Between spaces, nothing shows which cell is the empty one.
	if len(cells) > headings || len(cells) < headings && s.separator == ' ' {
		return nil, fmt.Errorf("the row of units has %d cells, but the header names %d; write - for no unit", len(cells), headings)
	}
	for i, c := range columns {
		if err := columns[i].takeUnit(symbols[c.index]); err != nil {
			return nil, fmt.Errorf("column %s, in the row of units: %w", c.heading, err)
		}
	}
	return symbols, nil
}

var wrappedUnit = regexp.MustCompile(`^(?:\[([^\[\]]*)\]|\(([^()]*)\)|\{(.*)\}|<(.*)>|(?:/|in )(.*))$`)

// unitSymbol finds the unit in "[K]", "(bar)", "/ms" or "in %". A dimensionless one is "-".
func unitSymbol(cell string) string {
	cell = strings.TrimSpace(wrappedUnit.ReplaceAllString(cell, "$1$2$3$4$5"))
	switch word := strings.ToLower(strings.TrimSuffix(cell, ":")); {
	case word == "unit" || word == "units": // the row's own label
		return ""
	case cell != "" && strings.Trim(cell, "-–—") == "", slices.Contains([]string{"none", "dimensionless", "unitless"}, word):
		return "-"
	}
	return cell
}

// areUnits tells units from numbers, and from a row of data that has a label but no values.
func areUnits(symbols []string, columns []column) bool {
	numeral := func(c column) bool { return isNumeral(symbols[c.index]) }
	named := func(c column) bool { return symbols[c.index] != "" && symbols[c.index] != "-" && !numeral(c) }
	all := strings.Join(symbols, "")
	onlyDashes := all != "" && strings.Trim(all, "-") == ""
	known := func(c column) bool {
		_, err := c.quantity.kind.Unit(symbols[c.index])
		return named(c) && err == nil
	}
	return onlyDashes || slices.ContainsFunc(columns[:2], known) || !slices.ContainsFunc(columns[:2], numeral) && slices.ContainsFunc(columns, named)
}

// isNumeral also holds for NaN, and for a number that is badly written.
func isNumeral(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return !errors.Is(err, strconv.ErrSyntax) || strings.IndexAny(strings.TrimLeft(cell, "+-\u2212.,"), "0123456789") == 0
}

func (c *column) takeUnit(symbol string) error {
	if symbol == "1" {
		symbol = "-"
	}
	unit, err := c.quantity.unit(symbol)
	switch {
	case symbol == "", symbol == "-" && err != nil:
		return nil
	case err != nil:
		return err
	case c.symbol != "" && unit != c.unit:
		return fmt.Errorf("%.40q contradicts the column's unit, %q", symbol, c.symbol)
	}
	c.symbol, c.unit = symbol, unit
	return nil
}

// withUnit keeps the unit of a column that passes through, whose numbers stay as they are.
func withUnit(heading, symbol string) string {
	_, own := splitUnit(heading)
	if symbol == "" || symbol == "-" || own == symbol {
		return heading
	}
	return strings.TrimSpace(heading + " [" + symbol + "]")
}
