package cli

import (
	"context"
	"errors"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli/jobfile"
	"github.com/exp4/exp4/internal/cli/npy"
	"github.com/exp4/exp4/internal/cli/table"
)

// Table is what a job makes of its source's rows. A zero count means 1.
type Table struct {
	// Columns come after those of the source's conditions, and before those that pass through.
	Columns []table.Column
	// Solve works on a batch, and returns what fills in the Columns. The cells may depend on
	// States.Index, but not on how the rows were cut into batches.
	Solve func(context.Context, *Job, *table.States) (table.Fill, error)
	// SolveInParts takes the place of Solve where the rows of a batch may not fit in memory.
	SolveInParts func(ctx context.Context, j *Job, s *table.States, emit Emit) error
	// RowsEach is the number of output rows for one row of the source. Fill is
	// called with i*RowsEach + k for output row k of the batch's row i.
	RowsEach int
	// SystemsEach is the number of systems that one row of the source stands for.
	SystemsEach int
	// Replaces, if set, picks the conditions that the results take the place of. Their names get _in.
	Replaces func(condition string) bool
}

// Emit adds some more output rows for row i of a batch. The fill counts them from 0, and is called later.
type Emit func(i, rows int, fill table.Fill) error

// Stream solves the rows that are this part's and are not yet done, and writes the table.
func (j *Job) Stream(ctx context.Context, t Table) error {
	t.RowsEach, t.SystemsEach = max(t.RowsEach, 1), max(t.SystemsEach, 1)
	return j.stream(ctx, &pipeline{Job: j, results: t, rowsEach: t.RowsEach, systemsEach: t.SystemsEach})
}

func (t Table) columns(j *Job) ([]table.Column, error) {
	columns, err := j.source.columnsAround(t.Columns, npy.IsName(j.outName))
	if err != nil || t.Replaces == nil {
		return columns, err
	}
	conditions := j.source.conditionNames()
	for i, name := range conditions {
		if t.Replaces(name) {
			vacate(columns[len(conditions):], name+table.InputSuffix)
			columns[i].Name += table.InputSuffix
		}
	}
	return columns, nil
}

func (t Table) solve(ctx context.Context, j *Job, s *table.States, queue func(writeRows) error) (writeRows, error) {
	if t.SolveInParts == nil {
		fill, err := t.Solve(ctx, j, s)
		return rowsAround(s, s.Len()*t.RowsEach, func(n int) int { return n / t.RowsEach }, fill), err
	}
	err := t.SolveInParts(ctx, j, s, func(i, rows int, fill table.Fill) error {
		return queue(rowsAround(s, rows, func(int) int { return i }, fill))
	})
	return func(*table.Writer) error { return nil }, err
}

// rowsAround writes some rows of results, each between the condition of its source row and what that passes through.
func rowsAround(s *table.States, rows int, source func(row int) int, fill table.Fill) writeRows {
	return func(w *table.Writer) error {
		return w.WriteRows(rows, func(row *table.Row, n int) {
			row.Floats(table.RowOf(s.Conditions, source(n), s.Len())...)
			fill(row, n)
			row.PassThrough(table.RowOf(s.Extras, source(n), s.Len()))
		})
	}
}

// results are a Table or Histories.
type results interface {
	columns(*Job) ([]table.Column, error)
	// solve returns the last rows of a batch, and queues any that come before them.
	solve(ctx context.Context, j *Job, s *table.States, queue func(writeRows) error) (writeRows, error)
}

// writeRows adds some rows to the table, on the writer's goroutine.
type writeRows = func(*table.Writer) error

func (j *Job) stream(ctx context.Context, p *pipeline) error {
	if err := j.restore(); err != nil || j.earlier.Committed {
		return err
	}
	p.body, p.unread, p.stopProgress = j.earlier.Body, j.earlier.Next, j.ShowProgress(0)
	defer p.stopProgress()
	err := p.begin()
	if err == nil {
		err = table.Stream(ctx, p.read, p.solveBatch)
	}
	if err == nil {
		err = p.end()
	}
	if j.journal != nil && errors.Is(err, exp4.ErrInput) {
		j.journal.Drop()
	}
	return err
}

