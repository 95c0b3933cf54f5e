package main

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/table"
)

// igniter is the solver for a batch whose rows each stand for many systems. A row that
// takes long comes alone, and then its systems are solved at the job's pace and noted in
// the journal. So they must come in the same order in every run, however the calls cut them.
type igniter struct {
	*exp4.Solver
	*rowNotes
}

// rowNotes is what all the igniters of a batch share.
type rowNotes struct {
	*job
	row   int
	alone bool
	// recalled has the notes of earlier runs that have not been used yet.
	recalled []byte
}

// ignited is what a note keeps of a system.
type ignited struct {
	Status                exp4.Status
	Time, StepSize, Delay float64
}

func (j *job) notesOn(s *table.States) *rowNotes {
	n := &rowNotes{job: j, row: s.Index(0), alone: s.Len() == 1}
	if n.alone {
		n.recalled = j.earlier.Notes[n.row]
	}
	return n
}

// Ignite gives each system's status, its main delay, and where it stopped.
func (g igniter) Ignite(ctx context.Context, b exp4.Batch, definition exp4.Ignition, until float64) (exp4.Results, error) {
	all, err := g.recall(b.Len())
	for err == nil && len(all) < b.Len() {
		left := b.Len() - len(all)
		calls := (left + g.pace.size() - 1) / g.pace.size()
		var more []ignited
		if more, err = g.ignite(ctx, section(b, len(all), len(all)+left/calls), definition, until); err == nil {
			all, err = append(all, more...), g.note(more)
		}
	}
	var results exp4.Results
	for _, s := range all {
		results.Outcomes = append(results.Outcomes, exp4.Outcome{Status: s.Status, Time: s.Time, StepSize: s.StepSize})
		results.Delays = append(results.Delays, exp4.Delay{Main: s.Delay})
	}
	return results, err
}

func (g igniter) recall(most int) ([]ignited, error) {
	systems := make([]ignited, min(most, len(g.recalled)/binary.Size(ignited{})))
	used, err := binary.Decode(g.recalled, binary.LittleEndian, systems)
	g.recalled = g.recalled[used:]
	g.progress.add(len(systems))
	return systems, err
}

func (g igniter) ignite(ctx context.Context, b exp4.Batch, definition exp4.Ignition, until float64) ([]ignited, error) {
	started := time.Now()
	results, err := g.Solver.Ignite(ctx, b, definition, until)
	if err != nil {
		return nil, err
	}
	g.pace.observe(b.Len(), time.Since(started))
	systems := make([]ignited, b.Len())
	for i, o := range results.Outcomes {
		systems[i] = ignited{o.Status, o.Time, o.StepSize, results.Delays[i].Main}
	}
	return systems, nil
}

func (g igniter) note(systems []ignited) error {
	if !g.alone || g.journal == nil {
		return nil
	}
	data, err := binary.Append(nil, binary.LittleEndian, systems)
	if err != nil {
		return err
	}
	return g.journal.Note(g.row, data)
}

// section is the systems from one up to another.
func section(b exp4.Batch, from, to int) exp4.Batch {
	n := b.Len()
	return exp4.Batch{
		T: b.T[from:to], P: b.P[from:to], Y: rowsOf(b.Y, from, to, n),
		Multipliers: rowsOf(b.Multipliers, from, to, n), Factors: rowsOf(b.Factors, from, to, n),
		StepSizes: rowsOf(b.StepSizes, from, to, n), Volumes: rowsOf(b.Volumes, from, to, n),
	}
}

func rowsOf[T any](values []T, from, to, rows int) []T {
	width := len(values) / rows
	return values[from*width : to*width]
}
