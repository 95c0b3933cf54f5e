package main

import (
	"context"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/internal/engine/phi"
)

// course is the way that systems go: through time, or along a tube.
type course interface {
	// axes are the one or two columns that place a state. The solver steps along the first.
	axes() []plot.Coordinate
	// sample sets dst to the states of all the systems at some places on the first axis.
	sample(ctx context.Context, s *exp4.Solver, b exp4.Batch, at []float64, dst *exp4.Batch) (placeOf, exp4.Results, error)
	// follow visits the states of one system as they come.
	follow(ctx context.Context, s *exp4.Solver, b exp4.Batch, span spanFlags, visit visitor) (exp4.Results, error)
}

type (
	// place says where a state is on each axis.
	place   [2]float64
	placeOf = func(axis, state int) float64
	visitor = func(at place, temperature, pressure float64, y []float64) error
)

// trajectories is the table of a command that gives each system a row for many of its states.
type trajectories struct {
	conditions conditionFlags
	course     course
	span       spanFlags
	shown      columnFlags
	plot       historyPlot
	// across takes the place of plot where several systems have one row each, and so no history.
	across statePlot
	// places is nil if the systems are followed step by step.
	places []float64
	// sampled are filled in turn, since one is being written meanwhile.
	sampled [2]exp4.Batch
}

func (c *trajectories) define(job *cli.Job) {
	job.OnParsed(func() error {
		if job.Options.Method == exp4.MethodExp4 {
			go phi.Approximant() // while the mechanism loads, since start-up is much of a single run
		}
		return nil
	})
	c.conditions.define(job)
	c.shown.define(job)
	job.DefineOutput(cli.CSVOrNpy)
	job.DefineResume()
	c.plot.define(job, c.span.along)
}

func (c *trajectories) run(ctx context.Context, job *cli.Job) (err error) {
	if c.places, err = c.span.places(len(job.Mechanism.Species)); err != nil {
		return err
	}
	if err := c.shown.choose(job, stateColumns); err != nil {
		return err
	}
	histories := cli.Histories{
		Alone: c.conditions.mixture.points() == 1, Axes: c.course.axes(),
		Columns: c.shown.columns(), Cells: c.shown.fill, SamplesEach: len(c.places), Follow: c.sample,
	}
	if c.places == nil {
		histories.Follow = c.followSteps
	}
	source, err := c.conditions.openForHistories(job, histories.Columns)
	if err != nil {
		return err
	}
	draw, err := c.preparePlot(ctx, job, histories.Alone)
	if err != nil {
		return err
	}
	if err := c.start(job, source); err != nil {
		return err
	}
	if histories.Alone && !job.Sharded() {
		job.KeepOldOutput = "the trajectory ends early"
	}
	if err := job.StreamHistories(ctx, histories); err != nil {
		return err
	}
	return job.Finish(draw)
}

func (c *trajectories) preparePlot(ctx context.Context, job *cli.Job, alone bool) (cli.Draw, error) {
	if len(c.places) != 1 || alone || c.plot.species != "" {
		return c.plot.draw(ctx, job, c.span.at == nil), c.plot.prepare(job, &c.conditions, &c.shown)
	}
	c.across.prepare(job, &c.shown, usuallyHeld(job), false)
	return c.across.draw(job), nil
}

// start keeps the device auto on the CPU where a GPU would get one system at a time.
func (c *trajectories) start(job *cli.Job, source cli.Source) error {
	states, isTable := source.(*cli.StateTable)
	var why string
	switch {
	case !strings.EqualFold(job.Options.Device, "auto"):
		return job.Start(source)
	case c.conditions.mixture.points() == 1 || isTable && states.HasOneRow(job.Mechanism):
		why = "one system takes less time there than compiling a GPU kernel"
	case c.places == nil:
		why = "these systems are followed one at a time; --every or --at would sample them all at once"
	default:
		return job.Start(source)
	}
	job.Options.Device = "cpu"
	if err := job.Start(source); err != nil {
		return err
	}
	cli.Say("using %s, since %s", job.Solver.Device(), why)
	return nil
}

// sample follows all the systems of a batch at once.
func (c *trajectories) sample(ctx context.Context, job *cli.Job, s *table.States, _ func(cli.Samples) error) (cli.Samples, error) {
	c.sampled[0], c.sampled[1] = c.sampled[1], c.sampled[0]
	at, results, err := c.course.sample(ctx, job.Solver, s.Batch, c.places, &c.sampled[0])
	if err != nil {
		return cli.Samples{}, err
	}
	job.Count(s, results)
	samples := cli.Samples{Batch: c.sampled[0], Each: len(c.places), At: at}
	c.plot.record(s, samples)
	if c.across.begin(&c.conditions, s); len(c.across.pending) > 0 {
		cells, err := c.shown.evaluate(ctx, job.Solver, samples.Batch)
		if err != nil {
			return cli.Samples{}, err
		}
		c.across.end(nil, cells, samples.Reached)
	}
	return samples, nil
}

// followSteps follows one system after another, and hands on their states as they come.
func (c *trajectories) followSteps(ctx context.Context, job *cli.Job, s *table.States, queue func(cli.Samples) error) (cli.Samples, error) {
	const gatheredValues = 2048 // are handed to the writer at once
	var all exp4.Results
	for i := range s.Len() {
		var states exp4.Batch
		var places []place
		handOn := func() error {
			gathered := places
			samples := cli.Samples{Batch: states, First: i, Each: len(places), At: func(axis, n int) float64 { return gathered[n][axis] }}
			states, places = exp4.Batch{Y: make([]float64, 0, len(states.Y))}, nil
			c.plot.record(s, samples)
			return queue(samples)
		}
		results, err := c.course.follow(ctx, job.Solver, s.Slice(i, i+1), c.span, func(at place, temperature, pressure float64, y []float64) error {
			places, states.T, states.P = append(places, at), append(states.T, temperature), append(states.P, pressure)
			if states.Y = append(states.Y, y...); len(states.Y) < gatheredValues {
				return nil
			}
			return handOn()
		})
		if err == nil {
			err = handOn()
		}
		if err != nil {
			return cli.Samples{}, err
		}
		all.Outcomes = append(all.Outcomes, results.Outcomes...)
	}
	job.Count(s, all)
	return cli.Samples{}, nil
}
