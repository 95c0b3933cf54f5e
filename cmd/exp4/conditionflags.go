package main

import (
	"math"

	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
)

func defineStates(job *cli.Job, path *string) {
	job.DefineInput(path, "states", "CSV or .npy table of T, P and Y_ or X_ columns; - is standard input")
}

// conditionFlags are the (MIXTURE | --states FILE) of the synopses.
type conditionFlags struct {
	mixture mixtureFlags
	states  string
	// readsTau says that a table must have residence times.
	readsTau bool
}

func (f *conditionFlags) define(job *cli.Job) {
	f.mixture.define(job, "GRID")
	defineStates(job, &f.states)
	job.OnParsed(func() error {
		switch {
		case f.mixture.given() == (f.states != ""):
			return cli.BadInputf("%s needs either a mixture (-T, -P and a composition) or --states", job.Flags.Name())
		case f.states != "":
			return nil
		}
		return f.mixture.check()
	})
}

// open gives the grid or the table. A table's columns that have the name of a result do not pass through.
func (f *conditionFlags) open(job *cli.Job, results []table.Column) (cli.Source, error) {
	if f.states == "" {
		return f.mixture.grid(job.Mechanism)
	}
	return job.OpenStates(f.states, table.Options{Replaced: table.Names(results), Conditions: true, ResidenceTimes: f.readsTau})
}

// openForHistories is open for a table whose rows each have a state of their own, which takes the place of a table's.
func (f *conditionFlags) openForHistories(job *cli.Job, results []table.Column) (cli.Source, error) {
	if f.states == "" {
		return f.mixture.grid(job.Mechanism)
	}
	states, err := job.OpenStates(f.states, table.Options{Replaced: table.Names(results)})
	if err != nil {
		return nil, err
	}
	warnOfStaleColumns(job, states)
	return states, cli.BadInput(states.FindDerived(nil))
}

// at is the condition of row i, for a plot.
func (f *conditionFlags) at(s *table.States, i int) plot.Condition {
	at := plot.Condition{T: s.T[i], P: s.P[i], Phi: math.NaN()}
	if values := table.RowOf(s.Conditions, i, s.Len()); f.mixture.byRatio() {
		at.Phi = values[len(values)-1]
	}
	return at
}
