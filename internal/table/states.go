package table

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/mechanism"
)

const (
	// pieceBytes is about how much text one goroutine parses or formats at a time.
	pieceBytes = 1 << 18
	// maxBatchBytes ends a batch early, lest text that passes through fill the memory.
	maxBatchBytes = 1 << 29
	// sumTolerance is how far fractions may add up from 1 without a warning.
	sumTolerance = 1e-3
)

// States is a run of rows of a state table.
type States struct {
	exp4.Batch
	Lines []int // where each row starts in its file; nil if there is no file
	// Indexes is nil if the rows follow one another from Offset.
	Indexes []int
	// Conditions holds, row by row, the values of the condition columns.
	Conditions []float64
	// Extras holds, row by row, the cells that pass through.
	Extras []string
}

// Index is the place of row i in its table or grid, from 0. Unlike Offset+i, it
// does not depend on how the job is sharded.
func (s *States) Index(i int) int {
	if s.Indexes != nil {
		return s.Indexes[i]
	}
	return s.Offset + i
}

// RowOf returns row i of the given number of rows in values.
func RowOf[T any](values []T, i, rows int) []T {
	width := len(values) / rows
	return values[i*width : (i+1)*width]
}

// Options says what a StateReader keeps besides the states.
type Options struct {
	// Replaced names the columns that do not pass through.
	Replaced []string
	// Conditions fills States.Conditions with the state's own columns, in SI.
	Conditions bool
	// Size is the length of the file in bytes, if known, for Expected.
	Size int64
}

// StateReader reads a table of T, P or D, and Y_ or X_ columns.
type StateReader struct {
	source  *source
	mech    *mechanism.Mechanism
	layout  *layout
	options Options
	numbers numberReader
	rows    int
	offSums offSums
}

// offSums counts the rows whose fractions do not add up to 1.
type offSums struct {
	rows, firstLine int
	firstSum        float64
}

func (o *offSums) add(later offSums) {
	if o.rows == 0 {
		o.firstLine, o.firstSum = later.firstLine, later.firstSum
	}
	o.rows += later.rows
}

// NewStateReader reads up to the header. Its errors start with name and a line.
func NewStateReader(r io.Reader, name string, m *mechanism.Mechanism, o Options) (*StateReader, error) {
	s := newSource(r, name)
	header, err := s.findHeader(stateNeeds...)
	if err != nil {
		return nil, err
	}
	l, err := newLayout(m, header, o.Replaced)
	if err != nil {
		return nil, s.errorAt(s.line, "%v", err)
	}
	return &StateReader{source: s, mech: m, layout: l, options: o, numbers: numberReader{separator: s.separator}}, nil
}

// ConditionNames spells the state's own columns as a clean table would.
func (r *StateReader) ConditionNames() []string {
	names := []string{temperature.symbol, r.layout.secondQuantity().symbol}
	for _, c := range r.layout.fractions {
		names = append(names, r.layout.prefix+r.mech.Species[c.species].Name)
	}
	return names
}

// ExtraNames lists the columns that pass through.
func (r *StateReader) ExtraNames() []string {
	var names []string
	for _, i := range r.layout.extras {
		names = append(names, r.layout.header[i])
	}
	return names
}

// Expected estimates the number of rows in the whole table from those read.
func (r *StateReader) Expected() int {
	return max(r.rows, int(float64(r.rows)*float64(r.options.Size)/float64(r.source.consumed)))
}

// Warning describes the rows read so far whose fractions were rescaled, if any.
func (r *StateReader) Warning() string {
	if r.offSums.rows == 0 {
		return ""
	}
	text := fmt.Sprintf("%s:%d: the fractions add up to %.6g and were divided by their sum", r.source.name, r.offSums.firstLine, r.offSums.firstSum)
	if r.offSums.rows > 1 {
		text += fmt.Sprintf(" (%d such rows)", r.offSums.rows)
	}
	return text
}

// Read returns between one and limit rows, or io.EOF after the last. A table
// without any row is an error.
func (r *StateReader) Read(limit int) (*States, error) {
	states := r.allocate(limit)
	pieces, err := r.parsePieces(states)
	rows := 0
	for _, p := range pieces {
		if p.err != nil {
			return nil, p.err
		}
		r.numbers.absorb(p.numbers)
		r.offSums.add(p.offSums)
		rows += p.rows
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case r.rows+rows == 0:
		return nil, r.source.errorAt(r.source.line, "the table has a header but no rows")
	case rows == 0:
		return nil, io.EOF
	}
	if err := r.numbers.checkMarks(r.source); err != nil {
		return nil, err
	}
	r.rows += rows
	states.truncate(rows)
	r.numbers.pointed(states.Extras)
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
	if r.options.Conditions {
		states.Conditions = make([]float64, rows*(2+len(r.layout.fractions)))
	}
	return states
}

func (s *States) truncate(rows int) {
	all := s.Len()
	s.T, s.P, s.Lines = s.T[:rows], s.P[:rows], s.Lines[:rows]
	s.Y = s.Y[:len(s.Y)/all*rows]
	s.Conditions = s.Conditions[:len(s.Conditions)/all*rows]
	s.Extras = s.Extras[:len(s.Extras)/all*rows]
}

// piece is the share of a batch that one goroutine parses.
type piece struct {
	first, rows int
	numbers     numberReader
	offSums     offSums
	err         error
}

// parsePieces fills states from the top. The error is the one that ended the text.
func (r *StateReader) parsePieces(states *States) (pieces []*piece, err error) {
	var group sync.WaitGroup
	defer group.Wait()
	var failed atomic.Bool
	// The buffers of text go round, and so bound the goroutines too.
	idle := make(chan []byte, 2*runtime.GOMAXPROCS(0))
	for range cap(idle) {
		idle <- nil
	}
	byteLimit := r.source.consumed + maxBatchBytes
	for next := 0; next < states.Len() && err == nil && r.source.consumed < byteLimit && !failed.Load(); {
		p := &piece{first: next, numbers: numberReader{separator: r.source.separator}}
		var text []byte
		text, p.rows, err = r.gather((<-idle)[:0], states.Lines[next:])
		pieces, next = append(pieces, p), next+p.rows
		group.Go(func() {
			if p.err = r.parsePiece(p, text, states); p.err != nil {
				failed.Store(true)
			}
			idle <- text
		})
	}
	return pieces, err
}

// gather appends a piece's worth of rows to text, and notes their lines.
func (r *StateReader) gather(text []byte, lines []int) ([]byte, int, error) {
	rows := 0
	for ; rows < len(lines) && len(text) < pieceBytes; rows++ {
		row, line, err := r.source.nextRow()
		if err != nil {
			return text, rows, err
		}
		text, lines[rows] = append(append(text, row...), '\n'), line
	}
	return text, rows, nil
}

func (r *StateReader) parsePiece(p *piece, text []byte, states *States) error {
	cells := newCellReader(text, r.source.separator)
	for i := p.first; i < p.first+p.rows; i++ {
		row, err := readRow(cells, len(r.layout.header))
		if err == nil {
			err = r.parseRow(p, row, states, i)
		}
		if err != nil {
			return r.source.errorAt(states.Lines[i], "%v", err)
		}
	}
	return nil
}
