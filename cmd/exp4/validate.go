package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/study"
	"github.com/exp4/exp4/study/chemked"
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
	define: func(job *cli.Job) action {
		c := &validate{model: study.Model{Until: study.DefaultUntil}, aliases: map[string]string{}}
		job.Flags.Var(cli.List(cli.Value(new(string), "NAME=SPECIES", c.addAliases)), "species", "the mechanism's name for a species of the files; may be repeated")
		job.Flags.Var(cli.TextValue(&c.model.Ignition, "DEF"), "ignition", "a definition as for sweep, in place of each point's own")
		job.Flags.Var(cli.TimeValue(&c.model.Until), "time", "time after which a point is no-ignition")
		job.DefineOutput(cli.Text)
		job.DefineResume()
		job.DefinePlot("measured and simulated delays over 1000/T")
		defineMechanism(job)
		defineMethod(job) // the files describe the reactor
		defineDevice(job, "auto")
		return c.run
	},
}

type validate struct {
	model   study.Model
	aliases map[string]string
	cases   study.Series
	// results are those of this part's points, and of the runs that this one goes on from.
	results []pointResult
}

type pointResult struct {
	Index     int
	Outcome   exp4.Outcome
	Simulated exp4.Delay
}

// addAliases takes a list of pairs, or one pair whose names may hold commas. It returns all pairs so far
// in one order, since a job's identity keeps that text.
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
		for earlier := range c.aliases {
			if strings.EqualFold(earlier, name) {
				return "", fmt.Errorf("%s is given twice", name)
			}
		}
		c.aliases[name] = species
	}
	return strings.TrimPrefix(fmt.Sprint(c.aliases), "map"), nil
}

func (c *validate) run(ctx context.Context, job *cli.Job) error {
	files, leftOut, err := study.ReadExperiments(job.Flags.Args()[1:], func(name string) (*chemked.File, error) { return readExperiment(job, name) })
	for _, warning := range leftOut {
		cli.Say("warning: %s", warning)
	}
	if err != nil {
		return err
	}
	c.model.Mechanism = job.Mechanism
	v, err := c.model.Plan(files, study.ValidationOptions{Aliases: c.aliases, AliasTerm: "--species"})
	if err != nil {
		return err
	}
	for _, warning := range v.Warnings {
		cli.Say("warning: %s", warning)
	}
	c.cases, job.Options.Reactor = v.Cases(), exp4.DrivenVolume
	if err := job.Start(c.points()); err != nil {
		return err
	}
	c.model.Solver = job.Solver
	cli.SaveList(job, "points", &c.results)
	if err := job.Stream(ctx, cli.Table{Columns: table.Numbers(pointColumns...), Solve: c.solve}); err != nil {
		return err
	}
	for _, r := range c.results {
		c.cases[r.Index].Outcome, c.cases[r.Index].Simulated = r.Outcome, r.Simulated
	}
	if job.Noun = "point"; !job.Sharded() { // the scores of parts are merge's to give
		job.Details = func() {
			reportStatuses(v)
			reportScores(v)
		}
	}
	return job.Finish(plot.Validation(v).Write)
}

// points has a row for each point of all files. The rows have no composition, which is the cases' to give.
func (c *validate) points() *cli.Generator {
	return &cli.Generator{
		Rows: len(c.cases),
		Append: func(s *table.States, index int) {
			start := c.cases[index].Start
			s.T, s.P = append(s.T, start.T), append(s.P, start.P)
		},
		Describe: func(index int) string { return c.cases[index].String() },
	}
}

func (c *validate) solve(ctx context.Context, job *cli.Job, s *table.States) (table.Fill, error) {
	var batch study.Series
	for i := range s.Len() {
		batch = append(batch, c.cases[s.Index(i)])
	}
	if err := c.model.Simulate(ctx, batch); err != nil {
		return nil, err
	}
	job.Systems += s.Len()
	for i, p := range batch {
		if p.Unsupported != nil {
			job.AddProgress(1)
		}
		c.results = append(c.results, pointResult{s.Index(i), p.Outcome, p.Simulated})
		job.CountStatus(p.Outcome.Status)
		if why := describeCase(p); why != "" && !p.Outcome.Status.NoDelay() {
			job.Fail(s, i, func() string { return why })
		}
	}
	return func(row *table.Row, i int) { addCase(row, batch[i]) }, nil
}

func readExperiment(job *cli.Job, name string) (*chemked.File, error) {
	in, err := job.Open(name, "an experiment")
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }() // a database has more files than a process may hold open
	file, err := chemked.Read(in, in.Name)
	if err != nil {
		return nil, err
	}
	err = job.AddExperiment(name)
	for _, included := range file.Included {
		history, unreadable := job.Open(included, "an experiment")
		if unreadable != nil {
			return nil, unreadable
		}
		err = errors.Join(err, job.AddExperiment(included), history.Close())
	}
	return file, err
}
