package table

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/exp4/exp4/internal/units"
)

var (
	otherSpellings = strings.NewReplacer("D", "e", "d", "e", "\u2212", "-")
	// Fortran drops the letter before an exponent of three digits.
	bareExponent    = regexp.MustCompile(`^([+-]?\d*\.\d+)([+-]\d{3})$`)
	grouped         = regexp.MustCompile(`^[+-]?\d{1,3}(?:[,.'\pZ]\d{3})+(?:[,.]\d+)?$`)
	unitAfterNumber = regexp.MustCompile(`^([+-]?[\d.,]+(?:[eE][+-]?\d+)?)[\s\pZ]*([^\d.,].*)$`)
	withComma       = regexp.MustCompile(`^[+-]?\d*,\d+(?:[eE][+-]?\d+)?$`)
)

// parseNumber reads a trimmed cell as a finite number.
func parseNumber(cell string, decimalComma bool) (float64, error) {
	text := cell
	if decimalComma {
		text = strings.Replace(cell, ",", ".", 1)
	}
	x, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		x, err = strconv.ParseFloat(bareExponent.ReplaceAllString(otherSpellings.Replace(text), "${1}e$2"), 64)
	}
	switch {
	case err == nil && math.Abs(x) <= math.MaxFloat64:
		return x, nil
	case cell == "":
		return 0, errors.New("the cell is empty")
	case !errors.Is(err, strconv.ErrSyntax):
		return 0, fmt.Errorf("%.40q is not a finite number", cell)
	case grouped.MatchString(cell):
		return 0, fmt.Errorf("%.40q seems to have a thousands separator; save the numbers without one", cell)
	case withComma.MatchString(cell):
		return 0, fmt.Errorf("%.40q has a decimal comma, which needs semicolons or tabs between the cells", cell)
	}
	return 0, fmt.Errorf("%.40q is not a number", cell)
}

const (
	point = iota
	comma
)

// numberReader reads cells, and gathers the evidence on their decimal mark:
// 101,325 is a fraction only in a table whose other numbers say so.
type numberReader struct {
	separator rune
	marks     [2]struct {
		certain       bool // it was seen where it cannot separate thousands
		ambiguous     string
		ambiguousLine int
	}
}

func (n *numberReader) read(row []string, c *column, line int) (float64, error) {
	cell, unit := strings.TrimSpace(row[c.index]), c.unit
	x, err := parseNumber(cell, n.separator != ',')
	if err != nil {
		if cell, unit, err = c.splitCell(width.Fold.String(cell)); err == nil {
			x, err = parseNumber(cell, n.separator != ',')
		}
	}
	if err != nil {
		return 0, fmt.Errorf("column %s: %w", c.heading, err)
	}
	if n.separator != ',' {
		n.noteMark(cell, line)
	}
	return unit.ToSI(x), nil
}

// splitCell takes a unit off the end of a cell such as "4%" or "1.5 bar". It leaves any other cell whole.
func (c *column) splitCell(cell string) (number string, unit units.Unit, err error) {
	match := unitAfterNumber.FindStringSubmatch(cell)
	if match == nil {
		return cell, c.unit, nil
	}
	number, symbol := match[1], match[2]
	// Units that are not converted must all be the column's.
	if _, unknown := c.quantity.kind.Unit(symbol); symbol == "-" || unknown != nil && symbol != c.symbol {
		return cell, c.unit, nil
	}
	own := *c
	err = own.takeUnit(symbol)
	return number, own.unit, err
}

// check adds the quantity's bound to the reading of one of the column's cells.
func (c *column) check(x float64, err error) (float64, error) {
	if err == nil && c.quantity.positive && !positive(x) {
		err = fmt.Errorf("column %s: the value must be positive and finite, not %g", c.heading, x)
	}
	return x, err
}

func (n *numberReader) noteMark(cell string, line int) {
	digits := strings.TrimLeft(cell, "+-")
	at := strings.IndexAny(digits, ".,")
	if at < 0 {
		return
	}
	mark := &n.marks[point]
	if digits[at] == ',' {
		mark = &n.marks[comma]
	}
	switch {
	case len(digits) != at+4 || digits[0] == '0' || !grouped.MatchString(digits):
		mark.certain = true
	case mark.ambiguous == "":
		mark.ambiguous, mark.ambiguousLine = cell, line
	}
}

// merge adds the evidence from later rows.
func (n *numberReader) merge(later numberReader) {
	for i, mark := range later.marks {
		n.marks[i].certain = n.marks[i].certain || mark.certain
		if n.marks[i].ambiguous == "" {
			n.marks[i].ambiguous, n.marks[i].ambiguousLine = mark.ambiguous, mark.ambiguousLine
		}
	}
}

// checkMarks refuses a number whose mark may as well separate thousands.
func (n *numberReader) checkMarks(s *source) error {
	for i, mark := range n.marks {
		usual := i == point && n.separator != ';'
		if mark.ambiguous != "" && (n.marks[1-i].certain || !mark.certain && !usual) {
			return s.errorAt(mark.ambiguousLine, "%q is ambiguous: its mark may be decimal or separate thousands; "+
				"use one decimal mark and no thousands separator, or add a fourth decimal", mark.ambiguous)
		}
	}
	return nil
}

// useDecimalPoints rewrites the numbers with decimal commas among cells that pass through.
func useDecimalPoints(cells []string) {
	for i, cell := range cells {
		if withComma.MatchString(cell) {
			cells[i] = strings.Replace(cell, ",", ".", 1)
		}
	}
}
