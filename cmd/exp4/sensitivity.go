package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/jobfile"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/study"
)

var sensitivityCommand = command{
	name:     "sensitivity",
	operands: []string{"MECH"},
	usage:    "(MIXTURE | --states FILE) [--of LIST [--at GRID | --tau GRID]] [flags]",
	summary:  "Find how every rate changes a delay, T, P or a species",
	details: `Writes the condition, then reaction,equation,sensitivity, which is d ln(result) / d ln(k). For a delay, a negative
value speeds ignition up. With lists for --of or --at, the columns of and t (or x) come before reaction.
One backward pass on the CPU gives all reactions. With --step or --device gpu, the ignition delay takes finite differences.
` + mixtureHelp + "\n" + gridHelp,
	examples: []string{
		"exp4 sensitivity gri30.yaml -T 1200,1600 -P 10atm --phi 1 --fuel CH4 --top 10 --plot bars.pdf",
		"exp4 sensitivity gri30.yaml --states shots.csv --reactor volume --ignition peak:OH -o all.csv",
		"exp4 sensitivity gri30.yaml -T 1500 -P 10atm --phi 1 --fuel CH4 --of T,X_NO --at 10us:400us:5us --top 5 --plot lines.png",
		"exp4 sensitivity gri30.yaml -T 300 -P 1atm --phi 0.8 --fuel CH4 --tau 2ms --of X_NO --top 10",
	},
	define: func(job *cli.Job) action {
		c := new(sensitivity)
		c.defineConditions(job)
		c.results.define(job)
		job.Flags.Var(cli.CountValue(&c.top), "top", "keep each result's N largest, in order of magnitude (default: all, in file order)")
		job.Flags.Var(cli.PositiveValue(&c.step, "X", units.Plain), "step", "take finite differences, with this change in ln k to each side (default: none, but 0.01 with --device gpu)")
		c.defineRest(job, "the largest, as bars or along a list of --at,")
		job.KeepDefaultInIdentity("rtol", "atol") // differences tighten only those that are not given
		job.OnParsed(func() error { return c.check(job) })
		return c.run
	},
}

type sensitivity struct {
	rateStudy
	results resultFlags
	top     int
	step    float64

	analysis *study.Analysis
	plot     sensitivityPlot
	// failed is set once the condition under way has counted as failed, and doubt is its last warning.
	failed bool
	doubt  string
	// These are for differences: the highest noise, and the conditions that took tighter tolerances.
	noise     float64
	tightened int
}

func (c *sensitivity) check(job *cli.Job) (err error) {
	if err := c.results.check(job, &c.conditions); err != nil {
		return err
	}
	if c.step != 0 && c.step < study.MinStep || c.step > study.MaxStep {
		return cli.BadInputf("--step is a change in ln k, from %g to %d", study.MinStep, study.MaxStep)
	}
	if c.step == study.DefaultStep {
		job.LeaveOutOfIdentity("step") // it is that of any differences that name none
	}
	o := study.SensitivityOptions{Of: c.results.of, At: c.results.places, Step: c.step}
	c.model.Options = job.Options
	if c.analysis, err = c.model.Analysis(o); err != nil {
		return fmt.Errorf("%w (--of, --at, --step)", err)
	}
	if !c.analysis.OfDelays() {
		return refuseBeside(job, "--of "+c.analysis.Of[0]+", which is no delay", "ignition", "time")
	}
	return nil
}

// chooseMethod keeps the adjoint off the GPU. A job that began with differences is finished with them.
func (c *sensitivity) chooseMethod(job *cli.Job) {
	device := job.Options.Device
	if job.ByAdjoint = c.analysis.Step == 0; !job.ByAdjoint {
		return
	}
	if strings.HasPrefix(strings.ToLower(device), "gpu") {
		cli.Say("using the CPU, since a GPU gives only the sensitivities of %s", study.IgnitionDelay)
	}
	if strings.EqualFold(device, "auto") || strings.HasPrefix(strings.ToLower(device), "gpu") {
		job.Options.Device = "cpu"
	}
	job.OnResume = func(earlier jobfile.Identity) {
		if !earlier.ByAdjoint() && c.results.of == nil {
			job.ByAdjoint, job.Options.Device, c.analysis.Step = false, device, study.DefaultStep
		}
	}
}

