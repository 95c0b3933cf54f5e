package main

import (
	"context"
	"math"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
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
	define: func(job *cli.Job) action {
		c := new(sweep)
		c.conditions.define(job)
		c.ignition.define(job, "max-slope:T")
		job.DefineOutput(cli.CSVOrNpy)
		job.DefineResume()
		job.DefinePlot("the delays over 1000/T")
		defineDiagnostics(job)
		defineSolver(job)
		job.DefineStepLog()
		return c.run
	},
}

type sweep struct {
	conditions conditionFlags
	ignition   ignitionFlags
	event      exp4.Ignition
	plotted    []plot.Delay
}

func (c *sweep) run(ctx context.Context, job *cli.Job) (err error) {
	if c.event, err = exp4.ParseIgnition(job.Mechanism, c.ignition.definition); err != nil {
		return err
	}
	columns := append(table.Numbers("ignition_delay", "first_stage_delay"), cli.OutcomeColumns(job.Options.Diagnostics)...)
	job.MayReplaceStates = true // the output keeps every state
	conditions, err := c.conditions.open(job, columns)
	if err != nil {
		return err
	}
	if err := job.Start(conditions); err != nil {
		return err
	}
	cli.SaveList(job, "delays", &c.plotted)
	if err := job.Stream(ctx, cli.Table{Columns: columns, Solve: c.solve}); err != nil {
		return err
	}
	return job.Finish(plot.Delays(c.plotted).Write)
}

func (c *sweep) solve(ctx context.Context, job *cli.Job, s *table.States) (table.Fill, error) {
	results, err := job.Solver.Ignite(ctx, s.Batch, c.event, c.ignition.until)
	if err != nil {
		return nil, err
	}
	job.Count(s, results)
	if job.Plotting() {
		c.addToPlot(s, results)
	}
	return func(row *table.Row, i int) {
		if results.Outcomes[i].Status.Failed() {
			row.Empty(2)
		} else {
			row.Floats(results.Delays[i].Main, results.Delays[i].FirstStage)
		}
		cli.AddOutcome(row, results, i)
	}, nil
}

func (c *sweep) addToPlot(s *table.States, results exp4.Results) {
	for i, o := range results.Outcomes {
		at := c.conditions.at(s, i)
		point := plot.Delay{T: at.T, P: at.P, Phi: at.Phi, Seconds: math.NaN()}
		if o.Status == exp4.OK {
			point.Seconds = results.Delays[i].Main
		}
		c.plotted = append(c.plotted, point)
	}
}
