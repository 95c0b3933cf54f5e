package cli

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli/jobfile"
	"github.com/exp4/exp4/internal/cli/npy"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
)

// Histories is what a job makes of a source whose systems each get a row for every state that they
// pass through. A row has the system's number, the Axes, the state, a grid's conditions, and what passes through.
type Histories struct {
	// Alone is for one mixture, whose table needs neither its number nor its conditions.
	Alone bool
	// Axes are the columns that say how far along its history a state lies.
	Axes []plot.Coordinate
	// Columns show a state, and Cells gives what fills them in for a batch.
	Columns []table.Column
	Cells   func(context.Context, *exp4.Solver, exp4.Batch) (table.Fill, error)
	// SamplesEach is the number of states that Follow holds at once for each system.
	SamplesEach int
	// Follow works on a batch, and returns its last samples. It queues any that come before them,
	// and may use their memory again once the next ones have been queued or returned.
	Follow func(ctx context.Context, j *Job, s *table.States, queue func(Samples) error) (Samples, error)
}

// Samples are equally many states of each of some systems, which follow one another in their batch.
type Samples struct {
	// Batch has NaN for the states that a failed system did not reach, which get no rows.
	exp4.Batch
	// First is the row of the first system in its batch, and Each the number of its states.
	First, Each int
	// At gives the place of state i on one of the Axes.
	At func(axis, i int) float64
}

// Row is that of state i's system in its batch.
func (s Samples) Row(i int) int { return s.First + i/s.Each }

// Reached reports whether there is a state i.
func (s Samples) Reached(i int) bool { return !math.IsNaN(s.T[i]) }

const systemColumn = "system"

// StreamHistories is Stream for Histories.
func (j *Job) StreamHistories(ctx context.Context, h Histories) error {
	j.numbered = !h.Alone
	j.sizer.holdValues(max(h.SamplesEach, 1) * (len(j.Mechanism.Species) + 2))
	return j.stream(ctx, &pipeline{Job: j, results: h, rowsEach: jobfile.AnyRows, systemsEach: 1})
}

func (h Histories) columns(j *Job) ([]table.Column, error) {
	var places []table.Column
	if !h.Alone {
		places = table.Integers(systemColumn)
	}
	for _, axis := range h.Axes {
		places = append(places, table.Numbers(axis.Symbol)...)
	}
	if h.Alone {
		return slices.Concat(places, h.Columns), nil
	}
	inputs, err := j.source.columnsAround(nil, npy.IsName(j.outName))
	if grid, ok := j.source.(*Generator); ok {
		for i, name := range grid.Conditions {
			if name == "T" || name == "P" {
				inputs[i].Name += table.InputSuffix
			}
		}
	}
	for _, place := range places {
		vacate(inputs, place.Name)
	}
	return slices.Concat(places, h.Columns, inputs), err
}

// vacate adds table.InputSuffix to the columns of a name, and first to those that have the name which results.
func vacate(columns []table.Column, name string) {
	if slices.Contains(table.Names(columns), name) {
		vacate(columns, name+table.InputSuffix)
	}
	for i := range columns {
		if columns[i].Name == name {
			columns[i].Name += table.InputSuffix
		}
	}
}

func (h Histories) solve(ctx context.Context, j *Job, s *table.States, queue func(writeRows) error) (writeRows, error) {
	rowsOf := func(samples Samples) writeRows {
		h.checkRange(j, s, samples)
		return func(w *table.Writer) error { return h.write(ctx, j, w, s, samples) }
	}
	last, err := h.Follow(ctx, j, s, func(samples Samples) error { return queue(rowsOf(samples)) })
	if err != nil {
		return nil, err
	}
	return rowsOf(last), nil
}

func (h Histories) checkRange(j *Job, s *table.States, samples Samples) {
	for i := 0; i < samples.Len() && j.extrapolation == ""; i++ {
		j.CheckState(samples.T[i], table.RowOf(samples.Y, i, samples.Len()), func() string {
			where := fmt.Sprintf("%s = %.6g %s", h.Axes[0].Symbol, samples.At(0, i), h.Axes[0].Unit)
			if h.Alone {
				return where
			}
			return j.Locate(s, samples.Row(i)) + ", " + where
		})
	}
}

// write takes a stretch of the states at a time, so that their cells need little memory however many columns there are.
func (h Histories) write(ctx context.Context, j *Job, w *table.Writer, s *table.States, samples Samples) error {
	const cellsAtOnce = 1 << 19
	stretch := 1 + cellsAtOnce/len(h.Columns)
	for from := 0; from < samples.Len(); from += stretch {
		to := min(from+stretch, samples.Len())
		cells, err := h.Cells(ctx, j.Solver, samples.Slice(from, to))
		if err != nil {
			return err
		}
		reached := make([]int, 0, to-from)
		for i := from; i < to; i++ {
			if samples.Reached(i) {
				reached = append(reached, i)
			}
		}
		err = w.WriteRows(len(reached), func(row *table.Row, n int) {
			i := reached[n]
			if !h.Alone {
				row.Int(s.Index(samples.Row(i)) + 1)
			}
			for axis := range h.Axes {
				row.Floats(samples.At(axis, i))
			}
			if cells(row, i-from); !h.Alone {
				row.Floats(table.RowOf(s.Conditions, samples.Row(i), s.Len())...)
				row.PassThrough(extrasAt(j.source, s, samples, i))
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// extrasAt gives the cells that pass through to state i. Those that repeat the state follow it.
func extrasAt(source Source, s *table.States, samples Samples, i int) []string {
	extras := table.RowOf(s.Extras, samples.Row(i), s.Len())
	if t, ok := source.(*StateTable); ok && len(extras) > 0 {
		extras = slices.Clone(extras)
		state := exp4.Batch{T: samples.T[i : i+1], P: samples.P[i : i+1], Y: table.RowOf(samples.Y, i, samples.Len())}
		t.UpdateDerived(&table.States{Batch: state, Extras: extras}, 0, true)
	}
	return extras
}
