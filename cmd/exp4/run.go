package main

import (
	"context"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/units"
)

var runCommand = command{
	name:     "run",
	operands: []string{"MECH"},
	usage:    "(MIXTURE | --states FILE) (--time S | --at GRID) [flags]",
	summary:  "Follow batch reactors through time",
	details: `Writes t,T,P,Y_*: a row at t = 0 and one per step or per --every, or a row at each time of --at.
With a grid or a table, the rows go by a first column, system, and end with the grid's T_in,P_in,phi or the table's other columns.
` + mixtureHelp + "\n" + gridHelp,
	examples: []string{
		"exp4 run gri30.yaml -T 1400 -P 10atm --phi 1 --fuel CH4 --time 1ms --plot methane.png",
		"exp4 run h2o2.yaml -T 1000:1200:50 -P 1atm -X H2:2,O2:1,AR:7 --reactor volume --time 1ms --every 10us",
		"exp4 run gri30.yaml --states cells.npy --at 1us,10us,100us --columns T,X_OH,heat_release -o paths.npy",
		"exp4 run gri30.yaml -T 1400 -P 10atm --phi 1 --fuel CH4 --time 1ms --plot oh.pdf --production OH",
		"exp4 run gri30.yaml -T 350 -P 1bar --phi 0.5 --fuel CH4 --volume-history rcm.csv --time 100ms",
	},
	define: func(job *cli.Job) action {
		c := &trajectories{course: overTime{}}
		c.span.defineTimes(job)
		c.define(job)
		defineSolver(job)
		job.DefineStepLog()
		return c.run
	},
}

// overTime is the course of a closed reactor.
type overTime struct{}

func (overTime) axes() []plot.Coordinate { return []plot.Coordinate{plot.Time} }

func (overTime) sample(ctx context.Context, s *exp4.Solver, b exp4.Batch, times []float64, dst *exp4.Batch) (placeOf, exp4.Results, error) {
	results, err := s.Sample(ctx, b, times, dst)
	return func(_, i int) float64 { return times[i%len(times)] }, results, err
}

func (overTime) follow(ctx context.Context, s *exp4.Solver, b exp4.Batch, span spanFlags, visit visitor) (exp4.Results, error) {
	return s.Run(ctx, b, span.until, span.every, func(t, temperature, pressure float64, y []float64) error {
		if span.every > 0 && t < span.until {
			t = units.Tidy(t) // 3e-05, not 3.0000000000000004e-05
		}
		return visit(place{t}, temperature, pressure, y)
	})
}
