package main

import (
	"io"
	"math"
	"slices"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
)

// statePlot is --plot for a table with one state for each condition. Without that flag it has no room, and records nothing.
type statePlot struct {
	// columns has the index of each of the quantities among those of the table.
	columns    []int
	quantities []exp4.Quantity
	chosen     bool // by --columns
	room       int  // for states
	findsTau   bool // the residence time is a result, which is drawn first
	// recorded are saved in the journal, and pending are those of the batch under way.
	recorded, pending []plot.State
}

// usuallyHeld are the quantities that a reactor's plot leaves out, unless --columns names them.
func usuallyHeld(job *cli.Job) []string {
	if job.Options.Isothermal {
		return []string{"T", "P"}
	}
	return []string{"P"}
}

func (p *statePlot) prepare(job *cli.Job, shown *columnFlags, held []string, findsTau bool) {
	if !job.Plotting() {
		return
	}
	p.chosen, p.findsTau = shown.given(), findsTau
	for i, q := range shown.quantities {
		if p.chosen || !slices.Contains(held, q.Name) {
			p.columns, p.quantities = append(p.columns, i), append(p.quantities, q)
		}
	}
	const besideValues = 8 // numbers of memory that each state takes
	p.room = maxRecordedValues / (len(p.columns) + besideValues)
	cli.SaveList(job, "states", &p.recorded)
}

// begin notes the conditions of a batch, before its states are replaced.
func (p *statePlot) begin(conditions *conditionFlags, s *table.States) {
	p.pending = p.pending[:0]
	for i := range min(s.Len(), p.room-len(p.recorded)) {
		state := plot.State{Condition: conditions.at(s, i), Tau: math.NaN()}
		if s.ResidenceTimes != nil {
			state.Tau = s.ResidenceTimes[i]
		}
		p.pending = append(p.pending, state)
	}
}

// end adds the results to those conditions.
func (p *statePlot) end(times []float64, cells stateCells, hasState func(i int) bool) {
	for i, state := range p.pending {
		state.Values = slices.Repeat([]float64{math.NaN()}, len(p.columns))
		if values := cells.of(i); hasState(i) {
			for k, column := range p.columns {
				state.Values[k] = values[column]
			}
		}
		if p.findsTau {
			state.Values = slices.Insert(state.Values, 0, times[i])
		}
		p.recorded = append(p.recorded, state)
	}
}

func (p *statePlot) draw(job *cli.Job) cli.Draw {
	return func(w io.Writer, format plot.Format) error {
		if len(p.recorded) < job.Systems {
			cli.Say("the plot has the first %d of the %d systems", len(p.recorded), job.Systems)
		}
		drawn := emptyTrajectories(job.Mechanism, p.quantities, p.chosen)
		if p.findsTau {
			drawn.Columns = slices.Insert(drawn.Columns, 0, plot.Column{Name: "tau", Unit: "s"})
		}
		return plot.States(drawn, p.recorded).Write(w, format)
	}
}
