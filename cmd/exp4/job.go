package main

import (
	"errors"
	"syscall"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/journal"
	"github.com/exp4/exp4/mechanism"
)

// job is a solver between a source of states and an output table.
type job struct {
	*tally
	*outputs
	solver   *exp4.Solver
	progress *progress
	pace     *pace
	identity identity
	// earlier is the work that this run goes on from.
	earlier journal.Recovery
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
	if j.solver, err = newSolver(m, to.part.onOwnGPUs(o)); err != nil {
		return nil, err
	}
	j.pace = newPace(j.solver, len(m.Species), o.Threads, to.journal != nil)
	j.identity = identity{flags: to.flags, files: files, mechanism: m, device: j.solver.Device()}
	if err = j.takeUp(files); err == nil && !j.earlier.Last {
		err = to.openLogs(files, j.earlier.Next)
	}
	if err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

// close frees the device, which can no longer harm a result.
func (j *job) close() { _ = j.solver.Close() }

// finish keeps the table, then draws what was asked for, and reports.
func (j *job) finish(draw drawing) error {
	if err := j.commit(); err != nil {
		return err
	}
	err := j.saveExtras(draw)
	if _, diskFailed := errors.AsType[syscall.Errno](err); j.journal != nil && !diskFailed {
		j.journal.Drop()
	}
	if failures := j.report(j.solver.Device()); err == nil {
		return j.part.verdict(failures)
	}
	return err
}

func (j *job) commit() error {
	switch {
	case j.earlier.Delivered:
		return nil
	case j.ifFailed == "" || j.failed == 0:
		return j.out.Commit()
	}
	name, err := j.out.CommitBeside()
	if name != "" {
		say("the table is in %s instead, since %s", name, j.ifFailed)
	}
	return err
}
