package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/exp4/exp4/internal/units"
)

// separators are tried in this order on each line that might be the header.
const separators = ",;\t "

// requirement is a column, or a kind of column, by which a header is recognised.
type requirement struct {
	description string
	matches     func(name string) bool
}

// findHeader skips to the first line that meets all needs, chooses the
// separator, and returns the column names.
func (s *source) findHeader(needs ...requirement) ([]string, error) {
	var above [][]byte
	lacking, nearest := needs, 1
	for s.line <= maxTitleLines && s.consumed <= 2*maxRowBytes {
		text, err := s.nextLine()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		for _, s.separator = range separators {
			names := splitLine(text, s.separator)
			left := unmet(needs, names)
			if len(left) == 0 {
				return names, s.refuseDataAbove(above, len(names))
			}
			if len(left) < len(lacking) {
				lacking, nearest = left, s.line
			}
		}
		above = append(above, bytes.Clone(text))
	}
	if s.line == 0 {
		return nil, fmt.Errorf("%s: the table is empty", s.name)
	}
	return nil, s.errorAt(nearest, "%s", describeLack(lacking, len(lacking) == len(needs)))
}

func unmet(needs []requirement, names []string) []requirement {
	return slices.DeleteFunc(slices.Clone(needs), func(n requirement) bool { return slices.ContainsFunc(names, n.matches) })
}

func describeLack(lacking []requirement, everything bool) string {
	var descriptions []string
	for _, n := range lacking {
		descriptions = append(descriptions, n.description)
	}
	if everything {
		return fmt.Sprintf("no header in the first %d lines: a text table must name its columns %s", maxTitleLines, strings.Join(descriptions, ", "))
	}
	return "the header has no column " + strings.Join(descriptions, " and no column ")
}

// splitLine is splitCells for a line that may be the header.
func splitLine(text []byte, separator rune) []string {
	if separator == ' ' {
		return joinUnits(splitCells(text, separator))
	}
	return splitCells(text, separator)
}

// splitCells returns a line's cells, trimmed, without a leading comment sign or
// trailing empty cells. A line that is not CSV has none.
func splitCells(text []byte, separator rune) []string {
	rest, isComment := bytes.CutPrefix(text, []byte("#"))
	namesColumn := separator != ' ' && bytes.HasPrefix(rest, []byte{byte(separator)}) // as in "#,T,P"
	if isComment && !namesColumn {
		text = rest
	}
	cells, err := newCellReader(trimSpaces(text, separator), separator).Read()
	if err != nil {
		return nil
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// joinUnits makes one heading of "T" and "[K]", which a space has parted.
func joinUnits(words []string) (headings []string) {
	for _, word := range words {
		if last := len(headings) - 1; last >= 0 && bracketedUnit.MatchString(word) && !strings.Contains(headings[last], " ") {
			headings[last] += " " + word
		} else {
			headings = append(headings, word)
		}
	}
	return headings
}

var bracketedUnit = regexp.MustCompile(`^(?:\[[^\[\]]*\]|\([^()]*\))$`)

// refuseDataAbove keeps rows from being lost as a title, as in a sorted file.
func (s *source) refuseDataAbove(above [][]byte, width int) error {
	for i, text := range above {
		cells := splitLine(text, s.separator)
		if len(cells) != width || bytes.HasPrefix(text, []byte("#")) {
			continue
		}
		words := slices.DeleteFunc(cells, func(cell string) bool {
			_, err := parseNumber(cell, true)
			return err == nil
		})
		if 2*len(words) < width {
			return s.errorAt(i+1, "a row of numbers lies above the header, which is on line %d", s.line)
		}
	}
	return nil
}

var unitPattern = regexp.MustCompile(`^(.+?)\s*(?:\[([^\[\]]*)\]|\(([^()]*)\))$|^([A-Za-z]+)\s*/(.+)$`)

// splitUnit separates "T [K]", "P (bar)" and "t/ms" into a name and a unit.
func splitUnit(heading string) (name, unit string) {
	match := unitPattern.FindStringSubmatch(width.Fold.String(heading))
	if match == nil {
		return heading, ""
	}
	return match[1] + match[4], strings.TrimSpace(match[2] + match[3] + match[5])
}

// quantity is a column that goes by a symbol or a word.
type quantity struct {
	symbol, word string
	kind         units.Kind
	anyUnit      bool // the unit is not converted
	positive     bool // zero and less are refused
}

// rank says how surely a heading names the quantity, and is 0 if it does not.
// The symbol in the other letter case ranks lowest, and only with a unit that
// fits: that tells t from T.
func (q quantity) rank(heading string) int {
	name, symbol := splitUnit(heading)
	switch {
	case name == q.symbol:
		return 3
	case strings.EqualFold(name, q.word):
		return 2
	case strings.EqualFold(name, q.symbol):
		if _, err := q.unit(symbol); err == nil {
			return 1
		}
	}
	return 0
}

func (q quantity) matches(heading string) bool { return q.rank(heading) > 0 }

func (q quantity) unit(symbol string) (units.Unit, error) {
	if q.anyUnit {
		symbol = ""
	}
	return q.kind.Unit(symbol)
}

// column is where a row holds a number, and in what unit.
type column struct {
	index    int
	heading  string
	quantity quantity
	symbol   string // of the unit, if the table names one
	unit     units.Unit
	species  int // of a fraction
}

// locate finds quantities in a header that is known to hold them.
func locate(header []string, quantities ...quantity) (columns []column, err error) {
	for _, q := range quantities {
		best := slices.MaxFunc(header, func(a, b string) int { return q.rank(a) - q.rank(b) })
		c := column{index: slices.Index(header, best), heading: best, quantity: q}
		for i := c.index + 1; i < len(header); i++ {
			if q.rank(header[i]) == q.rank(best) {
				return nil, fmt.Errorf("columns %d (%s) and %d (%s) both give the %s", c.index+1, best, i+1, header[i], q.word)
			}
		}
		_, c.symbol = splitUnit(best)
		if c.unit, err = q.unit(c.symbol); err != nil {
			return nil, fmt.Errorf("column %s: %w", best, err)
		}
		columns = append(columns, c)
	}
	return columns, nil
}
