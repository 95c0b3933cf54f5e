package main

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"runtime"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/parse"
	"github.com/exp4/exp4/internal/cli/table"
)

var benchCommand = command{
	name:     "bench",
	operands: []string{"MECH"},
	required: []string{"states"},
	usage:    "--states FILE (--dt S [--samples N] | --ignition DEF) [flags]",
	summary:  "Time advance, run or sweep on a table's rows, repeated",
	details: `Writes JSON. Its seconds run from states in host memory to results in host memory: with transfers,
without parsing or kernel compilation. Every repeated row is integrated anew, at most 1 GiB of states or samples at a time.`,
	examples: []string{
		"exp4 bench gri30.yaml --states cells.csv --dt 1us",
		"exp4 bench gri30.yaml --states cells.csv --dt 100us --samples 100",
		"exp4 bench gri30.yaml --states conditions.csv --ignition rise:400 --count 1e5 --device gpu",
	},
	define: func(job *cli.Job) action {
		c := new(bench)
		defineStates(job, &c.states)
		job.Flags.Var(cli.TimeValue(&c.dt), "dt", "time advance by this step")
		job.Flags.Var(cli.CountValue(&c.samples), "samples", "time run instead, with so many evenly spaced samples up to --dt")
		c.ignition.define(job, "")
		job.Flags.Var(cli.CountValue(&c.count), "count", "systems to time (default: enough to fill the device for a second or more)")
		job.DefineOutput(cli.Text)
		defineSolver(job)
		return c.run
	},
}

type bench struct {
	ignition ignitionFlags
	event    exp4.Ignition
	states   string
	dt       float64
	count    int
	samples  int
	sampled  exp4.Batch
}

type benchResult struct {
	Systems          int     `json:"systems"`
	Failed           int     `json:"failed"`
	Seconds          float64 `json:"seconds"`
	Device           string  `json:"device"`
	Method           string  `json:"method"`
	SystemsPerSecond float64 `json:"systems_per_second"`
}

func (c *bench) run(ctx context.Context, job *cli.Job) (err error) {
	switch igniting := c.ignition.definition != ""; {
	case igniting == (c.dt > 0):
		return cli.BadInputf("bench needs either --dt or --ignition")
	case !igniting && job.Flags.Changed("time"):
		return cli.BadInputf("--time goes with --ignition, not with --dt")
	case igniting && c.samples > 0:
		return cli.BadInputf("--samples goes with --dt, not with --ignition")
	}
	if c.dt == 0 {
		if c.event, err = exp4.ParseIgnition(job.Mechanism, c.ignition.definition); err != nil {
			return err
		}
	}
	source, rows, err := job.ReadAllStates(ctx, c.states, cli.StatesRole)
	if err != nil {
		return err
	}
	if most := job.MaxHeldRows() / rows.Len(); c.samples > most {
		return cli.BadInputf("--samples: 1 GiB holds only %d for each of the table's rows", most)
	}
	if err := job.Start(source); err != nil {
		return err
	}
	var seconds float64
	for count := cmp.Or(c.count, rows.Len()); count > 0; count = nextCount(count, rows.Len(), fillingSystems(job), seconds) {
		if seconds, err = c.time(ctx, job, rows, count); err != nil {
			return err
		}
		if c.count > 0 {
			break
		}
	}
	job.CheckRange(rows)
	result := benchResult{job.Systems, job.Failed, seconds, job.Solver.Device(), job.Options.Method.String(), math.Round(float64(job.Systems) / seconds)}
	if err := json.NewEncoder(job.Out).Encode(result); err != nil {
		return err
	}
	return job.Finish(nil)
}

func (c *bench) solve(ctx context.Context, job *cli.Job, b exp4.Batch, until float64) (exp4.Results, error) {
	switch {
	case c.samples > 0:
		times := make([]float64, c.samples)
		for i := range times {
			times[i] = until * (float64(i+1) / float64(c.samples))
		}
		return job.Solver.Sample(ctx, b, times, &c.sampled)
	case c.dt > 0:
		return job.Solver.Advance(ctx, b, until)
	}
	return job.Solver.Ignite(ctx, b, c.event, until)
}

// time solves count systems, and leaves the job's summary with those alone. A first call of about
// one step is large enough to compile all the kernels and take all the memory that they need.
func (c *bench) time(ctx context.Context, job *cli.Job, rows *table.States, count int) (seconds float64, err error) {
	const warmUpTime = 1e-15
	perCall := min(count, job.MaxHeldRows()/max(c.samples, 1)/rows.Len()*rows.Len())
	first := perCall
	if !job.Solver.OnGPU() && c.samples == 0 {
		first = min(first, job.Solver.BatchSize())
	}
	if _, err := c.solve(ctx, job, repeat(rows.Batch, first), warmUpTime); err != nil {
		return 0, err
	}
	job.Restart()
	var spent time.Duration
	for done := 0; done < count; done += perCall {
		batch := repeat(rows.Batch, min(perCall, count-done))
		start := time.Now()
		results, err := c.solve(ctx, job, batch, cmp.Or(c.dt, c.ignition.until))
		spent += time.Since(start)
		if err != nil {
			return 0, err
		}
		job.Count(rows, results)
	}
	return spent.Seconds(), nil
}

// nextCount is the multiple of rows to time after count systems took the given seconds,
// or 0 if that run was long enough and filled the device, or filling it would take too long.
func nextCount(count, rows, filling int, seconds float64) int {
	const goal, patience, margin, fastestGrowth = 1.0, 60.0, 1.3, 64
	// Time grows more slowly than the count until the device is full, so this errs on the safe side.
	growth := min(float64(filling)/float64(count), patience/seconds)
	switch {
	case count > parse.MaxCount-rows:
		return 0
	case seconds < goal:
		growth = max(growth, margin*goal/seconds)
	case growth < margin:
		return 0
	}
	copies := math.Ceil(float64(count/rows) * min(growth, fastestGrowth))
	return rows * int(min(copies, float64(parse.MaxCount/rows)))
}

// fillingSystems is a number of systems that gives all of a device's threads several each.
func fillingSystems(job *cli.Job) int {
	if job.Solver.OnGPU() {
		return 1 << 14
	}
	return 32 * cmp.Or(job.Options.Threads, runtime.GOMAXPROCS(0))
}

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
