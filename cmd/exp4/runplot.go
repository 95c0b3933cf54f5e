package main

import (
	"context"
	"io"
	"slices"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/mechanism"
)

// maxRecordedValues bounds the memory of a plot's states, and that of their quantities.
const maxRecordedValues = 1 << 22

// historyPlot is --plot and --production, for a command that streams histories.
type historyPlot struct {
	species    string // of --production
	conditions *conditionFlags
	quantities []exp4.Quantity
	chosen     bool // by --columns
	// wanted has the indexes of the systems to draw, and recorded those of them that have begun.
	wanted      []int
	recorded    []recordedSystem
	mostSamples int
}

// recordedSystem is saved in the journal.
type recordedSystem struct {
	Index int
	At    plot.Condition
	Path  plot.Recorder
}

func (p *historyPlot) define(job *cli.Job, along plot.Coordinate) {
	job.DefinePlot("T and the main species over " + along.Name + ", or the --columns,")
	job.Flags.Var(cli.TextValue(&p.species, "SPECIES"), "production", "make --plot draw the reactions that make and consume this species most")
	job.OnParsed(func() error {
		if p.species != "" && !job.Plotting() {
			return cli.BadInputf("--production needs --plot FILE; for a table of the rates, use --columns 'rop_*'")
		}
		return nil
	})
}

// prepare chooses what to draw, once the table's columns have been chosen.
func (p *historyPlot) prepare(job *cli.Job, conditions *conditionFlags, shown *columnFlags) error {
	if !job.Plotting() {
		return nil
	}
	p.conditions, p.quantities, p.chosen = conditions, slices.Clone(shown.quantities), shown.given()
	most := plot.MaxTrajectories
	if p.species != "" {
		k, err := job.Mechanism.SpeciesIndex(p.species)
		if err != nil {
			return cli.BadInputf("--production: %v", err)
		}
		p.species, most = job.Mechanism.Species[k].Name, plot.MaxProductions
		if p.quantities, err = exp4.Contributions(job.Mechanism, p.species); err != nil {
			return err
		}
		if p.quantities = slices.DeleteFunc(p.quantities, func(q exp4.Quantity) bool { return q.Coefficient() == 0 }); len(p.quantities) == 0 {
			return cli.BadInputf("--production: no reaction makes or consumes %s", p.species)
		}
	} else if !p.chosen {
		p.quantities = slices.DeleteFunc(p.quantities, func(q exp4.Quantity) bool { return q.Name == "P" })
	}
	systems := most // of a table, whose length is not yet known
	if conditions.states == "" {
		systems = int(conditions.mixture.points())
	}
	p.wanted = plot.Spread(min(most, systems), systems)
	p.mostSamples = maxRecordedValues / len(p.wanted) / max(len(job.Mechanism.Species), len(p.quantities))
	cli.SaveList(job, "trajectories", &p.recorded)
	return nil
}

func (p *historyPlot) record(s *table.States, samples cli.Samples) {
	for first := 0; p.wanted != nil && first < samples.Len(); first += samples.Each {
		row := samples.Row(first)
		if !slices.Contains(p.wanted, s.Index(row)) {
			continue
		}
		if n := len(p.recorded); n == 0 || p.recorded[n-1].Index != s.Index(row) {
			p.recorded = append(p.recorded, recordedSystem{Index: s.Index(row), At: p.conditions.at(s, row)})
		}
		path := &p.recorded[len(p.recorded)-1].Path
		for i := first; i < first+samples.Each && samples.Reached(i); i++ {
			y := table.RowOf(samples.Y, i, samples.Len())
			path.Add(plot.Sample{Time: samples.At(0, i), T: samples.T[i], P: samples.P[i], Y: y}, p.mostSamples)
		}
	}
}

// draw may zoom in on the production's peak, unless the user has chosen the times.
func (p *historyPlot) draw(ctx context.Context, job *cli.Job, zoom bool) cli.Draw {
	return func(w io.Writer, format plot.Format) error {
		if len(p.recorded) < job.Systems {
			cli.Say("the plot shows %d of the %d systems", len(p.recorded), job.Systems)
		}
		drawn := emptyTrajectories(job.Mechanism, p.quantities, p.chosen)
		for _, system := range p.recorded {
			history, err := p.evaluate(ctx, job.Solver, system)
			if err != nil {
				return err
			}
			drawn.Systems = append(drawn.Systems, history)
		}
		if p.species != "" {
			return plot.Production(p.species, drawn.Columns, drawn.Systems, job.Along, zoom).Write(w, format)
		}
		return drawn.Figure(job.Along).Write(w, format)
	}
}

func emptyTrajectories(m *mechanism.Mechanism, quantities []exp4.Quantity, chosen bool) plot.Trajectories {
	drawn := plot.Trajectories{Chosen: chosen}
	for _, q := range quantities {
		drawn.Columns = append(drawn.Columns, plot.Column{Name: q.Name, Unit: q.Unit})
	}
	for _, r := range m.Reactions {
		drawn.Equations = append(drawn.Equations, r.Equation)
	}
	return drawn
}

func (p *historyPlot) evaluate(ctx context.Context, solver *exp4.Solver, system recordedSystem) (h plot.History, err error) {
	var states exp4.Batch
	for _, s := range system.Path.Samples {
		h.Times, states.T, states.P, states.Y = append(h.Times, s.Time), append(states.T, s.T), append(states.P, s.P), append(states.Y, s.Y...)
	}
	h.Condition = system.At
	h.Values, err = solver.Evaluate(ctx, states, p.quantities)
	return h, err
}
