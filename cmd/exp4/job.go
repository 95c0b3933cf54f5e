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

// stream solves all of the source's batches. Each row of the table gets the
// given columns, and then those that pass through.
func (j *job) stream(ctx context.Context, columns []string, solve func(context.Context, *table.States) (table.Fill, error)) error {
	j.progress = newProgress()
	defer j.progress.stop()
	var expected atomic.Int64 // the reader is a batch ahead of the solver
	limit := j.solver.BatchSize()
	read := func() (*table.States, error) {
		s, err := j.source.Read(limit)
		expected.Store(int64(j.source.Expected()))
		return s, err
	}
	solveBatch := func(ctx context.Context, s *table.States) (table.Fill, error) {
		j.progress.expect(int(expected.Load()))
		j.checkRange(s)
		fill, err := solve(ctx, s)
		return func(row *table.Row, i int) {
			fill(row, i)
			row.Texts(table.RowOf(s.Extras, i, s.Len())...)
		}, err
	}
	writer := table.NewWriter(j.progress.yieldTo(j.out), slices.Concat(columns, j.source.ExtraNames()))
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
