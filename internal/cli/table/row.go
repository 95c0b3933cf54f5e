package table

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/exp4/exp4/internal/cli/npy"
)

// quietNaN is NumPy's own nan.
const quietNaN = 0x7ff8 << 48

// Row collects the cells of output rows.
type Row struct {
	data    []byte
	columns []Column
	binary  bool
	next    int // the column of the next cell, if binary
}

// Floats adds numbers, as text in the fewest digits that read back exactly. NaN is an empty cell.
func (r *Row) Floats(values ...float64) {
	if !r.binary {
		for _, x := range values {
			r.appendDigits(x, 64)
		}
		return
	}
	data := r.data
	for _, x := range values {
		bits := math.Float64bits(x)
		if math.IsNaN(x) {
			bits = quietNaN
		}
		data = binary.LittleEndian.AppendUint64(data, bits)
	}
	r.data, r.next = data, r.next+len(values)
}

func (r *Row) appendDigits(x float64, bits int) {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
	case size >= 1e6 && size < 1e9: // pressures read better without an exponent
		r.data = strconv.AppendFloat(r.data, x, 'f', -1, bits)
	default:
		r.data = strconv.AppendFloat(r.data, x, 'g', -1, bits)
	}
	r.data = append(r.data, ',')
}

// Int adds a whole number.
func (r *Row) Int(n int) {
	if r.binary {
		r.data, r.next = binary.LittleEndian.AppendUint64(r.data, uint64(n)), r.next+1
	} else {
		r.data = append(strconv.AppendInt(r.data, int64(n), 10), ',')
	}
}

// Empty adds n numbers that are missing.
func (r *Row) Empty(n int) {
	for range n {
		r.Floats(math.NaN())
	}
}

// Texts adds cells. In CSV, none becomes a formula.
func (r *Row) Texts(cells ...string) {
	for _, cell := range cells {
		if r.binary {
			r.data, r.next = r.columns[r.next].arrayType().AppendText(r.data, cell), r.next+1
		} else {
			r.quote(asText(cell))
		}
	}
}

// quote adds a cell of CSV, within quotes if any reader might split it.
func (r *Row) quote(cell string) {
	if strings.ContainsAny(cell, ",;\t\"\r\n") {
		cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	r.data = append(append(r.data, cell...), ',')
}

// PassThrough ends a row with its States.Extras, whose columns are StateReader.ExtraColumns.
func (r *Row) PassThrough(cells []string) {
	for i, c := range r.columns[len(r.columns)-len(cells):] {
		switch cell := cells[i]; {
		case c.Kind == stored && r.binary:
			r.data, r.next = append(r.data, cell...), r.next+1
		case c.Kind == stored && c.stored.Kind == npy.Float:
			r.appendDigits(c.stored.Number([]byte(cell)), 8*c.stored.Size)
		case c.Kind == stored:
			r.Texts(c.stored.Format([]byte(cell)))
		case c.Kind == Text:
			r.Texts(cell)
		case c.Kind == Integer:
			n, _ := strconv.Atoi(cell) // InferTypes has seen every cell
			r.Int(n)
		case cell == "":
			r.Empty(1)
		default:
			x, _ := strconv.ParseFloat(cell, 64)
			r.Floats(x)
		}
	}
}

func (r *Row) end() {
	if r.next = 0; !r.binary {
		r.data[len(r.data)-1] = '\n' // in place of the last separator
	}
}
