package main

import (
	"context"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/table"
)

var advanceCommand = command{
	name:     "advance",
	operands: []string{"MECH"},
	required: []string{"states"},
	usage:    "--states FILE [--dt S] [flags]",
	summary:  "Advance every row of a table by dt: a CFD chemistry step",
	details: `Writes T,P,Y_*,status,steps,rejected in the input's order, then the input's other columns.
Without --dt, each row goes forward by its own column dt.
Columns that repeat the state, such as a density beside P, get their new values.
A row that fails has empty T, P and Y cells. The output can be fed back as input.`,
	examples: []string{
		"exp4 advance gri30.yaml --states cells.csv --dt 1us -o next.csv",
		"exp4 advance gri30.yaml --states cells-with-dt.csv --columns T,X_OH,heat_release",
		"exp4 advance gri30.yaml --states cells.csv --dt 1e-4 --reactor volume --diagnostics",
		"exp4 advance gri30.yaml --states forced.csv --dt 10us --sources --reactor volume",
		"srun exp4 advance gri30.yaml --states cells.npy --dt 1us --shard auto --resume -o next.npy",
		"zcat cells.csv.gz | exp4 advance chem.inp --thermo therm.dat --states - --dt 1us --device gpu",
	},
	define: func(job *cli.Job) action {
		c := new(advance)
		defineStates(job, &c.states)
		job.Flags.Var(cli.TimeValue(&c.dt), "dt", "time to advance by (default: each row's column dt)")
		job.Flags.BoolVar(&job.Options.Sources, "sources", false, "force each row by its columns source_<species> (1/s) and source_energy (W/kg)")
		c.shown.define(job)
		job.DefineOutput(cli.CSVOrNpy)
		job.DefineResume()
		defineDiagnostics(job)
		defineSolver(job)
		job.DefineStepLog()
		return c.run
	},
}

type advance struct {
	states string
	dt     float64
	shown  columnFlags
	source *cli.StateTable
}

func (c *advance) run(ctx context.Context, job *cli.Job) error {
	if err := c.shown.choose(job, stateColumns); err != nil {
		return err
	}
	columns := slices.Concat(c.shown.columns(), cli.OutcomeColumns(job.Options.Diagnostics))
	if err := c.open(job, columns); err != nil {
		return err
	}
	if err := job.Start(c.source); err != nil {
		return err
	}
	// A table goes on as it began, since a derived column may have another type.
	updatesDerived := !job.ResumesWithout("restates")
	if cli.SaveValue(job, "restates", &updatesDerived); !updatesDerived {
		c.source.IgnoreDerived()
	}
	if job.InPlace {
		job.KeepOldOutput = "replacing the input would lose the states of the failed rows"
	}
	if err := job.Stream(ctx, cli.Table{Columns: columns, Solve: c.solve}); err != nil {
		return err
	}
	return job.Finish(nil)
}

// open opens the table of states, whose columns of the same names give way to the written ones.
func (c *advance) open(job *cli.Job, written []table.Column) (err error) {
	job.MayReplaceStates = true
	c.source, err = job.OpenStates(c.states, table.Options{Replaced: table.Names(written), Durations: c.dt == 0, Sources: job.Options.Sources})
	if err != nil {
		return err
	}
	if job.InPlace && !c.shown.holdState(job.Mechanism) {
		return cli.BadInputf("-o would replace the states by --columns that cannot be read back; " +
			"write to another file, or name T, P and one kind of fraction, as 'Y_*' or 'X_*'")
	}
	switch sources := c.source.SourceNames(); {
	case sources == nil && job.Options.Sources:
		cli.Say("warning: --sources has no effect, since the table has no column source_<species> or source_energy")
	case sources != nil && !job.Options.Sources:
		cli.Say("warning: without --sources, the cells are not forced by %.60s", strings.Join(sources, ", "))
	}
	warnOfStaleColumns(job, c.source)
	return cli.BadInput(c.source.FindDerived(cli.DiagnosticColumns))
}

func (c *advance) solve(ctx context.Context, job *cli.Job, s *table.States) (table.Fill, error) {
	if i, err := job.Solver.CheckSources(s.Batch, c.dt); err != nil {
		return nil, cli.BadInputf("%s: %v", job.Locate(s, i), err)
	}
	results, err := job.Solver.Advance(ctx, s.Batch, c.dt)
	if err != nil {
		return nil, err
	}
	cells, err := c.shown.evaluateResults(ctx, job, s, results)
	if err != nil {
		return nil, err
	}
	return func(row *table.Row, i int) {
		failed := results.Outcomes[i].Status.Failed()
		c.source.UpdateDerived(s, i, !failed)
		if failed {
			row.Empty(len(cells.quantities))
		} else {
			cells.add(row, i)
		}
		cli.AddOutcome(row, results, i)
	}, nil
}
