package table

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"unicode/utf8"
)

// HasUntypedExtras reports whether columns pass through whose types the file does not give.
func (r *StateReader) HasUntypedExtras() bool {
	_, isText := r.format.(*csvTable)
	return isText && len(r.layout.extras) > 0
}

// InferTypes reads the table's file once more, from its start, and gives each of the
// ExtraColumns the first of Integer, Number and Text that keeps all its cells.
func (r *StateReader) InferTypes(again io.Reader) ([]Column, error) {
	const rowsAtOnce = 1 << 12
	o := r.options
	o.Conditions, o.Size, o.extrasOnly = false, 0, true
	all, err := NewStateReader(again, r.name, r.mech, o)
	if err != nil {
		return nil, err
	}
	columns := all.ExtraColumns()
	seen := make([]cellTypes, len(columns))
	for {
		s, err := all.Read(rowsAtOnce)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		for i, cell := range s.Extras {
			seen[i%len(seen)].add(cell)
		}
	}
	for i, e := range seen {
		columns[i].Kind, columns[i].Width = e.kind(), max(e.width, 1)
	}
	return r.retype(columns), nil
}

// cellTypes says what the cells of a column rule out.
type cellTypes struct {
	notInteger, notNumber bool
	width                 int
}

var (
	// wholeLabel is a run of digits that a float would spoil: 007, or more digits than it has.
	wholeLabel = regexp.MustCompile(`^[+-]?(?:0\d+|\d{16,})$`)
	decimal    = regexp.MustCompile(`^[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|[iI]nf|nan|NaN)$`)
)

func (e *cellTypes) add(cell string) {
	const exactIntegers = 1 << 53
	e.width = max(e.width, utf8.RuneCountInString(cell))
	if e.notInteger && e.notNumber {
		return
	}
	if n, err := strconv.ParseInt(cell, 10, 64); err == nil && strconv.FormatInt(n, 10) == cell {
		e.notNumber = e.notNumber || n > exactIntegers || n < -exactIntegers
		return
	}
	_, err := strconv.ParseFloat(cell, 64)
	e.notInteger = true
	e.notNumber = e.notNumber || cell != "" && (err != nil || !decimal.MatchString(cell) || wholeLabel.MatchString(cell))
}

func (e *cellTypes) kind() Kind {
	switch {
	case !e.notInteger:
		return Integer
	case !e.notNumber:
		return Number
	}
	return Text
}
