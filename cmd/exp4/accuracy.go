package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/log"
	"github.com/exp4/exp4/study"
)

var accuracyCommand = command{
	name:     "accuracy",
	operands: []string{"MECH"},
	required: []string{"states", "dt"},
	usage:    "--states FILE --dt S [flags]",
	summary:  "Measure the error and the cost of advance over a range of tolerances",
	details: `Writes a row for each rtol in --tolerances; its atol keeps the ratio of --atol to --rtol.
A system's error is the RMS over T and Y of difference/(atol + rtol·|reference|), always with --rtol
and --atol themselves, so that the rows compare.`,
	examples: []string{
		"exp4 accuracy gri30.yaml --states cells.csv --dt 1us --plot accuracy.svg",
		"exp4 accuracy gri30.yaml --states cells.csv --dt 1us --reference exact.csv --tolerances 1e-4,1e-6",
	},
	define: func(job *cli.Job) action {
		c := new(accuracy)
		job.OnParsed(c.check)
		defineStates(job, &c.states)
		job.Flags.Var(cli.TimeValue(&c.dt), "dt", "time to advance by")
		job.DefineInput(&c.reference, "reference", "table of the exact states after dt (default: a tight run)")
		job.Flags.Var(cli.GridValue(&c.Tolerances, "LIST", units.Plain, false), "tolerances", "values of rtol to try (default 1e-3,1e-4,...,1e-8)")
		job.DefineOutput(cli.Text)
		job.DefinePlot("the error against the cost")
		defineSolver(job)
		return c.run
	},
}

type accuracy struct {
	states, reference string
	dt                float64
	study.AccuracyOptions
}

func (c *accuracy) check() error {
	if c.Tolerances == nil {
		c.Tolerances = study.DefaultTolerances()
	}
	switch tightest := slices.Min(c.Tolerances); {
	case len(c.Tolerances) > study.MaxTolerances:
		return cli.BadInputf("--tolerances has %d values, more than the limit of %d", len(c.Tolerances), study.MaxTolerances)
	case slices.Max(c.Tolerances) > study.LoosestRTol:
		return cli.BadInputf("--tolerances must not exceed %g", study.LoosestRTol)
	case c.reference == "" && tightest < study.MinJudgedRTol:
		return cli.BadInputf("no run is tight enough to judge rtol %g by; give --reference", tightest)
	}
	return nil
}

func (c *accuracy) run(ctx context.Context, job *cli.Job) error {
	source, rows, err := job.ReadAllStates(ctx, c.states, cli.StatesRole)
	if err != nil {
		return err
	}
	if err := c.readReference(ctx, job, rows.Len()); err != nil {
		return err
	}
	if err := job.Start(source); err != nil {
		return err
	}
	records, err := c.measure(ctx, job, rows)
	if err != nil {
		return err
	}
	if err := log.WriteAccuracy(job.Out, records); err != nil {
		return err
	}
	return job.Finish(plot.Accuracy(records).Write)
}

func (c *accuracy) readReference(ctx context.Context, job *cli.Job, rows int) error {
	if c.reference == "" {
		return nil
	}
	source, exact, err := job.ReadAllStates(ctx, c.reference, "the reference")
	if err != nil {
		return err
	}
	if exact.Len() != rows {
		return cli.BadInputf("%s has %s, but --states has %d", source.Input.Name, cli.Plural(exact.Len(), "row"), rows)
	}
	for _, warning := range source.Warnings() {
		cli.Say("warning: %s", warning)
	}
	c.Reference = exact.Batch
	return nil
}

// measure runs the study under a progress bar, and counts its systems and failures.
func (c *accuracy) measure(ctx context.Context, job *cli.Job, rows *table.States) ([]log.Accuracy, error) {
	stopProgress := job.ShowProgress(rows.Len() * c.Runs())
	defer stopProgress()
	found, err := study.Model{Mechanism: job.Mechanism, Options: job.Options}.Accuracy(ctx, rows.Batch, c.dt, c.AccuracyOptions)
	if f, failed := errors.AsType[study.Failure](err); failed {
		err = fmt.Errorf("%s: the reference run at rtol %g failed: %s", job.Locate(rows, f.System), f.RTol, cli.DescribeFailure(f.Outcome))
	}
	if err != nil {
		return nil, err
	}
	job.CheckRange(rows)
	job.CheckRange(&table.States{Batch: found.Reference, Lines: rows.Lines})
	for _, f := range found.Failures {
		job.Fail(rows, f.System, func() string { return fmt.Sprintf("with rtol %g, %s", f.RTol, cli.DescribeFailure(f.Outcome)) })
	}
	job.Systems, job.Failed = rows.Len()*len(found.Runs), 0
	for _, run := range found.Runs {
		job.Failed += run.Failed
	}
	return found.Runs, nil
}
