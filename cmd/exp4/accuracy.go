package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/errstat"
	"github.com/exp4/exp4/internal/plot"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/log"
	"github.com/exp4/exp4/mechanism"
)

const (
	maxTolerances = 100
	loosestRTol   = 0.1
	// The command's own reference run is this much tighter than any other, down
	// to where rounding error takes over.
	referenceTightening = 1e-2
	tightestRTol        = 1e-12
)

var defaultTolerances = []float64{1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8}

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
	define: func(flags *pflag.FlagSet) action {
		c := new(accuracy)
		defineStates(flags, &c.states)
		flags.Var(timeValue(&c.dt), "dt", "time to advance by")
		flags.Var(textValue(&c.reference, "FILE"), "reference", "table of the exact states after dt (default: a tight run)")
		flags.Var(gridValue(&c.tolerances, "LIST", units.Plain, false), "tolerances", "values of rtol to try (default 1e-3,1e-4,...,1e-8)")
		c.outputs.define(flags)
		c.outputs.picture.define(flags, "the error against the cost")
		c.mechanism.define(flags)
		c.solver.define(flags)
		return c.run
	},
}

type accuracy struct {
	mechanism         mechanismFlags
	solver            solverFlags
	outputs           outputs
	states, reference string
	dt                float64
	tolerances        []float64
}

func (c *accuracy) check() error {
	if c.tolerances == nil {
		c.tolerances = defaultTolerances
	}
	switch tightest := slices.Min(c.tolerances); {
	case len(c.tolerances) > maxTolerances:
		return badInputf("--tolerances has %d values, more than the limit of %d", len(c.tolerances), maxTolerances)
	case slices.Max(c.tolerances) > loosestRTol:
		return badInputf("--tolerances must not exceed %g", loosestRTol)
	case c.reference == "" && tightest < 10*tightestRTol:
		return badInputf("no run is tight enough to judge rtol %g by; give --reference", tightest)
	}
	return nil
}

func (c *accuracy) run(ctx context.Context, files *files, operands []string) error {
	if err := c.check(); err != nil {
		return err
	}
	m, options, err := c.solver.prepare(files, &c.mechanism, operands[0])
	if err != nil {
		return err
	}
	source, rows, err := files.readWhole(ctx, c.states, statesRole, m)
	if err != nil {
		return err
	}
	exact, err := c.readReference(ctx, files, m, rows.Len())
	if err != nil {
		return err
	}
	j, err := startJob(files, m, source, options, &c.outputs)
	if err != nil {
		return err
	}
	defer j.close()
	records, err := toleranceStudy{j, m, options, rows, c.dt}.compare(ctx, c.tolerances, exact)
	if err != nil {
		return err
	}
	if err := log.WriteAccuracy(j.out, records); err != nil {
		return err
	}
	return j.finish(func(w io.Writer, format plot.Format) error { return plot.Accuracy(w, format, records) })
}

// readReference returns no states if there is no --reference.
func (c *accuracy) readReference(ctx context.Context, files *files, m *mechanism.Mechanism, rows int) (exp4.Batch, error) {
	if c.reference == "" {
		return exp4.Batch{}, nil
	}
	source, exact, err := files.readWhole(ctx, c.reference, "the reference", m)
	if err != nil {
		return exp4.Batch{}, err
	}
	if exact.Len() != rows {
		return exp4.Batch{}, badInputf("%s has %s, but --states has %d", source.name, plural(exact.Len(), "row"), rows)
	}
	for _, warning := range source.Warnings() {
		say("warning: %s", warning)
	}
	return exact.Batch, nil
}

// toleranceStudy advances the same rows at several tolerances.
type toleranceStudy struct {
	*job
	mech    *mechanism.Mechanism
	options exp4.Options
	rows    *table.States
	dt      float64
}

func (s toleranceStudy) compare(ctx context.Context, tolerances []float64, exact exp4.Batch) (records []log.Accuracy, err error) {
	s.checkRange(s.rows)
	s.progress = newProgress()
	defer s.progress.stop()
	s.progress.expect(s.rows.Len() * len(tolerances))
	if exact.Len() == 0 {
		s.progress.expect(s.rows.Len() * (len(tolerances) + 1))
		if exact, err = s.tightRun(ctx, min(s.options.RTol, slices.Min(tolerances))); err != nil {
			return nil, err
		}
	}
	s.checkRange(&table.States{Batch: exact, Lines: s.rows.Lines})
	reference := errstat.Reference{States: exact, RTol: s.options.RTol, ATol: s.options.ATol}
	for _, rtol := range tolerances {
		o := s.optionsAt(rtol)
		end, results, seconds, err := s.advance(ctx, o)
		if err != nil {
			return nil, err
		}
		s.circumstance = fmt.Sprintf("with rtol %g, ", rtol)
		s.count(s.rows, results)
		record := reference.Measure(end, results.Outcomes)
		record.RTol, record.ATol, record.Seconds = o.RTol, o.ATol, seconds
		records = append(records, record)
	}
	return records, nil
}

func (s toleranceStudy) optionsAt(rtol float64) exp4.Options {
	o := s.options
	o.RTol, o.ATol = rtol, units.Tidy(rtol*o.ATol/o.RTol)
	return o
}

func (s toleranceStudy) tightRun(ctx context.Context, tightest float64) (exp4.Batch, error) {
	o := s.optionsAt(max(units.Tidy(referenceTightening*tightest), tightestRTol))
	o.MaxSteps = 0
	end, results, _, err := s.advance(ctx, o)
	if err != nil {
		return end, err
	}
	for i, outcome := range results.Outcomes {
		if outcome.Status.Failed() {
			return end, fmt.Errorf("%s: the reference run at rtol %g failed: %s", s.source.locate(s.rows, i), o.RTol, describeFailure(outcome))
		}
	}
	return end, nil
}

// advance times a copy of the rows on a solver of its own, once that is warm.
func (s toleranceStudy) advance(ctx context.Context, o exp4.Options) (end exp4.Batch, results exp4.Results, seconds float64, err error) {
	warm := false
	o.Progress = func(finished int) {
		if warm {
			s.progress.add(finished)
		}
	}
	solver, err := exp4.NewSolver(s.mech, o)
	if err != nil {
		return end, results, 0, err
	}
	defer func() { _ = solver.Close() }()
	if _, err := solver.Advance(ctx, warmUpBatch(solver, s.rows.Batch, s.rows.Len()), warmUpTime); err != nil {
		return end, results, 0, err
	}
	end, warm = repeat(s.rows.Batch, s.rows.Len()), true
	start := time.Now()
	results, err = solver.Advance(ctx, end, s.dt)
	return end, results, time.Since(start).Seconds(), err
}
