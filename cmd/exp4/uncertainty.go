package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/plot"
	"github.com/exp4/exp4/internal/study"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/internal/units"
)

const defaultFactor = 2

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
	define: func(flags *pflag.FlagSet) action {
		c := &uncertainty{samples: 1000, seed: 1}
		c.defineConditions(flags)
		flags.Var(positiveValue(&c.factor, "F", units.Plain), "factor", "uncertainty factor of each rate that --factors does not list (default 2, or 1 with --factors)")
		flags.Var(textValue(&c.factors, "FILE"), "factors", "table of reaction,factor, with reactions counted from 1")
		flags.Var(countValue(&c.samples), "samples", "samples for each condition")
		flags.Var(value[uint64]{&c.seed, "N", parseSeed}, "seed", "picks the samples, which are the same on any device")
		c.defineRest(flags, "the bands over 1000/T")
		return c.run
	},
}

type uncertainty struct {
	rateStudy
	factor  float64
	factors string
	samples int
	seed    uint64

	sampler study.Sampler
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

func (c *uncertainty) run(ctx context.Context, files *files, operands []string) error {
	switch {
	case c.factor != 0 && c.factor < 1, c.factor > study.MaxFactor:
		return badInputf("--factor is a ratio of rates from 1 to %g, such as 2, and not its logarithm", study.MaxFactor)
	case c.samples > study.MaxSamples:
		return badInputf("--samples is more than the limit of %d", study.MaxSamples)
	}
	if err := c.load(files, "uncertainty", operands[0]); err != nil {
		return err
	}
	factors, err := c.readFactors(files)
	if err != nil {
		return err
	}
	c.sampler = study.NewSampler(c.seed, factors)
	columns := slices.Concat(table.Numbers("q025", "q16", "q50", "q84", "q975"), table.Integers("failed", "no_ignition"))
	keepList(&c.outputs, "bands", &c.plotted)
	return c.carryOut(ctx, files, plan{columns: columns, systemsEach: c.samples}, c.solve, func(w io.Writer, format plot.Format) error {
		return plot.Bands(w, format, c.plotted, c.study.Until)
	})
}

// readFactors gives every reaction its uncertainty factor.
func (c *uncertainty) readFactors(files *files) ([]float64, error) {
	if c.factors == "" {
		return slices.Repeat([]float64{cmp.Or(c.factor, defaultFactor)}, c.study.Reactions), nil
	}
	in, err := files.open(c.factors)
	if err != nil {
		return nil, err
	}
	files.claim(c.factors, "the table of factors")
	factors := slices.Repeat([]float64{cmp.Or(c.factor, 1)}, c.study.Reactions)
	return factors, badInput(table.ReadFactors(in, in.name, factors, study.MaxFactor))
}

func (c *uncertainty) solve(ctx context.Context, s *table.States) (table.Fill, error) {
	found, err := c.study.Spreads(ctx, s.Batch, c.sampler, c.samples)
	if err != nil {
		return nil, err
	}
	for i, f := range found {
		c.count(s, i, f.Account, "the quantiles leave out the samples that fail")
		if c.outputs.picture.wanted() {
			c.plotted = append(c.plotted, plot.Band{Condition: c.condition(s, i), Seconds: f.Quantiles})
		}
	}
	return func(row *table.Row, i int) {
		row.Floats(table.RowOf(s.Conditions, i, s.Len())...)
		for _, q := range found[i].Quantiles {
			if math.IsInf(q, 1) {
				row.Empty(1)
			} else {
				row.Floats(q)
			}
		}
		row.Int(found[i].Failed)
		row.Int(found[i].NoIgnition)
	}, nil
}
