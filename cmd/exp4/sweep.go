package main

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/plot"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/mechanism"
)

var sweepCommand = command{
	name:     "sweep",
	operands: []string{"MECH"},
	usage:    "(MIXTURE | --states FILE) [flags]",
	summary:  "Find the ignition delays of a grid or a table of conditions",
	details: `Writes the condition, then ignition_delay,first_stage_delay,status,steps,rejected, with delays in s.
` + mixtureHelp + "\n" + gridHelp,
	examples: []string{
		"exp4 sweep gri30.yaml -T 1000:1600:25 -P 1atm,10atm --phi 0.5,1,2 --fuel CH4 --plot delays.pdf",
		"exp4 sweep h2o2.yaml -T 950:1300:10 -P 3.5atm -X H2:4,O2:2,AR:94 --pressure-rise 2%/ms --ignition peak:OH",
		"exp4 sweep gri30.yaml --states shots.csv --reactor volume --ignition max-slope:P -o delays.csv",
	},
	define: func(flags *pflag.FlagSet) action {
		c := new(sweep)
		c.mixture.define(flags, "GRID")
		defineStates(flags, &c.states)
		c.ignition.define(flags, "max-slope:T")
		c.outputs.defineLong(flags)
		c.outputs.picture.define(flags, "the delays over 1000/T")
		defineDiagnostics(flags, &c.solver.Diagnostics)
		c.mechanism.define(flags)
		c.solver.define(flags)
		c.outputs.logs.define(flags)
		return c.run
	},
}

type sweep struct {
	mechanism mechanismFlags
	mixture   mixtureFlags
	ignition  ignitionFlags
	solver    solverFlags
	outputs   outputs
	states    string
	plotted   []plot.Delay
}

func (c *sweep) run(ctx context.Context, files *files, operands []string) error {
	if err := c.mixture.checkOrStates("sweep", c.states); err != nil {
		return err
	}
	m, options, err := c.solver.prepare(files, &c.mechanism, operands[0])
	if err != nil {
		return err
	}
	definition, err := exp4.ParseIgnition(m, c.ignition.definition)
	if err != nil {
		return err
	}
	answers := append(table.Numbers("ignition_delay", "first_stage_delay"), outcomeColumns(options.Diagnostics)...)
	conditions, err := c.open(files, m, table.Names(answers))
	if err != nil {
		return err
	}
	j, err := startJob(files, m, conditions, options, &c.outputs)
	if err != nil {
		return err
	}
	defer j.close()
	keepList(&c.outputs, "delays", &c.plotted)
	columns := slices.Concat(table.Numbers(conditions.ConditionNames()...), answers)
	err = j.carryOut(ctx, plan{columns: columns}, func(ctx context.Context, s *table.States) (table.Fill, error) {
		return c.solve(ctx, j, s, definition)
	})
	if err != nil {
		return err
	}
	return j.finish(func(w io.Writer, format plot.Format) error { return plot.Delays(w, format, c.plotted) })
}

func (c *sweep) open(files *files, m *mechanism.Mechanism, replaced []string) (source, error) {
	if c.states == "" {
		return c.mixture.grid(m)
	}
	files.claimUnlessReplaced(c.states, c.outputs.name) // the output keeps every state
	return files.openStates(c.states, m, table.Options{Replaced: replaced, Conditions: true})
}

func (c *sweep) solve(ctx context.Context, j *job, s *table.States, definition exp4.Ignition) (table.Fill, error) {
	results, err := j.solver.Ignite(ctx, s.Batch, definition, c.ignition.until)
	if err != nil {
		return nil, err
	}
	j.count(s, results)
	if j.picture.wanted() {
		c.plotted = appendDelays(c.plotted, s, results, c.mixture.byRatio())
	}
	return func(row *table.Row, i int) {
		row.Floats(table.RowOf(s.Conditions, i, s.Len())...)
		if results.Outcomes[i].Status.Failed() {
			row.Empty(2)
		} else {
			row.Floats(results.Delays[i].Main, results.Delays[i].FirstStage)
		}
		addOutcome(row, results, i)
	}, nil
}
