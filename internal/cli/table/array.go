package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/exp4/exp4/internal/cli/npy"
)

// array is the format of a .npy file. In place of lines it counts rows, from 1.
type array struct {
	npy.Header
	name string
	in   *bufio.Reader
	read int
}

// openArray reads the header. The buffer of in must hold npy.MaxBytes.
func openArray(in *bufio.Reader, name string, size int64) (*array, []string, error) {
	header, headBytes, err := npy.ReadHeader(in)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	names := make([]string, len(header.Fields))
	for i, f := range header.Fields {
		names[i] = strings.TrimSpace(f.Name)
	}
	if lacking := unmet(stateNeeds, names); len(lacking) > 0 {
		return nil, nil, fmt.Errorf("%s: %s", name, describeLack(lacking, false))
	}
	a := &array{Header: header, name: name, in: in}
	if held := (size - int64(headBytes)) / int64(max(a.RowBytes, 1)); size > 0 && held < int64(a.Rows) {
		return nil, nil, a.cutShort(int(held))
	}
	return a, names, nil
}

func (a *array) cutShort(held int) error {
	return fmt.Errorf("%s: the file is cut short: it holds %d of its header's %d rows", a.name, held, a.Rows)
}

func (a *array) locate(row int) string {
	if row == 0 {
		return a.name
	}
	return fmt.Sprintf("%s: row %d", a.name, row)
}

func (a *array) expected(int) int { return a.Rows }

func (a *array) prepare(l *layout) error {
	for _, c := range l.numbers {
		if t := a.Fields[c.index].Type; !t.IsNumber() {
			return fmt.Errorf("column %s has the type %s, which is not a number; convert it with astype(float)", c.heading, t)
		}
	}
	return nil
}

func (a *array) extraColumn(index int, name string) Column {
	return Column{Name: name, Kind: stored, stored: a.Fields[index].Type}
}

func (a *array) nextRow() ([]byte, int, error) {
	if a.read == a.Rows {
		return nil, 0, a.end()
	}
	row, err := a.in.Peek(a.RowBytes)
	if errors.Is(err, io.EOF) {
		err = a.cutShort(a.read)
	}
	_, _ = a.in.Discard(len(row))
	a.read++
	return row, a.read, err
}

// end returns io.EOF, unless more follows the last row than the trailer of a part.
func (a *array) end() error {
	rest, err := a.in.Peek(npy.MaxBytes)
	if len(rest) > 0 && !strings.HasPrefix(string(rest), TrailerMark) || err == nil {
		return fmt.Errorf("%s: more data follow the header's %d rows; save one array in a file", a.name, a.Rows)
	}
	return err
}

func (a *array) cellsOf(data []byte, _ *piece) cells { return &arrayCells{array: a, rest: data} }

func (a *array) finish([]*piece, *States) error { return nil }

type arrayCells struct {
	*array
	row, rest []byte
}

func (c *arrayCells) next(int) error {
	c.row, c.rest = c.rest[:c.RowBytes], c.rest[c.RowBytes+len("\n"):]
	return nil
}

func (c *arrayCells) number(at *column) (float64, error) {
	field := &c.Fields[at.index]
	x := field.Number(c.row[field.Offset:])
	if !(math.Abs(x) <= math.MaxFloat64) {
		return 0, fmt.Errorf("column %s: %g is not a finite number", at.heading, x)
	}
	return at.unit.ToSI(x), nil
}

func (c *arrayCells) extra(index int) string {
	field := &c.Fields[index]
	return string(c.row[field.Offset:][:field.Size])
}
