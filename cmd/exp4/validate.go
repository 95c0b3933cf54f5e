package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemked"
	"github.com/exp4/exp4/internal/experiment"
	"github.com/exp4/exp4/internal/plot"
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
		c.outputs.define(flags)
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

// addAliases takes a list of pairs, or one pair whose names may hold commas.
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
	return text, nil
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
	if err := c.outputs.open(files); err != nil {
		return err
	}
	started := time.Now()
	device, err := c.simulate(ctx, m, options, experiment.Runnable(all))
	if err != nil {
		return err
	}
	if err := writeTrials(c.outputs.out, all); err != nil {
		return err
	}
	if err := c.outputs.out.Commit(); err != nil {
		return err
	}
	elapsed := time.Since(started)
	err = c.outputs.picture.save(func(w io.Writer, format plot.Format) error { return plot.Validation(w, format, plotted(all)) })
	return cmp.Or(err, reportTrials(all, device, elapsed))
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
	for _, used := range append(file.Included, name) {
		files.claim(used, "an experiment")
	}
	return file, nil
}

func (c *validate) simulate(ctx context.Context, m *mechanism.Mechanism, o exp4.Options, trials []*experiment.Trial) (device string, err error) {
	var bar *progress
	o.Reactor, o.Progress = exp4.DrivenVolume, func(finished int) { bar.add(finished) }
	solver, err := newSolver(m, o)
	if err != nil {
		return "", err
	}
	defer func() { _ = solver.Close() }()
	bar = newProgress()
	defer bar.stop()
	bar.expect(len(trials))
	return solver.Device(), experiment.Simulate(ctx, solver, trials, c.choices.Until)
}