// pipeline is a table under way. Its reader, solver and writer each have a goroutine.
type pipeline struct {
	*Job
	results results
	// A row of the source has rowsEach in the table, or jobfile.AnyRows, and stands for systemsEach.
	rowsEach, systemsEach int

	writer   *table.Writer
	body     jobfile.Checksum // of the rows written
	expected atomic.Int64
	// unread is the index after the last row that was read.
	unread int
	// checkpointed is when the last checkpoint was made.
	checkpointed time.Time
	stopProgress func()
}

func (p *pipeline) begin() error {
	columns, err := p.results.columns(p.Job)
	if err != nil {
		return err
	}
	p.writer = table.NewWriter(p.Out, columns)
	p.writer.Body = &p.body
	p.writer.Resume(p.earlier.Rows)
	if p.Sharded() || p.earlier.Next > 0 {
		p.source.keepOnly(func(index int) bool { return index >= p.earlier.Next && (!p.Sharded() || p.shard.Has(index)) })
	}
	if p.Solver.OnGPU() {
		debug.SetGCPercent(25) // the heap is a few large batches, which cost little to collect
	}
	if err := p.writer.Check(); err != nil {
		return BadInput(err)
	}
	return p.rewriteHeader()
}

func (p *pipeline) read() (*table.States, error) {
	limit := max(p.sizer.size()/p.systemsEach, 1)
	for row := range p.earlier.Notes {
		if row >= p.unread {
			limit = 1 // notes are on a row that is solved alone
		}
	}
	s, err := p.source.Read(limit)
	if err == nil {
		p.unread = s.Index(s.Len()-1) + 1
		p.expected.Store(int64((p.source.Expected() - p.earlier.Next) / max(p.shard.Of, 1)))
	}
	return s, err
}

func (p *pipeline) solveBatch(ctx context.Context, s *table.States, queue table.Queue) (write func() error, err error) {
	if p.bar != nil {
		p.bar.SetTotal(p.expected.Load()*int64(p.systemsEach), false)
	}
	p.CheckRange(s)
	p.batch, p.unusedNotes, p.rescaled, p.negative = s, p.earlier.Notes[s.Index(0)], s.Rescaled, s.Negative
	started := time.Now()
	last, err := p.results.solve(ctx, p.Job, s, func(rows writeRows) error {
		return queue(func() error { return p.write(rows, nil) })
	})
	if err != nil {
		return nil, err
	}
	if p.systemsEach == 1 { // otherwise a ResumableSolver times its own calls
		p.sizer.observe(s.Len(), time.Since(started))
	}
	checkpoint, err := p.newCheckpoint(s.Index(s.Len()-1)+1, false)
	return func() error { return p.write(last, checkpoint) }, err
}

// write adds rows to the table, and then the checkpoint that vouches for them, if there is one.
func (p *pipeline) write(rows writeRows, checkpoint *jobfile.Checkpoint) error {
	if err := p.beforeWrite(); err != nil {
		return err
	}
	if err := rows(p.writer); err != nil {
		return err
	}
	if err := p.writer.Flush(); err != nil {
		return err
	}
	return p.writeCheckpoint(checkpoint)
}

func (p *pipeline) beforeWrite() error {
	if !p.Out.IsRegular() {
		p.stopProgress() // the rows may reach its terminal, directly or through a pipe
	}
	if p.journal == nil {
		return nil
	}
	return p.journal.Begin()
}

// end leaves the table complete but for its name.
func (p *pipeline) end() error {
	if err := p.beforeWrite(); err != nil {
		return err
	}
	if err := p.writer.Flush(); err != nil {
		return err
	}
	if p.Sharded() {
		if err := p.writeTrailer(); err != nil {
			return err
		}
	}
	last, err := p.newCheckpoint(p.source.Expected(), true)
	if err != nil {
		return err
	}
	return p.writeCheckpoint(last)
}