func (c *sensitivity) run(ctx context.Context, job *cli.Job) error {
	if !job.Flags.Changed("rtol") && !job.Flags.Changed("atol") {
		job.Options.RTol, job.Options.ATol = 0, 0 // leaves them to the study
	}
	var equations []string
	for _, r := range c.reactions() {
		equations = append(equations, r.Equation)
	}
	cli.SaveValue(job, "noise", &c.noise)
	cli.SaveValue(job, "tightened", &c.tightened)
	c.plot.prepare(job, c.analysis.Places())
	c.chooseMethod(job)
	columns := slices.Concat(c.keyColumns(), table.Integers("reaction"), table.TextOf("equation", equations...), table.Numbers("sensitivity"))
	if err := c.start(job, columns, c.results.taus); err != nil {
		return err
	}
	c.analysis.Model = c.model
	t := cli.Table{Columns: columns, RowsEach: c.analysis.Results() * c.rowsEach(), SystemsEach: c.analysis.SystemsEach(), SolveInParts: c.solve}
	if err := c.stream(ctx, job, t); err != nil {
		return err
	}
	if c.noise > 0 {
		cli.Say("the noise in a sensitivity is about %.1g at most; %s took tighter tolerances", c.noise, cli.Plural(c.tightened, "condition"))
	}
	return job.Finish(c.plot.draw(equations, &c.results, c.top))
}

// keyColumns come before the reaction.
func (c *sensitivity) keyColumns() (columns []table.Column) {
	if c.results.taus != nil {
		columns = table.Numbers("tau")
	}
	if c.analysis.Results() > 1 {
		columns = append(columns, table.TextOf("of", c.analysis.Of...)...)
		if c.results.places != nil {
			columns = append(columns, table.Numbers(c.results.along.Symbol)...)
		}
	}
	return columns
}

// rowsEach is the number of rows of one result.
func (c *sensitivity) rowsEach() int { return min(cmp.Or(c.top, math.MaxInt), len(c.reactions())) }

func (c *sensitivity) solve(ctx context.Context, job *cli.Job, s *table.States, emit cli.Emit) error {
	conditions := s.Batch
	if c.results.tube.velocity > 0 {
		conditions = c.results.tube.enter(conditions)
	}
	return c.analysis.Run(ctx, conditions, func(i, first int, found []study.Sensitivity) error {
		c.count(job, s, i, first, found[0])
		ranks := make([][]int, len(found))
		for n, f := range found {
			if doubt := f.Doubt(studyFlags); doubt != "" && doubt != c.doubt {
				c.doubt = doubt
				c.warn(job, s, i, doubt)
			}
			if job.Plotting() {
				c.plot.add(c.subject(s, i, f), (first+n)%c.analysis.Places(), f)
			}
			if c.top > 0 {
				ranks[n] = study.Rank(f.Values)
			}
		}
		return emit(i, len(found)*c.rowsEach(), func(row *table.Row, number int) {
			n, reaction := number/c.rowsEach(), number%c.rowsEach()
			if c.top > 0 {
				reaction = ranks[n][reaction]
			}
			c.fillKeys(row, s, i, found[n])
			row.Int(reaction + 1)
			row.Texts(c.reactions()[reaction].Equation)
			row.Floats(found[n].Values[reaction])
		})
	})
}

func (c *sensitivity) fillKeys(row *table.Row, s *table.States, i int, f study.Sensitivity) {
	if c.results.taus != nil {
		row.Floats(s.ResidenceTimes[i])
	}
	if c.analysis.Results() > 1 {
		if row.Texts(f.Of); c.results.places != nil {
			row.Floats(f.At)
		}
	}
}

// count takes row i into the summary once, though its results may come in parts.
func (c *sensitivity) count(job *cli.Job, s *table.States, i, first int, f study.Sensitivity) {
	counts := f.Counts
	if first == 0 {
		c.failed, c.doubt = false, ""
	} else if counts = (study.Counts{FirstFailure: f.FirstFailure}); !c.failed {
		counts.Failed = f.Failed
	}
	c.failed = c.failed || f.Failed > 0
	countStudy(job, s, i, counts, "a failure leaves sensitivities empty")
	if job.ByAdjoint {
		return
	}
	job.AddProgress(c.analysis.SystemsEach() - f.Systems)
	if f.Ignites && f.Noise > c.noise {
		c.noise = f.Noise
	}
	if f.Tightened() {
		c.tightened++
	}
}

func (c *sensitivity) subject(s *table.States, i int, f study.Sensitivity) plot.Subject {
	at := c.conditions.at(s, i)
	subject := plot.Subject{T: at.T, P: at.P, Phi: at.Phi, Of: f.Of}
	if c.results.taus != nil {
		subject.Where = fmt.Sprintf("τ = %g s", s.ResidenceTimes[i])
	} else if along := c.results.along; len(c.results.places) == 1 {
		subject.Where = fmt.Sprintf("%s = %g %s", along.Symbol, f.At, along.Unit)
	}
	return subject
}
