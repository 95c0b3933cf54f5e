package main

import (
	"context"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/mixture"
)

var equilibrateCommand = command{
	name:     "equilibrate",
	operands: []string{"MECH"},
	usage:    "(MIXTURE | --states FILE) [--hold HP|TP|UV] [flags]",
	summary:  "Find the chemical equilibria of a grid or a table of conditions",
	details: `Writes the condition, with T_in and P_in, then T,P,Y_*,status. All the mechanism's species take part.
The CPU's cores do the work, whatever the --device.
` + mixtureHelp + "\n" + gridHelp,
	examples: []string{
		"exp4 equilibrate gri30.yaml -T 300 -P 1atm --phi 0.5:2:0.05 --fuel CH4 --plot flame.png",
		"exp4 equilibrate gri30.yaml -T 1000:3000:100 -P 1atm -X air --hold TP --columns X_NO,X_O",
		"exp4 equilibrate gri30.yaml --states cells.npy --hold UV -o burnt.npy",
	},
	define: func(job *cli.Job) action {
		c := new(equilibrate)
		defineChoice(job, &c.hold, mixture.Holds(), "hold", "PAIR", "what stays constant")
		c.table.define(job, stateColumns)
		defineMechanism(job)
		defineDevice(job, "cpu")
		defineChoice(job, &job.Options.Method, exp4.Methods(), "method", "NAME", "has no effect here")
		job.LeaveOutOfIdentity("method", "team")
		return c.run
	},
}

type equilibrate struct {
	hold  mixture.Hold
	table endStates
}

func (c *equilibrate) run(ctx context.Context, job *cli.Job) error {
	held := map[mixture.Hold][]string{mixture.HP: {"P"}, mixture.TP: {"T", "P"}}
	if err := c.table.open(job, held[c.hold]...); err != nil {
		return err
	}
	switch kind, _, _ := strings.Cut(strings.ToLower(job.Options.Device), ":"); kind {
	case "gpu":
		cli.Say("equilibria are found on the CPU, whatever the device")
		fallthrough
	case "auto":
		job.Options.Device = "cpu"
	}
	return c.table.write(ctx, job, func(ctx context.Context, job *cli.Job, s *table.States) (exp4.Results, error) {
		return job.Solver.Equilibrate(ctx, s.Batch, c.hold)
	})
}
