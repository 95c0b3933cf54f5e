package main

import (
	"context"
	"math"
	"slices"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/table"
)

var ratesCommand = command{
	name:     "rates",
	operands: []string{"MECH"},
	required: []string{"states"},
	usage:    "--states FILE [flags]",
	summary:  "Compute the net production rates of every row of a table",
	details:  "Writes T,P,wdot_* in kmol/m³/s, then the input's other columns.",
	examples: []string{"exp4 rates gri30.yaml --states cells.csv"},
	define: func(flags *pflag.FlagSet) action {
		c := new(rates)
		defineStates(flags, &c.states)
		c.outputs.define(flags)
		c.mechanism.define(flags)
		defineScale(flags, &c.solver.Multipliers)
		c.solver.defineDevice(flags, "cpu")
		return c.run
	},
}

type rates struct {
	mechanism mechanismFlags
	solver    solverFlags
	outputs   outputs
	states    string
}

func (c *rates) run(ctx context.Context, files *files, operands []string) error {
	m, options, err := c.solver.prepare(files, &c.mechanism, operands[0])
	if err != nil {
		return err
	}
	wdots := speciesColumns(m, "wdot_")
	files.claim(c.states, statesRole)
	states, err := files.openStates(c.states, m, table.Options{Replaced: wdots})
	if err != nil {
		return err
	}
	j, err := startJob(files, m, states, options, &c.outputs)
	if err != nil {
		return err
	}
	defer j.close()
	if err := j.stream(ctx, slices.Concat([]string{"T", "P"}, wdots), j.productionRates); err != nil {
		return err
	}
	return j.finish(nil)
}

func (j *job) productionRates(ctx context.Context, s *table.States) (table.Fill, error) {
	wdot, err := j.solver.ProductionRates(ctx, s.Batch)
	if err != nil {
		return nil, err
	}
	j.systems += s.Len()
	j.progress.add(s.Len())
	failed := make([]bool, s.Len())
	for i := range failed {
		failed[i] = slices.ContainsFunc(table.RowOf(wdot, i, s.Len()), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
		if failed[i] {
			j.fail(s, i, func() string { return exp4.NotFinite.String() + ": " + exp4.NotFinite.Remedy() })
		}
	}
	return func(row *table.Row, i int) {
		row.Floats(s.T[i], s.P[i])
		if values := table.RowOf(wdot, i, s.Len()); failed[i] {
			row.Empty(len(values))
		} else {
			row.Floats(values...)
		}
	}, nil
}
