package main

import (
	"slices"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/parse"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/study"
)

// resultFlags say what the sensitivities are of, and in which reactor.
type resultFlags struct {
	of   []string
	at   []string // as typed, since the unit depends on --velocity
	taus []float64
	tube tube

	along  plot.Coordinate
	places []float64
}

func (f *resultFlags) define(job *cli.Job) {
	words := func(text string) ([]string, error) { return []string{text}, nil }
	job.Flags.Var(cli.ListValue(&f.of, "LIST", words), "of", "ignition_delay (the default) or first_stage_delay; or T, P, X_* or Y_*, as in T,X_NO")
	job.Suggest("of", study.IgnitionDelay, study.FirstStageDelay, "T", "P")
	job.Flags.Var(cli.ListValue(&f.at, "GRID", words), "at", "the times of those quantities or, with --velocity, their distances")
	job.Flags.Var(cli.GridValue(&f.taus, "GRID", units.Time, false), "tau", "take them in the steady state of a stirred reactor with this residence time")
	f.tube.defineFlags(job)
}

// check comes after the solver's flags have been read, and chooses an open reactor.
func (f *resultFlags) check(job *cli.Job, conditions *conditionFlags) (err error) {
	f.along = plot.Time
	unit, open := units.Time, ""
	switch {
	case f.taus != nil:
		open, job.Options.Reactor = "tau", exp4.Stirred
		err = refuseBeside(job, "--tau", "at", "velocity")
	case f.tube.velocity > 0:
		open, job.Options.Reactor = "velocity", exp4.PlugFlow
		unit, f.along = units.Length, plot.Distance
	}
	if err == nil && open != "" {
		err = refuseBeside(job, "--"+open+", whose reactor is open and at constant pressure", "volume-history", "pressure-rise")
	}
	switch {
	case err != nil:
		return err
	case open != "" && job.Flags.Lookup("reactor").Value.String() == "volume":
		return cli.BadInputf("--reactor volume does not go with --%s, whose reactor is open and at constant pressure", open)
	case f.tube.profile != "" && open != "velocity":
		return cli.BadInputf("--temperature-profile needs --velocity")
	case f.of == nil && (open != "" || f.at != nil):
		return cli.BadInputf("--at, --tau and --velocity need a quantity, as in --of T or --of X_NO")
	case f.at == nil:
		return checkResidenceTimes(f.taus, conditions)
	}
	if f.places, err = parse.Grid(unit, strings.Join(f.at, ",")); err != nil {
		return cli.BadInputf("--at has %ss here: %v", f.along.Name, err)
	}
	slices.Sort(f.places)
	f.places = slices.Compact(f.places)
	return f.tube.readProfile(job, slices.Max(f.places))
}

func refuseBeside(job *cli.Job, what string, flags ...string) error {
	if i := slices.IndexFunc(flags, job.Flags.Changed); i >= 0 {
		return cli.BadInputf("--%s does not go with %s", flags[i], what)
	}
	return nil
}
