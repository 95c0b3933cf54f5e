package main

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/study"
)

var uncertaintyCommand = command{
	name:     "uncertainty",
	operands: []string{"MECH"},
	usage:    "(MIXTURE | --states FILE) [flags]",
	summary:  "Find the spread of ignition delays under uncertain rates",
	details: `Writes the condition, then the quantiles q025,q16,q50,q84,q975 in s, and the counts failed,no_ignition.
Each rate is drawn log-normally, and lies between k/F and k·F, two standard deviations, in 95% of the samples.
A sample without ignition counts as longer than --time; one that fails is left out of the quantiles.
` + mixtureHelp + "\n" + gridHelp,
	examples: []string{
		"exp4 uncertainty gri30.yaml -T 1200:1800:100 -P 10atm --phi 1 --fuel CH4 --factor 2 --plot band.pdf",
		"exp4 uncertainty h2o2.yaml -T 1000 -P 1atm --phi 1 --fuel H2 --factors factors.csv --samples 1e5 --seed 7",
	},
	define: func(job *cli.Job) action {
		c := &uncertainty{options: study.UncertaintyOptions{Samples: study.DefaultSamples, Seed: study.DefaultSeed}}
		c.defineConditions(job)
		job.Flags.Var(cli.PositiveValue(&c.factor, "F", units.Plain), "factor", "uncertainty factor of each rate that --factors does not list (default 2, or 1 with --factors)")
		job.DefineInput(&c.factors, "factors", "table of reaction,factor, with reactions counted from 1")
		job.Flags.Var(cli.CountValue(&c.options.Samples), "samples", "samples for each condition")
		job.Flags.Var(cli.Value(&c.options.Seed, "N", parseSeed), "seed", "picks the samples, which are the same on any device")
		c.defineRest(job, "the bands over 1000/T")
		return c.run
	},
}

type uncertainty struct {
	rateStudy
	factor  float64
	factors string
	options study.UncertaintyOptions
	plotted []plot.Band
}

// parseSeed is decimal, since pflag would take the 010 of a numbered job for 8.
func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, errors.New("use a whole number from 0 to 2^64 - 1")
	}
	return seed, nil
}

func (c *uncertainty) run(ctx context.Context, job *cli.Job) (err error) {
	switch {
	case c.factor != 0 && c.factor < 1, c.factor > study.MaxFactor:
		return cli.BadInputf("--factor is a ratio of rates from 1 to %g, such as 2, and not its logarithm", study.MaxFactor)
	case c.options.Samples > study.MaxSamples:
		return cli.BadInputf("--samples is more than the limit of %d", study.MaxSamples)
	}
	if c.options.Factors, err = c.readFactors(job); err != nil {
		return err
	}
	columns := slices.Concat(table.Numbers("q025", "q16", "q50", "q84", "q975"), table.Integers("failed", "no_ignition"))
	cli.SaveList(job, "bands", &c.plotted)
	if err := c.start(job, columns, nil); err != nil {
		return err
	}
	if err := c.stream(ctx, job, cli.Table{Columns: columns, SystemsEach: c.options.Samples, Solve: c.solve}); err != nil {
		return err
	}
	return job.Finish(plot.Bands(c.plotted, c.model.Until).Write)
}

// readFactors gives every reaction its uncertainty factor.
func (c *uncertainty) readFactors(job *cli.Job) ([]float64, error) {
	factors := study.UniformFactors(len(c.reactions()), c.factor, c.factors != "")
	if c.factors == "" {
		return factors, nil
	}
	in, err := job.Open(c.factors, "the table of factors")
	if err != nil {
		return nil, err
	}
	return factors, cli.BadInput(table.ReadFactors(in, in.Name, factors, study.MaxFactor))
}

func (c *uncertainty) solve(ctx context.Context, job *cli.Job, s *table.States) (table.Fill, error) {
	found, err := c.model.Uncertainty(ctx, s.Batch, c.options)
	if err != nil {
		return nil, err
	}
	for i, f := range found {
		countStudy(job, s, i, f.Counts, "the quantiles leave out the samples that fail")
		if job.Plotting() {
			c.plotted = append(c.plotted, plot.Band{Condition: c.conditions.at(s, i), Seconds: f.Quantiles})
		}
	}
	return func(row *table.Row, i int) {
		for _, q := range found[i].Quantiles {
			if math.IsInf(q, 1) {
				row.Empty(1)
			} else {
				row.Floats(q)
			}
		}
		row.Int(found[i].Failed)
		row.Int(found[i].NoDelay())
	}, nil
}
