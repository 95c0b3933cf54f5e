// Package table reads tables as people save them, and writes clean CSV or .npy.
//
// Both directions stream, and share the work on numbers among all cores.
package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/exp4/exp4/internal/text"
)

// The limits on a table's text.
const (
	maxRowBytes   = 1 << 20
	maxTitleLines = 1000
)

// TrailerMark starts the line after the last row of a part of a job. Readers pass over it.
const TrailerMark = "# exp4 part "

// codeFence ends a table that was copied from Markdown.
const codeFence = "```"

// source cuts a file into rows without looking at their cells, which is all
// the reading that has to be done in sequence.
type source struct {
	name      string
	lines     *bufio.Scanner
	line      int   // of the last line read
	consumed  int64 // bytes of text so far
	separator rune
	joined    []byte
	// ahead has the rows that have been looked at but are yet to be read. The last may be an error.
	ahead []textRow
}

type textRow struct {
	text []byte
	line int
	err  error
}

func newSource(r io.Reader, name string) *source {
	return &source{name: name, lines: text.NewScanner(bufio.NewReaderSize(r, 1<<18), maxRowBytes)}
}

func (s *source) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.name, line, fmt.Sprintf(format, args...))
}

// nextLine returns text that is valid until the next call, or io.EOF.
func (s *source) nextLine() ([]byte, error) {
	if s.lines.Scan() {
		s.line++
		s.consumed += int64(len(s.lines.Bytes())) + 1
		return s.lines.Bytes(), nil
	}
	switch err := s.lines.Err(); {
	case err == nil:
		return nil, io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return nil, s.errorAt(s.line+1, "the line is longer than the limit of %d bytes", maxRowBytes)
	default:
		return nil, err
	}
}

// nextRow returns the next row that is not empty, and the line it starts on.
func (s *source) nextRow() ([]byte, int, error) {
	if len(s.ahead) == 0 {
		return s.scanRow()
	}
	row := s.ahead[0]
	s.ahead = s.ahead[1:]
	return row.text, row.line, row.err
}

// peekRow looks at row i of those that nextRow has yet to return. Rows are looked at in order.
func (s *source) peekRow(i int) textRow {
	if i == len(s.ahead) {
		text, line, err := s.scanRow()
		s.ahead = append(s.ahead, textRow{bytes.Clone(text), line, err})
	}
	return s.ahead[i]
}

func (s *source) scanRow() ([]byte, int, error) {
	for {
		text, err := s.nextLine()
		if err != nil {
			return nil, 0, err
		}
		if bytes.HasPrefix(text, []byte(TrailerMark)) || string(text) == codeFence {
			continue
		}
		start := s.line
		if oddQuotes(text) {
			text, err = s.joinQuoted(text)
		}
		if err != nil || !isEmpty(text) {
			return trimSpaces(text, s.separator), start, err
		}
	}
}

// joinQuoted adds lines until the quoted cell that the first one opens is closed.
func (s *source) joinQuoted(first []byte) ([]byte, error) {
	start := s.line
	s.joined = append(s.joined[:0], first...)
	for len(s.joined) <= maxRowBytes {
		text, err := s.nextLine()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		s.joined = append(append(s.joined, '\n'), text...)
		if oddQuotes(text) {
			return s.joined, nil
		}
	}
	return nil, s.errorAt(start, "a quote is never closed; %s", quoteRule)
}

const quoteRule = "a cell that holds a quote must be quoted as a whole, with that quote doubled"

func oddQuotes(text []byte) bool { return bytes.Count(text, []byte{'"'})%2 == 1 }

func isEmpty(text []byte) bool { return len(bytes.TrimLeft(text, ",;\t \"\u00a0\x1a")) == 0 }

// trimSpaces drops the spaces that a CSV reader would trip over: those around a row, and
// those between a quoted cell and a separator.
func trimSpaces(row []byte, separator rune) []byte {
	row = bytes.Trim(row, " ")
	if separator == ' ' || !bytes.Contains(row, []byte(`" `)) && !bytes.Contains(row, []byte(` "`)) {
		return row
	}
	parts := bytes.Split(row, []byte{'"'})
	for i := 0; i < len(parts); i += 2 { // outside the quotes
		if bytes.ContainsRune(parts[i], separator) {
			parts[i] = bytes.Trim(parts[i], " ")
		}
	}
	return bytes.Join(parts, []byte{'"'})
}

// newCellReader splits rows into cells.
func newCellReader(rows []byte, separator rune) *csv.Reader {
	cells := csv.NewReader(bytes.NewReader(rows))
	cells.Comma = separator
	cells.FieldsPerRecord = -1
	cells.ReuseRecord = true
	cells.TrimLeadingSpace = separator != '\t' // which would swallow empty cells
	return cells
}

// readRow returns the cells of the next row, which must fill the header's width.
func readRow(cells *csv.Reader, width int) ([]string, error) {
	row, err := cells.Read()
	if err != nil {
		return nil, errors.New("a quote is out of place; " + quoteRule)
	}
	for len(row) > width && strings.TrimSpace(row[len(row)-1]) == "" {
		row = row[:len(row)-1]
	}
	switch {
	case len(row) < width:
		return nil, fmt.Errorf("the row is short: it has %d of the header's %d cells", len(row), width)
	case len(row) > width && cells.Comma == ',':
		return nil, fmt.Errorf("the row has %d cells, but the header names %d; a comma inside a number or unquoted text splits it", len(row), width)
	case len(row) > width:
		return nil, fmt.Errorf("the row has %d cells, but the header names %d", len(row), width)
	}
	return row, nil
}
