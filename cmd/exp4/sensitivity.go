package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/plot"
	"github.com/exp4/exp4/internal/study"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/internal/units"
)

const (
	// defaultBars is the number of reactions in a plot without --top.
	defaultBars = 12
	// loudNoise is the noise that earns a warning.
	loudNoise = 5 * study.NoiseGoal
	// The limits of --step: a smaller one drowns in rounding, and a larger one is no derivative.
	leastStep, largestStep = 1e-6, 3
)

var sensitivityCommand = command{
	name:     "sensitivity",
	operands: []string{"MECH"},
	usage:    "(MIXTURE | --states FILE) [flags]",
	summary:  "Find d ln(delay) / d ln(k) for every reaction",
	details: `Writes the condition, then reaction,equation,sensitivity. A negative value speeds ignition up.
Unless --rtol or --atol is given, each condition gets tolerances tight enough for a noise under 0.001.
` + mixtureHelp + "\n" + gridHelp,
	examples: []string{
		"exp4 sensitivity gri30.yaml -T 1200,1600 -P 10atm --phi 1 --fuel CH4 --top 10 --plot bars.pdf",
		"exp4 sensitivity gri30.yaml --states shots.csv --reactor volume --ignition peak:OH -o all.csv",
	},
	define: func(flags *pflag.FlagSet) action {
		c := &sensitivity{flags: flags, step: study.DefaultStep}
		c.defineConditions(flags)
		flags.Var(countValue(&c.top), "top", "keep each condition's N largest, in order of magnitude (default: all, in file order)")
		flags.Var(positiveValue(&c.step, "X", units.Plain), "step", "change in ln k, to each side")
		c.defineRest(flags, "a bar chart of the largest")
		return c.run
	},
}

type sensitivity struct {
	rateStudy
	flags *pflag.FlagSet
	top   int
	step  float64

	noise     float64 // the highest
	tightened int

	plottedAt []plot.Condition
	plotted   [][]float64
	unplotted int
}

func (c *sensitivity) run(ctx context.Context, files *files, operands []string) error {
	if c.step < leastStep || c.step > largestStep {
		return badInputf("--step is a change in ln k, from %g to %d", leastStep, largestStep)
	}
	if err := c.load(files, "sensitivity", operands[0]); err != nil {
		return err
	}
	if !c.flags.Changed("rtol") && !c.flags.Changed("atol") {
		c.study.Tighten = c.tighten
	}
	c.remark = c.describeNoise
	var equations []string
	for _, r := range c.mech.Reactions {
		equations = append(equations, r.Equation)
	}
	keepValue(&c.outputs, "noise", &c.noise)
	keepValue(&c.outputs, "tightened", &c.tightened)
	keepList(&c.outputs, "conditions", &c.plottedAt)
	keepList(&c.outputs, "bars", &c.plotted)
	keepValue(&c.outputs, "unplotted", &c.unplotted)
	return c.carryOut(ctx, files, plan{
		columns:     slices.Concat(table.Integers("reaction"), table.TextOf("equation", equations...), table.Numbers("sensitivity")),
		rowsEach:    c.rowsEach(),
		systemsEach: study.SystemsPerSensitivity(len(equations)),
	}, c.solve, c.draw)
}

func (c *sensitivity) tighten(rtol, atol float64) (study.Solver, error) {
	o := c.options
	o.RTol, o.ATol, o.Progress = rtol, atol, c.job.progress.add
	solver, err := exp4.NewSolver(c.mech, c.outputs.part.onOwnGPUs(o))
	return igniter{solver, c.notes}, err
}

func (c *sensitivity) describeNoise() {
	if c.noise > 0 {
		say("the noise in a sensitivity is about %.1g at most; %s took tighter tolerances", c.noise, plural(c.tightened, "condition"))
	}
}

func (c *sensitivity) rowsEach() int { return min(cmp.Or(c.top, math.MaxInt), c.study.Reactions) }

func (c *sensitivity) solve(ctx context.Context, s *table.States) (table.Fill, error) {
	found, err := c.study.Sensitivities(ctx, s.Batch, c.step)
	if err != nil {
		return nil, err
	}
	ranks := make([][]int, len(found))
	for i, f := range found {
		c.review(s, i, f)
		c.keepForPlot(s, i, f)
		if c.top > 0 {
			ranks[i] = study.Rank(f.Values)
		}
	}
	return func(row *table.Row, n int) {
		i, reaction := n/c.rowsEach(), n%c.rowsEach()
		if c.top > 0 {
			reaction = ranks[i][reaction]
		}
		row.Floats(table.RowOf(s.Conditions, i, s.Len())...)
		row.Int(reaction + 1)
		row.Texts(c.mech.Reactions[reaction].Equation)
		row.Floats(found[i].Values[reaction])
	}, nil
}

// review says why cells of row i are empty or doubtful.
func (c *sensitivity) review(s *table.States, i int, f study.Sensitivity) {
	c.count(s, i, f.Account, "a failure leaves sensitivities empty")
	c.job.progress.add(study.SystemsPerSensitivity(c.study.Reactions) - f.Systems)
	if f.Ignites && f.Noise > c.noise {
		c.noise = f.Noise
	}
	if f.Tightened() {
		c.tightened++
	}
	switch {
	case !f.Ignites && f.NoEvent > 0:
		c.warn(s, i, "the mixture has reacted without the event, so the sensitivities are empty (--ignition)")
	case !f.Ignites && f.NoIgnition > 0:
		c.warn(s, i, "no ignition within %g s, so the sensitivities are empty (--time, --ignition)", c.study.Until)
	case f.NoIgnition > 0:
		c.warn(s, i, "%s gave no delay with a changed rate, which leaves sensitivities empty (--step, --ignition)", plural(f.NoIgnition, "system"))
	case f.Ignites && math.IsNaN(f.Noise):
		c.warn(s, i, "the noise of the sensitivities is unknown, since a temperature within 0.2%% of this one gives no delay")
	case f.Ignites && f.Noise > loudNoise:
		c.warn(s, i, "the sensitivities have a noise of about %.1g; try a larger --step, tighter tolerances or a sharper --ignition", f.Noise)
	case len(f.Rough) > 0:
		c.warn(s, i, "the delay jumps with the rate of %s, such as number %d; try another --step or --ignition",
			plural(len(f.Rough), "reaction"), f.Rough[0]+1)
	}
}

func (c *sensitivity) keepForPlot(s *table.States, i int, f study.Sensitivity) {
	switch {
	case !c.outputs.picture.wanted() || !f.Ignites:
	case len(c.plotted) == plot.MaxBarConditions:
		c.unplotted++
	default:
		c.plottedAt, c.plotted = append(c.plottedAt, c.condition(s, i)), append(c.plotted, f.Values)
	}
}

func (c *sensitivity) draw(w io.Writer, format plot.Format) error {
	if c.unplotted > 0 {
		say("warning: the plot has room for the first %d conditions, and leaves out %d", len(c.plotted), c.unplotted)
	}
	var labels []string
	bars := make([][]float64, len(c.plotted))
	for _, r := range study.Leading(c.plotted, min(cmp.Or(c.top, defaultBars), plot.MaxBarReactions)) {
		labels = append(labels, fmt.Sprintf("R%d: %s", r+1, c.mech.Reactions[r].Equation))
		for i, values := range c.plotted {
			bars[i] = append(bars[i], values[r])
		}
	}
	return plot.Sensitivities(w, format, labels, c.plottedAt, bars)
}
