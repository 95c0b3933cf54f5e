package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli/npy"
	"github.com/exp4/exp4/mechanism"
)

const (
	// pieceBytes is about how much of a file one goroutine parses or formats at a time.
	pieceBytes = 1 << 18
	// maxBatchBytes ends a batch early, lest what passes through fill the memory.
	maxBatchBytes = 1 << 29
)

// format is how a file holds a table. Only cellsOf and its result are used by several goroutines at once.
type format interface {
	prepare(*layout) error
	// locate names a line, or with 0 the place that has been reached.
	locate(line int) string
	// expected estimates the rows in all from the number that have been read.
	expected(read int) int
	extraColumn(index int, name string) Column
	// nextRow returns bytes that are valid until the next call, or io.EOF.
	nextRow() (row []byte, line int, err error)
	// cellsOf takes rows that each have a line end after them.
	cellsOf(data []byte, p *piece) cells
	// finish does what needs all the pieces of a batch.
	finish([]*piece, *States) error
}

// cells goes through the rows of a piece.
type cells interface {
	next(line int) error
	// number is finite, and in SI.
	number(*column) (float64, error)
	extra(index int) string
}

// Options says what a StateReader keeps besides the states.
type Options struct {
	// Replaced names the columns that do not pass through.
	Replaced []string
	// Conditions fills States.Conditions with the state's own columns, in SI.
	Conditions bool
	// Durations fills States.Durations from the column dt.
	Durations bool
	// ResidenceTimes fills States.ResidenceTimes from the column tau.
	ResidenceTimes bool
	// Sources fills States.Sources and EnergySources from the columns source_*.
	Sources bool
	// Size is the length of the file in bytes, if known.
	Size int64

	extrasOnly bool
}

// StateReader reads a table of T, P or D, and Y_ or X_ columns, from text or from .npy.
type StateReader struct {
	// Wanted, if set, picks rows by their index. The others are not parsed.
	Wanted func(index int) bool
	// Repairs are about the rows read so far.
	Repairs

	format  format
	name    string
	mech    *mechanism.Mechanism
	layout  *layout
	options Options
	rows    int // wanted or not
	ended   bool

	derived []derived
}

// NewStateReader reads up to the header. Its errors start with name.
func NewStateReader(r io.Reader, name string, m *mechanism.Mechanism, o Options) (*StateReader, error) {
	f, header, err := openFormat(bufio.NewReaderSize(r, npy.MaxBytes), name, o.Size)
	if err != nil {
		return nil, err
	}
	l, err := newLayout(m, header, o)
	if err == nil {
		err = f.prepare(l)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.locate(0), err)
	}
	return &StateReader{format: f, name: name, mech: m, layout: l, options: o}, nil
}

