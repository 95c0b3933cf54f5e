package table

import (
	"encoding/csv"
	"fmt"
	"strings"
)

// The rows that decide whether a table has decimal commas. How it is cut into batches
// and parts must not.
const (
	sampleRows  = 1 << 12
	sampleBytes = 1 << 22
)

// csvTable is the format of a CSV file and its kin.
type csvTable struct {
	*source
	size          int64
	width         int
	numbers       numberReader
	decimalCommas bool
}

func (t *csvTable) locate(line int) string {
	if line == 0 {
		line = t.line
	}
	return fmt.Sprintf("%s:%d", t.name, line)
}

func (t *csvTable) expected(read int) int {
	return max(read, int(float64(read+len(t.ahead))*float64(t.size)/float64(t.consumed)))
}

// prepare reads any row of units. It also gathers the sample's evidence on the decimal mark, and leaves
// the sample's errors for later.
func (t *csvTable) prepare(l *layout) error {
	t.width, t.numbers.separator = len(l.header), t.separator
	end := t.consumed + sampleBytes
	symbols, err := t.readUnits(t.width, l.numbers)
	if err != nil {
		return err
	}
	for i, symbol := range symbols {
		l.header[i] = withUnit(l.header[i], symbol)
	}
	for i := 0; t.separator != ',' && i < sampleRows && t.consumed < end; i++ {
		sample := t.peekRow(i)
		if sample.err != nil {
			break
		}
		if row, err := readRow(newCellReader(sample.text, t.separator), t.width); err == nil {
			for k := range l.numbers {
				_, _ = t.numbers.read(row, &l.numbers[k], sample.line)
			}
		}
	}
	t.decimalCommas = t.numbers.marks[comma].certain
	return nil
}

func (t *csvTable) extraColumn(_ int, name string) Column { return Column{Name: name, Kind: Text} }

func (t *csvTable) cellsOf(data []byte, p *piece) cells {
	p.numbers.separator = t.separator
	return &csvCells{rows: newCellReader(data, t.separator), width: t.width, numbers: &p.numbers}
}

func (t *csvTable) finish(pieces []*piece, states *States) error {
	for _, p := range pieces {
		t.numbers.merge(p.numbers)
	}
	if t.decimalCommas {
		useDecimalPoints(states.Extras)
	}
	return t.numbers.checkMarks(t.source)
}

type csvCells struct {
	rows        *csv.Reader
	width, line int
	numbers     *numberReader
	row         []string
}

func (c *csvCells) next(line int) (err error) {
	c.line = line
	c.row, err = readRow(c.rows, c.width)
	return err
}

func (c *csvCells) number(at *column) (float64, error) { return c.numbers.read(c.row, at, c.line) }

// extra makes a clone, which lets go of the rest of the row.
func (c *csvCells) extra(index int) string { return strings.Clone(strings.TrimSpace(c.row[index])) }
