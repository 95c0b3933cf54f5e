package main

import (
	"context"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/units"
)

var stirCommand = command{
	name:     "stir",
	operands: []string{"MECH"},
	usage:    "(MIXTURE | --states FILE) (--tau GRID | --extinction) [flags]",
	summary:  "Find the steady states or the extinction of stirred reactors",
	details: `Writes the inlet's condition, with T_in, then tau,T,Y_*,status. The state is the burning one if there is one,
and otherwise, or with --isothermal, the one reached from the inlet gas. A reactor that never settles is oscillating.
With --states and neither --tau nor --extinction, each row has its own column tau.
` + mixtureHelp + "\n" + gridHelp,
	examples: []string{
		"exp4 stir gri30.yaml -T 300 -P 1atm --phi 0.7,1 --fuel CH4 --tau 0.1ms,0.3ms,1ms,3ms,10ms --plot flame.png",
		"exp4 stir gri30.yaml -T 900:1300:10 -P 10atm -X CH4:0.3%,O2:1.2%,N2:balance --tau 0.25 --isothermal --basis mole",
		"exp4 stir gri30.yaml -T 300 -P 1atm,10atm --phi 0.5:1.5:0.1 --fuel CH4 --extinction --columns T",
	},
	define: func(job *cli.Job) action {
		c := new(stir)
		job.Flags.Var(cli.GridValue(&c.table.residence.times, "GRID", units.Time, false), "tau", "residence time: the reactor's mass over the mass flow")
		job.Flags.BoolVar(&c.extinction, "extinction", false, "find the shortest residence time at which the reactor burns steadily")
		c.table.define(job, "T,Y_*")
		job.OnParsed(func() error { return c.check(job) })
		defineOpenSolver(job, exp4.Stirred)
		return c.run
	},
}

type stir struct {
	extinction bool
	table      endStates
}

func (c *stir) check(job *cli.Job) error {
	times, conditions := c.table.residence.times, &c.table.conditions
	switch {
	case c.extinction && times != nil:
		return cli.BadInputf("--extinction finds the residence time, and so contradicts --tau")
	case c.extinction && job.Options.Isothermal:
		return cli.BadInputf("--extinction needs the energy equation, and so contradicts --isothermal")
	case !c.extinction && times == nil && conditions.states == "":
		return cli.BadInputf("stir needs residence times, as in --tau 1ms, or --extinction")
	}
	return checkResidenceTimes(times, conditions)
}

func checkResidenceTimes(times []float64, conditions *conditionFlags) error {
	if points := conditions.mixture.points() * float64(len(times)); points > maxGridPoints {
		return cli.BadInputf("the grid has %.0f points, more than the limit of %d", points, maxGridPoints)
	}
	for _, tau := range times {
		if err := engine.CheckResidenceTime(tau); err != nil {
			return cli.BadInputf("--tau: %v", err)
		}
	}
	return nil
}

func (c *stir) run(ctx context.Context, job *cli.Job) error {
	c.table.residence.shown, c.table.residence.found = true, c.extinction
	c.table.conditions.readsTau = !c.extinction && c.table.residence.times == nil
	if err := c.table.open(job, usuallyHeld(job)...); err != nil {
		return err
	}
	return c.table.write(ctx, job, func(ctx context.Context, job *cli.Job, s *table.States) (results exp4.Results, err error) {
		if !c.extinction {
			return job.Solver.Stir(ctx, s.Batch)
		}
		s.ResidenceTimes, results, err = job.Solver.Extinction(ctx, s.Batch)
		return results, err
	})
}
