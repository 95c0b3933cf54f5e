package main

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/npy"
	"github.com/exp4/exp4/internal/table"
)

// plan is the shape of a job's table and work. A zero count means 1.
type plan struct {
	// columns come first in each row, and then those that pass through.
	columns []table.Column
	// rowsEach is the number of output rows for one row of the source. Fill is
	// called with i*rowsEach + k for output row k of the batch's row i.
	rowsEach int
	// systemsEach is the number of systems that one row of the source stands for.
	systemsEach int
}

// solving gives the output rows of a batch. They may depend on States.Index, but
// not on how the rows were cut into batches.
type solving = func(context.Context, *table.States) (table.Fill, error)

// stream carries out a plan of one system per row, and numbers in all the columns.
func (j *job) stream(ctx context.Context, columns []string, solve solving) error {
	return j.carryOut(ctx, plan{columns: table.Numbers(columns...)}, solve)
}

// carryOut solves the rows that are this part's and are not yet done, and writes the table.
func (j *job) carryOut(ctx context.Context, p plan, solve solving) error {
	if err := j.restore(); err != nil || j.earlier.Delivered {
		return err
	}
	p.rowsEach, p.systemsEach = max(p.rowsEach, 1), max(p.systemsEach, 1)
	j.progress = newProgress()
	defer j.progress.stop()
	f, err := j.newFlow(p, solve)
	if err == nil {
		err = table.Stream(ctx, f.read, f.solveBatch)
	}
	if err == nil {
		err = f.end()
	}
	if j.journal != nil && errors.Is(err, exp4.ErrInput) {
		j.journal.Drop()
	}
	return err
}

// flow is a plan under way. Its reader, solver and writer each have a goroutine.
type flow struct {
	*job
	plan
	solve    solving
	writer   *table.Writer
	expected atomic.Int64
	// unread is the index after the last row that was read.
	unread int
	// recorded is when the writer made its last checkpoint.
	recorded time.Time
}

func (j *job) newFlow(p plan, solve solving) (*flow, error) {
	extras, err := extraColumns(j.source, npy.IsName(j.name))
	if err != nil {
		return nil, err
	}
	f := &flow{job: j, plan: p, solve: solve, writer: table.NewTable(j.progress.yieldTo(j.out), slices.Concat(p.columns, extras))}
	f.writer.Rows, f.writer.Body, f.unread = j.earlier.Rows, j.earlier.Body, j.earlier.Next
	if j.part.given() || j.earlier.Next > 0 {
		j.source = only(j.source, func(index int) bool { return index >= j.earlier.Next && j.part.has(index) })
	}
	if onGPU(j.solver) {
		debug.SetGCPercent(25) // the heap is a few large batches, which cost little to collect
	}
	if err := f.writer.Check(); err != nil {
		return nil, badInput(err)
	}
	return f, f.renewHead()
}

func (f *flow) read() (*table.States, error) {
	limit := max(f.pace.size()/f.systemsEach, 1)
	for row := range f.earlier.Notes {
		if row >= f.unread {
			limit = 1 // notes are on a row that is solved alone
		}
	}
	s, err := f.source.Read(limit)
	if err == nil {
		f.unread = s.Index(s.Len()-1) + 1
		f.expected.Store(int64((f.source.Expected() - f.earlier.Next) / max(f.part.Of, 1)))
	}
	return s, err
}

func (f *flow) solveBatch(ctx context.Context, s *table.States) (write func() error, err error) {
	f.progress.expect(int(f.expected.Load()) * f.systemsEach)
	f.checkRange(s)
	f.logs.batch, f.rescaled, f.negative = s, s.Rescaled, s.Negative
	started := time.Now()
	fill, err := f.solve(ctx, s)
	if err != nil {
		return nil, err
	}
	if f.systemsEach == 1 { // otherwise an igniter sees the solver's calls
		f.pace.observe(s.Len(), time.Since(started))
	}
	reached := f.snapshot(s.Index(s.Len()-1) + 1)
	return func() error {
		if err := f.begin(); err != nil {
			return err
		}
		err := f.writer.WriteRows(s.Len()*f.rowsEach, func(row *table.Row, i int) {
			fill(row, i)
			row.PassOn(table.RowOf(s.Extras, i/f.rowsEach, s.Len()))
		})
		if err != nil || !f.checkpointIsDue() {
			return err
		}
		return f.record(reached)
	}, nil
}

// end leaves the table complete but for its name.
func (f *flow) end() error {
	if err := f.begin(); err != nil {
		return err
	}
	if err := f.writer.Close(); err != nil {
		return err
	}
	if f.part.given() {
		if err := f.seal(); err != nil {
			return err
		}
	}
	last := f.snapshot(f.source.Expected())
	last.Last = true
	return f.record(last)
}
