package main

import (
	"context"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/study"
)

// studyFlags are the flags that the messages of a study name.
var studyFlags = study.Terms{Ignition: "--ignition", Until: "--time", Step: "--step"}

// rateStudy is what sensitivity and uncertainty share: a job that ignites many variants of each condition.
type rateStudy struct {
	conditions conditionFlags
	ignition   ignitionFlags

	model study.Model
	// warnings counts those about single conditions, of which only the first few are kept.
	warnings int
	warned   []string
}

func (c *rateStudy) defineConditions(job *cli.Job) {
	c.conditions.define(job)
	c.ignition.define(job, "max-slope:T")
}

func (c *rateStudy) defineRest(job *cli.Job, plotted string) {
	job.DefineOutput(cli.CSVOrNpy)
	job.DefineResume()
	job.DefinePlot(plotted)
	defineSolver(job)
	job.OnParsed(func() error { return c.checkModel(job) })
}

// checkModel comes before any output is opened.
func (c *rateStudy) checkModel(job *cli.Job) error {
	c.model = study.Model{Mechanism: job.Mechanism, Ignition: c.ignition.definition, Until: c.ignition.until}
	if len(c.reactions()) == 0 {
		return cli.BadInputf("%s has no reactions", job.Flags.Arg(0))
	}
	_, err := exp4.ParseIgnition(c.model.Mechanism, c.model.Ignition)
	return err
}

func (c *rateStudy) reactions() []mechanism.Reaction { return c.model.Mechanism.Reactions }

// start opens the conditions, with any residence times, and gives the model the job's solver.
func (c *rateStudy) start(job *cli.Job, columns []table.Column, residenceTimes []float64) error {
	conditions, err := c.conditions.open(job, columns)
	if err != nil {
		return err
	}
	if residenceTimes != nil {
		conditions = cli.WithResidenceTimes(conditions, residenceTimes)
	}
	if err := job.Start(conditions); err != nil {
		return err
	}
	c.model.Options, c.model.Solver = job.Options, job.Solver
	c.model.Wrap = func(s *exp4.Solver) study.Igniter { return cli.ResumableSolver{Solver: s, Job: job} }
	return nil
}

// stream writes the table, and gives the warnings about its rows.
func (c *rateStudy) stream(ctx context.Context, job *cli.Job, t cli.Table) error {
	cli.SaveValue(job, "warnings", &c.warnings)
	cli.SaveList(job, "warned", &c.warned)
	if err := job.Stream(ctx, t); err != nil {
		return err
	}
	for _, warning := range c.warned {
		cli.Say("warning: %s", warning)
	}
	if more := c.warnings - len(c.warned); more > 0 {
		cli.Say("and %s of this kind", cli.Plural(more, "more warning"))
	}
	return nil
}

// countStudy takes in the systems of row i, and says what their failures mean for the table.
func countStudy(job *cli.Job, s *table.States, i int, a study.Counts, consequence string) {
	job.Systems += a.Systems
	job.NoIgnition, job.NoEvent, job.Oscillating = job.NoIgnition+a.NoIgnition, job.NoEvent+a.NoEvent, job.Oscillating+a.Oscillating
	if a.Failed > 0 {
		job.Fail(s, i, func() string { return cli.DescribeFailure(a.FirstFailure) + "; " + consequence })
		job.Failed += a.Failed - 1
	}
}

func (c *rateStudy) warn(job *cli.Job, s *table.States, i int, text string) {
	if c.warnings++; c.warnings <= cli.NamedFailures {
		c.warned = append(c.warned, job.Locate(s, i)+": "+text)
	}
}
