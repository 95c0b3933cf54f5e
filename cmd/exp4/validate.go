package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemked"
	"github.com/exp4/exp4/internal/experiment"
	"github.com/exp4/exp4/internal/plot"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/mechanism"
)

var validateCommand = command{
	name:     "validate",
	operands: []string{"MECH", "CHEMKED..."},
	usage:    "[flags]",
	summary:  "Simulate published ignition experiments, and compare",
	details: `Reads shock tube and rapid compression machine experiments in the ChemKED format.
Writes file,point,T,P,measured,simulated,status, then the definition used, the compressed state and the
first stages, in K, Pa and s. Standard error gets the log error of each file.`,
	examples: []string{
		"exp4 validate gri30.yaml methane/*.yaml --plot methane.pdf",
		"exp4 validate heptane.inp --thermo therm.dat st_shen_2009-5.yaml --species nC7H16=NXC7H16 -o shen.csv",
	},
	define: func(flags *pflag.FlagSet) action {
		c := &validate{choices: experiment.Options{Aliases: map[string]string{}, Until: 10}}
		flags.Var(list{value[string]{new(string), "NAME=SPECIES", c.addAliases}}, "species", "the mechanism's name for a species of the files; may be repeated")
		flags.Var(textValue(&c.choices.Definition, "DEF"), "ignition", "a definition as for sweep, in place of each point's own")
		flags.Var(timeValue(&c.choices.Until), "time", "time after which a point is no-ignition")
		c.outputs.defineLong(flags)
		c.outputs.picture.define(flags, "measured and simulated delays over 1000/T")
		c.mechanism.define(flags)
		c.defineSolver(flags)
		return c.run
	},
}

type validate struct {
	mechanism mechanismFlags
	solver    solverFlags
	outputs   outputs
	choices   experiment.Options
	points    *points
	// results are those of this part's points, and of the runs that this one goes on from.
	results []pointResult
}

type pointResult struct {
	Index     int
	Outcome   exp4.Outcome
	Simulated exp4.Delay
}

// defineSolver leaves out the flags of the reactor, which the files describe.
func (c *validate) defineSolver(flags *pflag.FlagSet) {
	all := &pflag.FlagSet{}
	c.solver.define(all)
	all.VisitAll(func(f *pflag.Flag) {
		if !slices.Contains([]string{"reactor", "isothermal", "volume-history", "pressure-rise"}, f.Name) {
			flags.AddFlag(f)
		}
	})
}

// addAliases takes a list of pairs, or one pair whose names may hold commas. It returns all pairs so far
// in one order, since a job's stamp keeps that text.
func (c *validate) addAliases(text string) (string, error) {
	pairs := strings.Split(text, ",")
	if slices.ContainsFunc(pairs, func(pair string) bool { return !strings.Contains(pair, "=") }) {
		pairs = []string{text}
	}
	for _, pair := range pairs {
		name, species, _ := strings.Cut(pair, "=")
		if name, species = strings.TrimSpace(name), strings.TrimSpace(species); name == "" || species == "" {
			return "", errors.New("write the file's name for a species and then the mechanism's, as in n-heptane=NC7H16")
		}
		for earlier := range c.choices.Aliases {
			if strings.EqualFold(earlier, name) {
				return "", fmt.Errorf("%s is given twice", name)
			}
		}
		c.choices.Aliases[name] = species
	}
	return strings.TrimPrefix(fmt.Sprint(c.choices.Aliases), "map"), nil
}

func (c *validate) run(ctx context.Context, files *files, operands []string) error {
	m, options, err := c.solver.prepare(files, &c.mechanism, operands[0])
	if err != nil {
		return err
	}
	all, err := c.plan(files, m, operands[1:])
	if err != nil {
		return err
	}
	c.points, options.Reactor = pointsOf(all), exp4.DrivenVolume
	j, err := startJob(files, m, c.points, options, &c.outputs)
	if err != nil {
		return err
	}
	defer j.close()
	keepList(&c.outputs, "points", &c.results)
	err = j.stream(ctx, pointColumns, func(ctx context.Context, s *table.States) (table.Fill, error) { return c.solve(ctx, j, s) })
	if err != nil {
		return err
	}
	for _, r := range c.results {
		t := c.points.all[r.Index].Trial
		t.Outcome, t.Simulated = r.Outcome, r.Simulated
	}
	if j.noun = "point"; !j.part.given() { // the scores of parts are merge's to give
		j.details = func() {
			reportStatuses(c.points.all)
			reportScores(all)
		}
	}
	return j.finish(func(w io.Writer, format plot.Format) error { return plot.Validation(w, format, plotted(all)) })
}

func (c *validate) solve(ctx context.Context, j *job, s *table.States) (table.Fill, error) {
	var batch experiment.Series
	for i := range s.Len() {
		batch.Trials = append(batch.Trials, c.points.all[s.Index(i)].Trial)
	}
	runnable := experiment.Runnable([]experiment.Series{batch})
	if err := experiment.Simulate(ctx, j.solver, runnable, c.choices.Until); err != nil {
		return nil, err
	}
	j.progress.add(s.Len() - len(runnable))
	j.systems += s.Len()
	for i, t := range batch.Trials {
		c.results = append(c.results, pointResult{s.Index(i), t.Outcome, t.Simulated})
		j.countStatus(t.Outcome.Status)
		if why := describeTrial(t); why != "" && !t.Outcome.Status.NoDelay() {
			j.fail(s, i, func() string { return why })
		}
	}
	return func(row *table.Row, i int) { addPoint(row, c.points.all[s.Index(i)]) }, nil
}

func (c *validate) plan(files *files, m *mechanism.Mechanism, names []string) ([]experiment.Series, error) {
	read, err := readExperiments(files, names)
	if err != nil {
		return nil, err
	}
	all, warnings, err := experiment.Plan(m, read, c.choices)
	for _, warning := range warnings {
		say("warning: %s", warning)
	}
	return all, badInput(err)
}

// readExperiments names every bad file at once. It passes over flames and flow reactors,
// which share their folders with ignition delays.
func readExperiments(files *files, names []string) (read []*chemked.File, err error) {
	var faults, others []error
	for _, name := range names {
		switch file, err := readExperiment(files, name); {
		case err != nil:
			faults = append(faults, err)
		case file.OtherType != "":
			others = append(others, fmt.Errorf("%s: the experiment-type is %.60q; only ignition delay can be simulated", file.Name, file.OtherType))
		default:
			read = append(read, file)
		}
	}
	if len(read) == 0 {
		return nil, badInput(errors.Join(append(faults, others...)...))
	}
	for _, other := range others {
		say("warning: %v, so the file is left out", other)
	}
	return read, badInput(errors.Join(faults...))
}

func readExperiment(files *files, name string) (*chemked.File, error) {
	in, err := files.open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }() // a database has more files than a process may hold open
	file, err := chemked.Read(in, in.name)
	if err != nil {
		return nil, err
	}
	err = files.noteExperiment(name)
	for _, included := range file.Included {
		history, unreadable := files.open(included)
		if unreadable != nil {
			return nil, unreadable
		}
		err = errors.Join(err, files.noteExperiment(included), history.Close())
	}
	return file, err
}

// noteExperiment makes an open file part of the job, and keeps the outputs away from it.
func (f *files) noteExperiment(name string) error {
	f.claim(name, "an experiment")
	digest, err := f.digest(name)
	f.experiments = append(f.experiments, name, digest)
	return err
}
