package main

import (
	"context"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/table"
)

var ratesCommand = command{
	name:     "rates",
	operands: []string{"MECH"},
	required: []string{"states"},
	usage:    "--states FILE [flags]",
	summary:  "Compute the net production rates, or other quantities, of every row of a table",
	details:  "Writes T,P,wdot_* in kmol/m³/s or the quantities of --columns, then the input's other columns.",
	examples: []string{
		"exp4 rates gri30.yaml --states cells.csv",
		"exp4 rates gri30.yaml --states cells.csv --columns T,D,cp,heat_release,'rop_*'",
	},
	define: func(job *cli.Job) action {
		c := new(rates)
		defineStates(job, &c.states)
		c.shown.define(job)
		job.DefineOutput(cli.CSVOrNpy)
		defineMechanism(job)
		defineDevice(job, "cpu")
		return c.run
	},
}

type rates struct {
	states string
	shown  columnFlags
}

func (c *rates) run(ctx context.Context, job *cli.Job) error {
	if err := c.shown.choose(job, "T,P,wdot_*"); err != nil {
		return err
	}
	states, err := job.OpenStates(c.states, table.Options{Replaced: c.shown.names()})
	if err != nil {
		return err
	}
	if err := job.Start(states); err != nil {
		return err
	}
	if c.shown.given() && job.Solver.OnGPU() {
		cli.Say("--columns are evaluated on the CPU, whatever the device")
	}
	if err := job.Stream(ctx, cli.Table{Columns: c.shown.columns(), Solve: c.solve}); err != nil {
		return err
	}
	return job.Finish(nil)
}

func (c *rates) solve(ctx context.Context, job *cli.Job, s *table.States) (table.Fill, error) {
	cells, err := c.evaluate(ctx, job.Solver, s.Batch)
	if err != nil {
		return nil, err
	}
	job.Systems += s.Len()
	job.AddProgress(s.Len())
	for i := range s.Len() {
		if !cells.finite(i) {
			job.Fail(s, i, func() string { return exp4.NotFinite.String() + ": " + exp4.NotFinite.Remedy() })
		}
	}
	return cells.add, nil
}

// evaluate leaves the usual columns to a GPU, if the solver has one.
func (c *rates) evaluate(ctx context.Context, solver *exp4.Solver, b exp4.Batch) (stateCells, error) {
	if c.shown.given() || !solver.OnGPU() {
		return c.shown.evaluate(ctx, solver, b)
	}
	wdot, err := solver.ProductionRates(ctx, b)
	values := make([]float64, 0, 2*b.Len()+len(wdot))
	for i := 0; i < b.Len() && err == nil; i++ {
		values = append(append(values, b.T[i], b.P[i]), table.RowOf(wdot, i, b.Len())...)
	}
	return stateCells{quantities: c.shown.quantities, states: b, values: values}, err
}
