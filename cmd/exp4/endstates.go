package main

import (
	"context"
	"slices"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/table"
)

// endStates is the table of a command that takes each condition to one state. A row has the
// condition, with T_in and its like, then the state, its status, and what passes through.
// A command calls define, then open, and then write.
type endStates struct {
	conditions conditionFlags
	shown      columnFlags
	plot       statePlot
	// usual are the quantities without --columns. If they lack P, the condition's P keeps its name.
	usual  string
	source cli.Source
	// residence is for stirred reactors.
	residence residenceTimes
}

// residenceTimes, if shown, are the column tau before the state. They are those of --tau, or
// found with the state, or else a table's own.
type residenceTimes struct {
	shown, found bool
	times        []float64
}

func (r residenceTimes) columns() []table.Column {
	if !r.shown {
		return nil
	}
	return table.Numbers("tau")
}

// reach replaces the states of a batch by those at which they end.
type reach func(context.Context, *cli.Job, *table.States) (exp4.Results, error)

func (e *endStates) define(job *cli.Job, usual string) {
	e.usual = usual
	e.conditions.define(job)
	e.shown.define(job)
	job.DefineOutput(cli.CSVOrNpy)
	job.DefineResume()
	job.DefinePlot("T and the main species, or the --columns, against the condition that varies most,")
}

func (e *endStates) columns() []table.Column {
	return slices.Concat(e.residence.columns(), e.shown.columns(), []table.Column{cli.StatusColumn})
}

// open chooses the columns and opens the source. The plot leaves out the held quantities, unless --columns names them.
func (e *endStates) open(job *cli.Job, held ...string) (err error) {
	if err := e.shown.choose(job, e.usual); err != nil {
		return err
	}
	if e.source, err = e.conditions.open(job, e.columns()); err != nil {
		return err
	}
	e.plot.prepare(job, &e.shown, held, e.residence.found)
	if states, isTable := e.source.(*cli.StateTable); isTable {
		warnOfStaleColumns(job, states)
		return cli.BadInput(states.FindDerived(cli.DiagnosticColumns))
	}
	return nil
}

func (e *endStates) replaces(condition string) bool {
	if condition == "P" {
		return strings.Contains(e.usual, "P") || slices.Contains(e.shown.names(), "P")
	}
	return condition == "T" || condition == "D" || strings.HasPrefix(condition, "Y_") || strings.HasPrefix(condition, "X_")
}

// write does the whole job.
func (e *endStates) write(ctx context.Context, job *cli.Job, reach reach) error {
	source := e.source
	if e.residence.times != nil {
		source = cli.WithResidenceTimes(source, e.residence.times)
	}
	if err := job.Start(source); err != nil {
		return err
	}
	solve := func(ctx context.Context, job *cli.Job, s *table.States) (table.Fill, error) {
		e.plot.begin(&e.conditions, s)
		results, err := reach(ctx, job, s)
		if err != nil {
			return nil, err
		}
		return e.fill(ctx, job, s, results)
	}
	if err := job.Stream(ctx, cli.Table{Columns: e.columns(), Solve: solve, Replaces: e.replaces}); err != nil {
		return err
	}
	return job.Finish(e.plot.draw(job))
}

func (e *endStates) fill(ctx context.Context, job *cli.Job, s *table.States, results exp4.Results) (table.Fill, error) {
	times := s.ResidenceTimes
	s.ResidenceTimes = nil // one that was not found is NaN, which no batch may hold
	cells, err := e.shown.evaluateResults(ctx, job, s, results)
	if err != nil {
		return nil, err
	}
	hasState := func(i int) bool { return results.Outcomes[i].Status == exp4.OK }
	e.plot.end(times, cells, hasState)
	return func(row *table.Row, i int) {
		if states, isTable := e.source.(*cli.StateTable); isTable {
			states.UpdateDerived(s, i, hasState(i))
		}
		if e.residence.shown {
			row.Floats(times[i])
		}
		if hasState(i) {
			cells.add(row, i)
		} else {
			row.Empty(len(cells.quantities))
		}
		row.Texts(results.Outcomes[i].Status.String())
	}, nil
}
