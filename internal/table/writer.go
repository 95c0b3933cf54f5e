package table

import (
	"io"
	"math"
	"runtime"
	"strconv"
	"strings"
)

// Row collects the cells of output rows.
type Row struct{ text []byte }

// Floats adds numbers in the fewest digits that read back exactly. NaN is an empty cell.
func (r *Row) Floats(values ...float64) {
	for _, x := range values {
		switch size := math.Abs(x); {
		case math.IsNaN(x):
		case size >= 1e6 && size < 1e9: // pressures read better without an exponent
			r.text = strconv.AppendFloat(r.text, x, 'f', -1, 64)
		default:
			r.text = strconv.AppendFloat(r.text, x, 'g', -1, 64)
		}
		r.text = append(r.text, ',')
	}
}

// Int adds a whole number.
func (r *Row) Int(n int) { r.text = append(strconv.AppendInt(r.text, int64(n), 10), ',') }

// Empty adds n empty cells.
func (r *Row) Empty(n int) {
	for range n {
		r.text = append(r.text, ',')
	}
}

// Texts adds cells, in quotes if any reader might split them.
func (r *Row) Texts(cells ...string) {
	for _, cell := range cells {
		if strings.ContainsAny(cell, ",;\t\"\r\n") {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		r.text = append(append(r.text, cell...), ',')
	}
}

// end turns the separator after the last cell into a line end.
func (r *Row) end() { r.text[len(r.text)-1] = '\n' }

// Writer writes CSV. Nothing, not even the header, goes out before the first row.
type Writer struct {
	// RowsEach is how many rows Stream writes for one that it reads; 0 means 1.
	RowsEach int

	out     io.Writer
	columns int
	pending Row
	rows    int
}

// NewWriter starts a table with the given column names.
func NewWriter(out io.Writer, header []string) *Writer {
	w := &Writer{out: out, columns: len(header)}
	w.pending.Texts(header...)
	w.pending.end()
	return w
}

// WriteRow adds one row, which may wait in a buffer until Flush.
func (w *Writer) WriteRow(fill func(*Row)) error {
	fill(&w.pending)
	w.pending.end()
	w.rows++
	if len(w.pending.text) < pieceBytes {
		return nil
	}
	return w.Flush()
}

// Flush writes the rows that WriteRow has buffered.
func (w *Writer) Flush() error {
	if w.rows == 0 || len(w.pending.text) == 0 {
		return nil
	}
	_, err := w.out.Write(w.pending.text)
	w.pending.text = w.pending.text[:0]
	return err
}

// WriteRows writes n rows in order. It calls fill from several goroutines at once.
func (w *Writer) WriteRows(n int, fill func(row *Row, i int)) error {
	w.rows += n
	err := w.Flush()
	const cellBytes = 20
	share := 1 + pieceBytes/(cellBytes*w.columns)
	// Piece j is formatted in slot j mod len(slots), once the piece before it there is written.
	slots := make([]chan *Row, 2*runtime.GOMAXPROCS(0))
	start := func(j int, row *Row) {
		go func() {
			for i := j * share; i < min(n, (j+1)*share); i++ {
				fill(row, i)
				row.end()
			}
			slots[j%len(slots)] <- row
		}()
	}
	pieces := (n + share - 1) / share
	for j := range min(pieces, len(slots)) {
		slots[j] = make(chan *Row, 1)
		start(j, new(Row))
	}
	for j := 0; j < pieces && err == nil; j++ {
		row := <-slots[j%len(slots)]
		_, err = w.out.Write(row.text)
		if next := j + len(slots); next < pieces {
			row.text = row.text[:0]
			start(next, row)
		}
	}
	return err
}
