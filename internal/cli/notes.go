package cli

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/exp4/exp4"
)

// ResumableSolver is the solver for a Table whose rows each stand for many systems. A row that
// takes long comes alone, and then its systems are solved in smaller batches and noted in
// the journal. So they must come in the same order in every run, however the calls cut them.
type ResumableSolver struct {
	*exp4.Solver
	Job *Job
}

// notedSystem is what a note keeps of a system. Its layout is part of the journal's format.
type notedSystem struct {
	Status                exp4.Status
	Time, StepSize, Delay float64
}

// Ignite gives each system's status, its main delay, and where it stopped.
func (r ResumableSolver) Ignite(ctx context.Context, b exp4.Batch, definition exp4.Ignition, until float64) (exp4.Results, error) {
	all, err := r.Job.readNotes(b.Len())
	for err == nil && len(all) < b.Len() {
		left, size := b.Len()-len(all), r.Job.sizer.size()
		calls := (left + size - 1) / size
		var more []notedSystem
		more, err = r.ignite(ctx, b.Slice(len(all), len(all)+left/calls), definition, until)
		all = append(all, more...)
	}
	var results exp4.Results
	for _, s := range all {
		results.Outcomes = append(results.Outcomes, exp4.Outcome{Status: s.Status, Time: s.Time, StepSize: s.StepSize})
		results.Delays = append(results.Delays, exp4.Delay{Main: s.Delay})
	}
	return results, err
}

func (r ResumableSolver) ignite(ctx context.Context, b exp4.Batch, definition exp4.Ignition, until float64) ([]notedSystem, error) {
	started := time.Now()
	results, err := r.Solver.Ignite(ctx, b, definition, until)
	if err != nil {
		return nil, err
	}
	r.Job.sizer.observe(b.Len(), time.Since(started))
	systems := make([]notedSystem, b.Len())
	for i, o := range results.Outcomes {
		systems[i] = notedSystem{o.Status, o.Time, o.StepSize, results.Delays[i].Main}
	}
	return systems, r.Job.writeNotes(systems)
}

func (j *Job) readNotes(most int) ([]notedSystem, error) {
	systems := make([]notedSystem, min(most, len(j.unusedNotes)/binary.Size(notedSystem{})))
	used, err := binary.Decode(j.unusedNotes, binary.LittleEndian, systems)
	j.unusedNotes = j.unusedNotes[used:]
	j.AddProgress(len(systems))
	return systems, err
}

func (j *Job) writeNotes(systems []notedSystem) error {
	if j.journal == nil || j.batch.Len() > 1 {
		return nil
	}
	data, err := binary.Append(nil, binary.LittleEndian, systems)
	if err != nil {
		return err
	}
	return j.journal.Note(j.batch.Index(0), data)
}
