package main

import (
	"cmp"
	"context"
	"encoding/json"
	"math"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
)

var benchCommand = command{
	name:     "bench",
	operands: []string{"MECH"},
	required: []string{"states"},
	usage:    "--states FILE (--dt S | --ignition DEF) [flags]",
	summary:  "Time advance or sweep on a table's rows, repeated",
	details: `Writes JSON. Its seconds run from states in host memory to results in host memory: with transfers,
without parsing or kernel compilation. Every repeated row is integrated anew, at most 1 GiB of states at a time.`,
	examples: []string{
		"exp4 bench gri30.yaml --states cells.csv --dt 1us",
		"exp4 bench gri30.yaml --states conditions.csv --ignition rise:400 --count 1e5 --device gpu",
	},
	define: func(flags *pflag.FlagSet) action {
		c := &bench{flags: flags}
		defineStates(flags, &c.states)
		flags.Var(timeValue(&c.dt), "dt", "time advance by this step")
		c.ignition.define(flags, "")
		flags.Var(countValue(&c.count), "count", "systems to time (default: enough to fill the device for a second or more)")
		c.outputs.define(flags)
		c.mechanism.define(flags)
		c.solver.define(flags)
		return c.run
	},
}

type bench struct {
	flags     *pflag.FlagSet
	mechanism mechanismFlags
	solver    solverFlags
	outputs   outputs
	ignition  ignitionFlags
	states    string
	dt        float64
	count     int
}

type benchResult struct {
	Systems          int     `json:"systems"`
	Failed           int     `json:"failed"`
	Seconds          float64 `json:"seconds"`
	Device           string  `json:"device"`
	Method           string  `json:"method"`
	SystemsPerSecond float64 `json:"systems_per_second"`
}

func (c *bench) run(ctx context.Context, files *files, operands []string) error {
	switch igniting := c.ignition.definition != ""; {
	case igniting == (c.dt > 0):
		return badInputf("bench needs either --dt or --ignition")
	case !igniting && c.flags.Changed("time"):
		return badInputf("--time goes with --ignition, not with --dt")
	}
	m, options, err := c.solver.prepare(files, &c.mechanism, operands[0])
	if err != nil {
		return err
	}
	var definition exp4.Ignition
	if c.dt == 0 {
		if definition, err = exp4.ParseIgnition(m, c.ignition.definition); err != nil {
			return err
		}
	}
	source, rows, err := files.readWhole(ctx, c.states, statesRole, m)
	if err != nil {
		return err
	}
	j, err := startJob(files, m, source, options, &c.outputs)
	if err != nil {
		return err
	}
	defer j.close()
	t := timer{job: j, rows: rows, perCall: maxHeldRows(m) / rows.Len() * rows.Len(), until: cmp.Or(c.dt, c.ignition.until)}
	t.solve = func(b exp4.Batch, until float64) (exp4.Results, error) {
		if c.dt > 0 {
			return j.solver.Advance(ctx, b, until)
		}
		return j.solver.Ignite(ctx, b, definition, until)
	}
	seconds, err := t.measure(c.count, fillingSystems(j.solver, options.Threads))
	if err != nil {
		return err
	}
	j.checkRange(rows)
	result := benchResult{j.systems, j.failed, seconds, j.solver.Device(), c.solver.method, math.Round(float64(j.systems) / seconds)}
	if err := json.NewEncoder(j.out).Encode(result); err != nil {
		return err
	}
	return j.finish(nil)
}
