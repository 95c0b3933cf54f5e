package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/phi"
	"github.com/exp4/exp4/internal/plot"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/internal/units"
)

// maxSamples bounds --time over --every.
const maxSamples = 10_000_000

var runCommand = command{
	name:     "run",
	operands: []string{"MECH"},
	required: []string{"time"},
	usage:    "MIXTURE --time S [flags]",
	summary:  "Follow one batch reactor through time",
	details:  "Writes t,T,P,Y_*: a row at t = 0, then one per step or one per --every.\n" + mixtureHelp,
	examples: []string{
		"exp4 run gri30.yaml -T 1400 -P 10atm --phi 1 --fuel CH4 --time 1ms --plot methane.png",
		"exp4 run h2o2.yaml -T 1100 -P 1atm -X H2:2,O2:1,AR:7 --reactor volume --time 1ms --every 10us",
		"exp4 run gri30.yaml -T 350 -P 1bar --phi 0.5 --fuel CH4 --volume-history rcm.csv --time 100ms",
	},
	define: func(flags *pflag.FlagSet) action {
		c := new(reactorRun)
		c.mixture.define(flags, "X")
		flags.Var(timeValue(&c.until), "time", "time to integrate to")
		flags.Var(timeValue(&c.every), "every", "interval between rows (default: a row per step)")
		c.outputs.define(flags)
		c.outputs.picture.define(flags, "T and the main species over time")
		c.mechanism.define(flags)
		c.solver.define(flags)
		c.outputs.logs.define(flags)
		return c.run
	},
}

type reactorRun struct {
	mechanism    mechanismFlags
	mixture      mixtureFlags
	solver       solverFlags
	outputs      outputs
	until, every float64
}

func (c *reactorRun) check() error {
	switch {
	case c.mixture.points() > 1:
		return badInputf("run follows one mixture, but -T, -P and --phi give %.0f; sweep takes grids", c.mixture.points())
	case c.every > 0 && c.until/c.every > maxSamples:
		return badInputf("--every gives %.3g rows, more than the limit of %d", c.until/c.every, maxSamples)
	}
	return c.mixture.check()
}

func (c *reactorRun) run(ctx context.Context, files *files, operands []string) error {
	if err := c.check(); err != nil {
		return err
	}
	if methods[c.solver.method] == exp4.MethodExp4 {
		go phi.Approximant() // while the mechanism loads, since start-up is much of a single run
	}
	m, options, err := c.solver.prepare(files, &c.mechanism, operands[0])
	if err != nil {
		return err
	}
	source, err := c.mixture.grid(m)
	if err != nil {
		return err
	}
	unchosen := strings.EqualFold(options.Device, "auto")
	if unchosen {
		options.Device = "cpu"
	}
	j, err := startJob(files, m, source, options, &c.outputs)
	if err != nil {
		return err
	}
	defer j.close()
	if unchosen {
		say("using %s, since one system takes less time there than compiling a GPU kernel", j.solver.Device())
	}
	var path trajectory
	writer := newRelay(j.out, slices.Concat([]string{"t", "T", "P"}, speciesColumns(m, "Y_")))
	err = c.follow(ctx, j, func(t, temperature, pressure float64, y []float64) error {
		if c.every > 0 && t < c.until {
			t = units.Tidy(t) // 3e-05, not 3.0000000000000004e-05
		}
		j.checkState(temperature, y, func() string { return fmt.Sprintf("t = %.6g s", t) })
		if j.picture.wanted() {
			path.add(t, temperature, y)
		}
		return writer.add(t, temperature, pressure, y)
	})
	if err := cmp.Or(err, writer.flush()); err != nil {
		return err
	}
	j.ifFailed = "the trajectory ends early"
	return j.finish(func(w io.Writer, format plot.Format) error {
		return plot.Trajectory(w, format, speciesColumns(m, ""), path.samples)
	})
}

func (c *reactorRun) follow(ctx context.Context, j *job, visit func(t, temperature, pressure float64, y []float64) error) error {
	start, err := j.source.Read(1)
	if err != nil {
		return err
	}
	results, err := j.solver.Run(ctx, start.Batch, c.until, c.every, visit)
	if err == nil {
		j.count(start, results)
	}
	return err
}

// relayValues is how many numbers a relay gathers before it hands them on.
const relayValues = 2048

// relay formats and writes rows on another goroutine, while the next ones are integrated.
type relay struct {
	writer  *table.Writer
	columns int
	values  []float64
	written chan error // has the outcome of the last rows that were handed on, once they are out
}

func newRelay(out io.Writer, header []string) *relay {
	r := &relay{writer: table.NewWriter(out, header), columns: len(header), written: make(chan error, 1)}
	r.written <- nil
	return r
}

func (r *relay) add(t, temperature, pressure float64, y []float64) error {
	if r.values = append(append(r.values, t, temperature, pressure), y...); len(r.values) < relayValues {
		return nil
	}
	values, err := r.values, <-r.written
	r.values = make([]float64, 0, len(values))
	go func() { r.written <- r.write(values, err) }()
	return err
}

// write does nothing after an error.
func (r *relay) write(values []float64, err error) error {
	for ; len(values) > 0 && err == nil; values = values[r.columns:] {
		err = r.writer.WriteRow(func(row *table.Row) { row.Floats(values[:r.columns]...) })
	}
	return err
}

func (r *relay) flush() error {
	if err := r.write(r.values, <-r.written); err != nil {
		return err
	}
	return r.writer.Flush()
}
