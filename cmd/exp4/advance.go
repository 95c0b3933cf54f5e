package main

import (
	"context"
	"slices"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/table"
)

var advanceCommand = command{
	name:     "advance",
	operands: []string{"MECH"},
	required: []string{"states", "dt"},
	usage:    "--states FILE --dt S [flags]",
	summary:  "Advance every row of a table by dt: a CFD chemistry step",
	details: `Writes T,P,Y_*,status,steps,rejected in the input's order, then the input's other columns.
Those that repeat the state, such as a density beside P, get their new values.
A row that fails has empty T, P and Y cells. The output can be fed back as input.`,
	examples: []string{
		"exp4 advance gri30.yaml --states cells.csv --dt 1us -o next.csv",
		"exp4 advance gri30.yaml --states cells.csv --dt 1e-4 --reactor volume --diagnostics",
		"srun exp4 advance gri30.yaml --states cells.npy --dt 1us --shard auto --resume -o next.npy",
		"zcat cells.csv.gz | exp4 advance chem.inp --thermo therm.dat --states - --dt 1us --device gpu",
	},
	define: func(flags *pflag.FlagSet) action {
		c := new(advance)
		defineStates(flags, &c.states)
		flags.Var(timeValue(&c.dt), "dt", "time to advance by")
		c.outputs.defineLong(flags)
		defineDiagnostics(flags, &c.solver.Diagnostics)
		c.mechanism.define(flags)
		c.solver.define(flags)
		c.outputs.logs.define(flags)
		return c.run
	},
}

type advance struct {
	mechanism mechanismFlags
	solver    solverFlags
	outputs   outputs
	states    string
	dt        float64
}

func (c *advance) run(ctx context.Context, files *files, operands []string) error {
	m, options, err := c.solver.prepare(files, &c.mechanism, operands[0])
	if err != nil {
		return err
	}
	outcome := outcomeColumns(options.Diagnostics)
	states, err := files.openStates(c.states, m, table.Options{Replaced: table.Names(outcome)})
	if err != nil {
		return err
	}
	if err := states.PrepareToRestate(diagnosticColumns); err != nil {
		return badInput(err)
	}
	inPlace := files.claimUnlessReplaced(c.states, c.outputs.name)
	j, err := startJob(files, m, states, options, &c.outputs)
	if err != nil {
		return err
	}
	defer j.close()
	// A table goes on as it began, since a restated column may have another type.
	restates := j.earlier.Body.Bytes == 0 || j.resumes("restates")
	if keepValue(j.outputs, "restates", &restates); !restates {
		states.StopRestating()
	}
	if inPlace {
		j.ifFailed = "replacing the input would lose the states of the failed rows"
	}
	columns := slices.Concat(table.Numbers("T", "P"), table.Numbers(speciesColumns(m, "Y_")...), outcome)
	err = j.carryOut(ctx, plan{columns: columns}, func(ctx context.Context, s *table.States) (table.Fill, error) {
		return c.solve(ctx, j, states, s)
	})
	if err != nil {
		return err
	}
	return j.finish(nil)
}

func (c *advance) solve(ctx context.Context, j *job, from *stateTable, s *table.States) (table.Fill, error) {
	results, err := j.solver.Advance(ctx, s.Batch, c.dt)
	if err != nil {
		return nil, err
	}
	j.count(s, results)
	j.checkRange(s)
	return func(row *table.Row, i int) {
		failed := results.Outcomes[i].Status.Failed()
		from.Restate(s, i, !failed)
		if y := table.RowOf(s.Y, i, s.Len()); failed {
			row.Empty(2 + len(y))
		} else {
			row.Floats(s.T[i], s.P[i])
			row.Floats(y...)
		}
		addOutcome(row, results, i)
	}, nil
}
