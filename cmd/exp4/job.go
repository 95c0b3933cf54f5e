package main

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/mechanism"
)

// job is a solver between a source of states and an output table.
type job struct {
	*tally
	*outputs
	solver   *exp4.Solver
	progress *progress
	// ifFailed, if set, is why the output must not take its name after a failure.
	ifFailed string
}

// startJob does everything that can refuse a job before its work starts. The
// caller must close the job.
func startJob(files *files, m *mechanism.Mechanism, from source, o exp4.Options, to *outputs) (*job, error) {
	err := to.open(files)
	if err != nil {
		return nil, err
	}
	j := &job{tally: newTally(m, from), outputs: to}
	o.Progress = func(finished int) { j.progress.add(finished) }
	to.logs.attach(&o)
	if j.solver, err = newSolver(m, o); err != nil {
		return nil, err
	}
	if err := to.logs.open(); err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

// close frees the device, which can no longer harm a result.
func (j *job) close() { _ = j.solver.Close() }

// plan is the shape of a job's table and work. A zero count means 1.
type plan struct {
	// columns come first in each row, and then those that pass through.
	columns []table.Column
	// rowsEach is the number of output rows for one row of the source. Fill is
	// called with i*rowsEach + k for output row k of the batch's row i.
	rowsEach int
	// systemsEach is the number of systems that one row of the source stands for.
	// It scales the progress bar, and a batch has at most Solver.BatchSize/systemsEach rows.
	systemsEach int
	// batchRows, unless 0, is a further limit on the source's rows in a batch.
	batchRows int
}

// solving gives the output rows of a batch. They may depend on States.Index, but
// not on how the rows were cut into batches.
type solving = func(context.Context, *table.States) (table.Fill, error)

// stream carries out a plan of one system per row, and numbers in all the columns.
func (j *job) stream(ctx context.Context, columns []string, solve solving) error {
	return j.carryOut(ctx, plan{columns: table.Numbers(columns...)}, solve)
}

// carryOut solves all of the source's batches, and writes the table.
func (j *job) carryOut(ctx context.Context, p plan, solve solving) error {
	p.rowsEach, p.systemsEach = max(p.rowsEach, 1), max(p.systemsEach, 1)
	j.progress = newProgress()
	defer j.progress.stop()
	var expected atomic.Int64 // the reader is a batch ahead of the solver
	limit := max(j.solver.BatchSize()/p.systemsEach, 1)
	if p.batchRows > 0 {
		limit = min(limit, p.batchRows)
	}
	read := func() (*table.States, error) {
		s, err := j.source.Read(limit)
		expected.Store(int64(j.source.Expected()))
		return s, err
	}
	solveBatch := func(ctx context.Context, s *table.States) (table.Fill, error) {
		j.progress.expect(int(expected.Load()) * p.systemsEach)
		j.checkRange(s)
		fill, err := solve(ctx, s)
		return func(row *table.Row, i int) {
			fill(row, i)
			row.Texts(table.RowOf(s.Extras, i/p.rowsEach, s.Len())...)
		}, err
	}
	writer := table.NewWriter(j.progress.yieldTo(j.out), slices.Concat(table.Names(p.columns), j.source.ExtraNames()))
	writer.RowsEach = p.rowsEach
	return table.Stream(ctx, read, solveBatch, writer)
}

// finish keeps the table, then draws what was asked for, and reports.
func (j *job) finish(draw drawing) error {
	if err := j.commit(); err != nil {
		return err
	}
	err := j.saveExtras(draw)
	if failures := j.report(j.solver.Device()); err == nil {
		return failures
	}
	return err
}

func (j *job) commit() error {
	if j.ifFailed == "" || j.failed == 0 {
		return j.out.Commit()
	}
	name, err := j.out.CommitBeside()
	if name != "" {
		say("the table is in %s instead, since %s", name, j.ifFailed)
	}
	return err
}
