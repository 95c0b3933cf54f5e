package main

import (
	"context"
	"encoding/json"
	"math"
	"time"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/internal/units"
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
		flags.Var(countValue(&c.count), "count", "systems to time (default: enough for a second or more)")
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
	t := timer{job: j, rows: rows, perCall: maxHeldRows(m) / rows.Len() * rows.Len()}
	t.solve = func(b exp4.Batch) (exp4.Results, error) {
		if c.dt > 0 {
			return j.solver.Advance(ctx, b, c.dt)
		}
		return j.solver.Ignite(ctx, b, definition, c.ignition.until)
	}
	seconds, err := t.measure(c.count)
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

// timer times a solver call on a table's rows, repeated.
type timer struct {
	*job
	rows    *table.States
	perCall int // a multiple of the rows
	solve   func(exp4.Batch) (exp4.Results, error)
}

// measure times count systems, or with 0 as many whole tables as take a second.
func (t timer) measure(count int) (seconds float64, err error) {
	if _, err := t.solve(repeat(t.rows.Batch, warmUpSystems)); err != nil {
		return 0, err
	}
	if count > 0 {
		return t.time(count)
	}
	const goal, margin, fastestGrowth = 1.0, 1.3, 64
	for copies := 1.0; ; copies = math.Ceil(copies * min(margin*goal/seconds, fastestGrowth)) {
		count = int(min(copies*float64(t.rows.Len()), units.MaxCount))
		if seconds, err = t.time(count); err != nil || seconds >= goal || count == units.MaxCount {
			return seconds, err
		}
	}
}

// time leaves the tally with this run alone.
func (t timer) time(count int) (float64, error) {
	t.restart()
	var spent time.Duration
	for done := 0; done < count; done += t.perCall {
		batch := repeat(t.rows.Batch, min(t.perCall, count-done))
		start := time.Now()
		results, err := t.solve(batch)
		spent += time.Since(start)
		if err != nil {
			return 0, err
		}
		t.count(t.rows, results)
	}
	return spent.Seconds(), nil
}

// warmUpSystems are solved before any timing, which compiles a GPU's kernel.
const warmUpSystems = 1

// repeat copies the rows of b, in turn, into a new batch of n systems.
func repeat(b exp4.Batch, n int) exp4.Batch {
	tile := func(values []float64) []float64 {
		tiled := make([]float64, len(values)/b.Len()*n)
		for rest := tiled; len(rest) > 0; {
			rest = rest[copy(rest, values):]
		}
		return tiled
	}
	return exp4.Batch{T: tile(b.T), P: tile(b.P), Y: tile(b.Y)}
}
