package table

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/exp4/exp4/internal/cli/npy"
)

// file is a destination whose name may ask for .npy. That format starts with the number
// of rows, which is filled in afterwards.
type file interface {
	io.WriterAt
	Name() string
}

// Writer writes a table: as .npy to a file so named, and otherwise as CSV. Nothing, not
// even the header, goes out before the first row or Flush.
type Writer struct {
	// Body gets a copy of all that is written after the header, as for a checksum. It must not fail.
	Body io.Writer

	out     io.Writer
	rows    int
	started bool // the header has been written
	array   npy.Header
	columns []Column
	binary  bool
	// unmarked says that the headings go without a TextMark.
	unmarked bool
}

// NewWriter starts a table.
func NewWriter(out io.Writer, columns []Column) *Writer {
	w := &Writer{Body: io.Discard, out: out, columns: columns}
	if f, ok := out.(file); ok && npy.IsName(f.Name()) {
		w.binary = true
		for i, name := range distinct(Names(columns)) {
			w.array.Add(name, columns[i].arrayType())
		}
	}
	return w
}

// Resume goes on with a table that already has some rows. It comes before the first write.
func (w *Writer) Resume(rows int) { w.rows, w.started = rows, rows > 0 }

// Rows counts the rows so far.
func (w *Writer) Rows() int { return w.rows }

// distinct renames the columns that NumPy would refuse: unnamed and repeated ones.
func distinct(names []string) []string {
	taken, used := map[string]bool{"": true}, map[string]bool{"": true}
	for _, name := range names {
		taken[name] = true
	}
	for i, name := range names {
		if used[name] {
			for n := i + 1; taken[names[i]]; n++ {
				names[i] = fmt.Sprintf("%s_%d", cmp.Or(name, "column"), n)
			}
		}
		taken[names[i]], used[name] = true, true
	}
	return names
}

// Check refuses a table that could not be read again.
func (w *Writer) Check() error {
	if w.binary && max(w.array.RowBytes, len(w.Head())) > npy.MaxBytes {
		return fmt.Errorf("a row or the header of the .npy would pass the limit of %d bytes, at 4 for each character of a column's longest text", npy.MaxBytes)
	}
	return nil
}

// Head is the header, for the rows so far. Its length does not change.
func (w *Writer) Head() []byte {
	if w.binary {
		w.array.Rows = w.rows
		return w.array.Encode()
	}
	var names Row
	for _, c := range w.columns {
		if w.unmarked {
			names.quote(c.Name)
		} else {
			names.Texts(c.Name)
		}
	}
	names.end()
	return names.data
}

// FitHead makes the header fit the room that a table under way has for it, if that can be done.
// The release that began the table may have left no room for a TextMark.
func (w *Writer) FitHead(room int64) bool {
	w.unmarked = int64(len(w.Head())) > room
	return int64(len(w.Head())) == room
}

func (w *Writer) write(rows []byte) error {
	data := rows
	if !w.started {
		data, w.started = slices.Concat(w.Head(), rows), true
	}
	_, _ = w.Body.Write(rows)
	_, err := w.out.Write(data)
	return err
}

// Flush makes a whole table of the rows so far, even if there are none.
func (w *Writer) Flush() (err error) {
	if w.rows == 0 {
		err = w.write(nil)
	} else if w.binary {
		_, err = w.out.(file).WriteAt(w.Head(), 0)
	}
	return err
}

// WriteRows writes n rows in order. It calls fill from several goroutines at once.
func (w *Writer) WriteRows(n int, fill Fill) (err error) {
	w.rows += n
	const cellBytes = 24
	rowBytes := max(cellBytes*len(w.columns), w.array.RowBytes)
	share := 1 + pieceBytes/rowBytes
	// Piece j is formatted in slot j mod len(slots), once the piece before it there is written.
	slots := make([]chan *Row, 2*runtime.GOMAXPROCS(0))
	format := func(j int, row *Row) {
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
		format(j, &Row{data: make([]byte, 0, min(n, share)*rowBytes), columns: w.columns, binary: w.binary})
	}
	for j := 0; j < pieces && err == nil; j++ {
		row := <-slots[j%len(slots)]
		err = w.write(row.data)
		if next := j + len(slots); next < pieces {
			row.data = row.data[:0]
			format(next, row)
		}
	}
	return err
}
