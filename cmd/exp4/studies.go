package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/plot"
	"github.com/exp4/exp4/internal/study"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/mechanism"
)

// rateStudy is what sensitivity and uncertainty share: a job that ignites many variants of each condition.
type rateStudy struct {
	mechanism mechanismFlags
	mixture   mixtureFlags
	ignition  ignitionFlags
	solver    solverFlags
	outputs   outputs
	states    string

	mech    *mechanism.Mechanism
	options exp4.Options
	study   study.Study
	job     *job
	notes   *rowNotes
	// remark, unless nil, has its say once all conditions are done.
	remark func()
	// warnings counts those about single conditions, of which only the first few are kept.
	warnings int
	warned   []string
}

func (c *rateStudy) defineConditions(flags *pflag.FlagSet) {
	c.mixture.define(flags, "GRID")
	defineStates(flags, &c.states)
	c.ignition.define(flags, "max-slope:T")
}

func (c *rateStudy) defineRest(flags *pflag.FlagSet, picture string) {
	c.outputs.defineLong(flags)
	c.outputs.picture.define(flags, picture)
	c.mechanism.define(flags)
	c.solver.define(flags)
}

// load checks the flags and reads the mechanism.
func (c *rateStudy) load(files *files, command, path string) (err error) {
	if err := c.mixture.checkOrStates(command, c.states); err != nil {
		return err
	}
	if c.mech, c.options, err = c.solver.prepare(files, &c.mechanism, path); err != nil {
		return err
	}
	if len(c.mech.Reactions) == 0 {
		return badInputf("%s has no reactions", path)
	}
	c.study = study.Study{Reactions: len(c.mech.Reactions), Until: c.ignition.until}
	c.study.Definition, err = exp4.ParseIgnition(c.mech, c.ignition.definition)
	return err
}

// carryOut does the job. The plan's columns are those after the condition's.
func (c *rateStudy) carryOut(ctx context.Context, files *files, p plan, solve solving, draw drawing) error {
	conditions, err := c.open(files, table.Names(p.columns))
	if err != nil {
		return err
	}
	if c.job, err = startJob(files, c.mech, conditions, c.options, &c.outputs); err != nil {
		return err
	}
	defer c.job.close()
	keepValue(&c.outputs, "warnings", &c.warnings)
	keepList(&c.outputs, "warned", &c.warned)
	p.columns = slices.Concat(table.Numbers(conditions.ConditionNames()...), p.columns)
	err = c.job.carryOut(ctx, p, func(ctx context.Context, s *table.States) (table.Fill, error) {
		c.notes = c.job.notesOn(s)
		c.study.Solver = igniter{c.job.solver, c.notes}
		return solve(ctx, s)
	})
	if err != nil {
		return err
	}
	for _, warning := range c.warned {
		say("warning: %s", warning)
	}
	if more := c.warnings - len(c.warned); more > 0 {
		say("and %s of this kind", plural(more, "more warning"))
	}
	if c.remark != nil {
		c.remark()
	}
	return c.job.finish(draw)
}

func (c *rateStudy) open(files *files, replaced []string) (source, error) {
	if c.states == "" {
		return c.mixture.grid(c.mech)
	}
	files.claim(c.states, statesRole)
	return files.openStates(c.states, c.mech, table.Options{Replaced: replaced, Conditions: true})
}

// count takes in the systems of row i, and says what their failures mean for the table.
func (c *rateStudy) count(s *table.States, i int, a study.Account, consequence string) {
	c.job.systems += a.Systems
	c.job.noIgnition, c.job.noEvent = c.job.noIgnition+a.NoIgnition-a.NoEvent, c.job.noEvent+a.NoEvent
	if a.Failed > 0 {
		c.job.fail(s, i, func() string { return describeFailure(a.Failure) + "; " + consequence })
		c.job.failed += a.Failed - 1
	}
}

func (c *rateStudy) warn(s *table.States, i int, format string, args ...any) {
	if c.warnings++; c.warnings <= namedFailures {
		c.warned = append(c.warned, c.job.source.locate(s, i)+": "+fmt.Sprintf(format, args...))
	}
}

func (c *rateStudy) condition(s *table.States, i int) plot.Condition {
	at := plot.Condition{T: s.T[i], P: s.P[i], Phi: math.NaN()}
	if values := table.RowOf(s.Conditions, i, s.Len()); c.mixture.byRatio() {
		at.Phi = values[len(values)-1]
	}
	return at
}
