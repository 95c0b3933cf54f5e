package table

import (
	"cmp"
	"errors"
	"io"
)

// readPairs reads a table of two quantities, and hands over the numbers of each row in SI.
// Its errors, and those of add, start with the table's name and a line.
func (s *source) readPairs(first, second quantity, add func(a, b float64, line int) error) error {
	header, err := s.findHeader(requirement{first.symbol, first.matches}, requirement{second.symbol, second.matches})
	if err != nil {
		return err
	}
	columns, err := locate(header, first, second)
	if err == nil {
		_, err = s.readUnits(len(header), columns)
	}
	if err != nil {
		return s.errorAt(s.line, "%v", err)
	}
	a, b, numbers := &columns[0], &columns[1], numberReader{separator: s.separator}
	addRow := func(text []byte, line int) error {
		row, err := readRow(newCellReader(text, s.separator), len(header))
		if err != nil {
			return err
		}
		x, errX := a.check(numbers.read(row, a, line))
		y, errY := b.check(numbers.read(row, b, line))
		if err := cmp.Or(errX, errY); err != nil {
			return err
		}
		return add(x, y, line)
	}
	for {
		text, line, err := s.nextRow()
		if errors.Is(err, io.EOF) {
			return numbers.checkMarks(s)
		}
		if err != nil {
			return err
		}
		if err := addRow(text, line); err != nil {
			return s.errorAt(line, "%v", err)
		}
	}
}