// openFormat goes by the contents, since a pipe has no name.
func openFormat(in *bufio.Reader, name string, size int64) (format, []string, error) {
	start, err := in.Peek(len(npy.Magic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, nil, err
	case string(start) == npy.Magic:
		return openArray(in, name, size)
	case strings.HasPrefix(string(start), "PK\x03\x04"):
		return nil, nil, fmt.Errorf("%s: this is a zip archive, such as .npz or .xlsx; save the table as CSV, or with numpy.save", name)
	}
	t := &csvTable{source: newSource(in, name), size: size}
	header, err := t.findHeader(stateNeeds...)
	return t, header, err
}

// Locate names the place of one of States.Lines.
func (r *StateReader) Locate(line int) string { return r.format.locate(line) }

// ConditionNames spells the state's own columns as a clean table would.
func (r *StateReader) ConditionNames() []string {
	names := []string{temperature.symbol, r.layout.columns[1].quantity.symbol}
	for _, c := range r.layout.fractions() {
		names = append(names, r.layout.prefix+r.mech.Species[c.species].Name)
	}
	return names
}

// ExtraColumns lists the columns that pass through. Those of a text table need
// InferTypes before they can go into a .npy file.
func (r *StateReader) ExtraColumns() []Column {
	var columns []Column
	for _, i := range r.layout.extras {
		columns = append(columns, r.format.extraColumn(i, r.layout.header[i]))
	}
	return r.retype(columns)
}

// ExtraNames lists the names of the ExtraColumns.
func (r *StateReader) ExtraNames() []string { return Names(r.ExtraColumns()) }

// Expected estimates the number of rows in the whole table. It is exact after io.EOF.
func (r *StateReader) Expected() int {
	if r.ended {
		return r.rows
	}
	return r.format.expected(r.rows)
}

// Warnings describes the rows read so far whose fractions were rescaled or are notably negative.
func (r *StateReader) Warnings() (warnings []string) {
	warn := func(rows, firstLine int, text string) {
		if rows > 1 {
			text += fmt.Sprintf(" (%d such rows)", rows)
		}
		if rows > 0 {
			warnings = append(warnings, r.Locate(firstLine)+": "+text)
		}
	}
	warn(r.Rescaled.Rows, r.Rescaled.FirstLine, fmt.Sprintf("the fractions add up to %.6g and were divided by their sum", r.Rescaled.FirstSum))
	warn(r.Negative.Rows, r.Negative.FirstLine,
		fmt.Sprintf("fractions below %g, down to %.3g, were set to zero, and their elements taken from the other species", notableFraction, r.Negative.Lowest))
	return warnings
}

// Read returns between one and limit rows, or io.EOF after the last. A table
// without any row is an error.
func (r *StateReader) Read(limit int) (*States, error) {
	if r.ended {
		return nil, io.EOF
	}
	states := r.allocate(limit)
	pieces, err := r.parsePieces(states)
	rows := 0
	for _, p := range pieces {
		if p.err != nil {
			return nil, p.err
		}
		r.add(p.Repairs)
		rows += p.rows
	}
	switch r.ended = errors.Is(err, io.EOF); {
	case err != nil && !r.ended:
		return nil, err
	case r.rows == 0:
		return nil, fmt.Errorf("%s: the table has a header but no rows", r.Locate(0))
	case rows == 0:
		return nil, io.EOF
	}
	states.truncate(rows)
	states.Offset, states.Repairs = states.Index(0), r.Repairs
	if err := r.format.finish(pieces, states); err != nil {
		return nil, err
	}
	return states, nil
}

func (r *StateReader) allocate(rows int) *States {
	const cellBytes = 16
	rows = min(rows, maxBatchBytes/(cellBytes*(len(r.layout.extras)+1)))
	states := &States{
		Batch:  exp4.Batch{T: make([]float64, rows), P: make([]float64, rows), Y: make([]float64, rows*len(r.mech.Species)), Offset: r.rows},
		Lines:  make([]int, rows),
		Extras: make([]string, rows*len(r.layout.extras)),
	}
	if r.Wanted != nil {
		states.Indexes = make([]int, 0, rows)
	}
	if r.options.Durations {
		states.Durations = make([]float64, rows)
	}
	if r.options.ResidenceTimes {
		states.ResidenceTimes = make([]float64, rows)
	}
	if r.options.Sources {
		states.Sources, states.EnergySources = make([]float64, len(states.Y)), make([]float64, rows)
	}
	if r.options.Conditions {
		states.Conditions = make([]float64, rows*len(r.layout.columns))
	}
	return states
}

// piece is the share of a batch that one goroutine parses.
type piece struct {
	first, rows int
	numbers     numberReader
	Repairs
	err error
}

// parsePieces fills states from the top. The error is the one that ended the file.
func (r *StateReader) parsePieces(states *States) (pieces []*piece, err error) {
	var group sync.WaitGroup
	defer group.Wait()
	var failed atomic.Bool
	// The buffers go round, and so bound the goroutines too.
	idle := make(chan []byte, 2*runtime.GOMAXPROCS(0))
	for range cap(idle) {
		idle <- nil
	}
	for next, gathered := 0, 0; next < states.Len() && err == nil && gathered < maxBatchBytes && !failed.Load(); {
		p := &piece{first: next}
		var data []byte
		data, err = r.gather((<-idle)[:0], p, states)
		pieces, next, gathered = append(pieces, p), next+p.rows, gathered+len(data)
		group.Go(func() {
			if p.err = r.parsePiece(p, data, states); p.err != nil {
				failed.Store(true)
			}
			idle <- data
		})
	}
	return pieces, err
}

// gather appends a piece's worth of wanted rows to data, and notes where they came from.
func (r *StateReader) gather(data []byte, p *piece, states *States) ([]byte, error) {
	for ; p.first+p.rows < states.Len() && len(data) < pieceBytes; r.rows++ {
		row, line, err := r.format.nextRow()
		if err != nil {
			return data, err
		}
		if r.Wanted != nil {
			if !r.Wanted(r.rows) {
				continue
			}
			states.Indexes = append(states.Indexes, r.rows)
		}
		data, states.Lines[p.first+p.rows] = append(append(data, row...), '\n'), line
		p.rows++
	}
	return data, nil
}

func (r *StateReader) parsePiece(p *piece, data []byte, states *States) error {
	row := r.format.cellsOf(data, p)
	for i := p.first; i < p.first+p.rows; i++ {
		rescaled, err := p.Rescaled.Rows, row.next(states.Lines[i])
		if err == nil && !r.options.extrasOnly {
			err = r.parseRow(p, row, states, i)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.Locate(states.Lines[i]), err)
		}
		for j, index := range r.layout.extras {
			states.Extras[i*len(r.layout.extras)+j] = row.extra(index)
		}
		if p.Rescaled.Rows > rescaled && slices.ContainsFunc(RowOf(states.Extras, i, states.Len()), labelsTotals) {
			return fmt.Errorf("%s: this is a row of totals and not a state; remove it", r.Locate(states.Lines[i]))
		}
	}
	return nil
}

func labelsTotals(cell string) bool {
	return slices.Contains([]string{"total", "totals", "grand total", "sum"}, strings.ToLower(strings.TrimSuffix(cell, ":")))
}
