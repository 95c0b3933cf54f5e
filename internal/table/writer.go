package table

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/exp4/exp4/internal/npy"
	"github.com/exp4/exp4/internal/stamp"
)

// file is a destination whose name may ask for .npy. That format starts with the number
// of rows, which is filled in afterwards.
type file interface {
	io.WriterAt
	Name() string
}

// Writer writes a table: as .npy to a file so named, and otherwise as CSV. Nothing, not
// even the header, goes out before the first row or Close.
type Writer struct {
	// Rows and Body describe what has been written after the header. Set them before
	// the first write to go on with a table that has rows.
	Rows int
	Body stamp.Sum

	out     io.Writer
	array   npy.Header
	pending Row
	// unmarked says that the headings go without a TextMark.
	unmarked bool
}

// NewWriter starts a table of numbers.
func NewWriter(out io.Writer, header []string) *Writer { return NewTable(out, Numbers(header...)) }

// NewTable starts a table with any kinds of columns.
func NewTable(out io.Writer, columns []Column) *Writer {
	w := &Writer{out: out, pending: Row{columns: columns}}
	if f, ok := out.(file); ok && npy.IsName(f.Name()) {
		w.pending.binary = true
		for i, name := range distinct(Names(columns)) {
			w.array.Add(name, columns[i].arrayType())
		}
	}
	return w
}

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
	if w.pending.binary && max(w.array.RowBytes, len(w.Head())) > npy.MaxBytes {
		return fmt.Errorf("a row or the header of the .npy would pass the limit of %d bytes, at 4 for each character of a column's longest text", npy.MaxBytes)
	}
	return nil
}

// Head is the header, for the rows so far. Its length does not change.
func (w *Writer) Head() []byte {
	if w.pending.binary {
		w.array.Rows = w.Rows
		return w.array.Encode()
	}
	var names Row
	for _, c := range w.pending.columns {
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
	if w.Body.Bytes == 0 {
		data = slices.Concat(w.Head(), rows)
	}
	_, _ = w.Body.Write(rows)
	_, err := w.out.Write(data)
	return err
}

// WriteRow adds one row, which may wait in a buffer until Flush.
func (w *Writer) WriteRow(fill func(*Row)) error {
	fill(&w.pending)
	w.pending.end()
	w.Rows++
	if len(w.pending.data) < pieceBytes {
		return nil
	}
	return w.Flush()
}

// Flush makes a whole table of the rows so far, if there are any.
func (w *Writer) Flush() (err error) {
	if len(w.pending.data) > 0 {
		err = w.write(w.pending.data)
		w.pending.data = w.pending.data[:0]
	}
	if err == nil && w.pending.binary && w.Rows > 0 {
		_, err = w.out.(file).WriteAt(w.Head(), 0)
	}
	return err
}

// Close is Flush, but also writes a table without rows.
func (w *Writer) Close() error {
	if w.Rows == 0 {
		return w.write(nil)
	}
	return w.Flush()
}

// WriteRows writes n rows in order. It calls fill from several goroutines at once.
func (w *Writer) WriteRows(n int, fill Fill) error {
	err := w.Flush()
	w.Rows += n
	const cellBytes = 20
	share := 1 + pieceBytes/max(cellBytes*len(w.pending.columns), w.array.RowBytes)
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
		start(j, &Row{columns: w.pending.columns, binary: w.pending.binary})
	}
	for j := 0; j < pieces && err == nil; j++ {
		row := <-slots[j%len(slots)]
		err = w.write(row.data)
		if next := j + len(slots); next < pieces {
			row.data = row.data[:0]
			start(next, row)
		}
	}
	return err
}
