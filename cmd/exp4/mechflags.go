package main

import (
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/mechanism"
)

// defineReading declares the flags that say how to read MECH.
func defineReading(job *cli.Job) *mechanism.Options {
	o := new(mechanism.Options)
	job.Flags.Var(cli.TextValue(&o.Thermo, "FILE"), "thermo", "thermo data for a CHEMKIN or OpenFOAM mechanism")
	job.Flags.Var(cli.TextValue(&o.Phase, "NAME"), "phase", "phase of a YAML mechanism (default: the first)")
	job.LeaveOutOfIdentity("thermo", "phase")
	return o
}

// defineMechanism makes MECH the job's Mechanism, and counts its warnings.
func defineMechanism(job *cli.Job) {
	o := defineReading(job)
	job.OnParsed(func() (err error) {
		path := job.Flags.Arg(0)
		if job.Mechanism, err = loadMechanism(path, *o); err != nil {
			return cli.BadInput(err)
		}
		job.Claim(path, "the mechanism")
		job.Claim(o.Thermo, "the thermo data")
		for _, other := range job.Mechanism.OtherFiles {
			job.Claim(other, "a part of the mechanism")
		}
		if warnings := len(job.Mechanism.Warnings); warnings > 0 {
			check := "exp4 check " + shellWord(path)
			if o.Thermo != "" {
				check += " --thermo " + shellWord(o.Thermo)
			}
			if o.Phase != "" {
				check += " --phase " + shellWord(o.Phase)
			}
			cli.Say("the mechanism has %s; for the list, run: %s", cli.Plural(warnings, "warning"), check)
		}
		return nil
	})
	defineScale(job)
}

// loadMechanism reads a file or, if there is no such file, the built-in mechanism of that name.
func loadMechanism(path string, o mechanism.Options) (*mechanism.Mechanism, error) {
	m, builtin, err := exp4.LoadMechanism(path, o)
	if builtin != "" {
		cli.Say("using the built-in %s, since there is no file %s", builtin, path)
	}
	return m, err
}

// shellWord quotes text if a shell would split or expand it.
func shellWord(text string) string {
	if !strings.ContainsAny(text, " \t\n!\"#$&'()*;<>?[\\]`{|}~") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// speciesColumns names a column for each species.
func speciesColumns(m *mechanism.Mechanism, prefix string) []string {
	names := make([]string, len(m.Species))
	for k, s := range m.Species {
		names[k] = prefix + s.Name
	}
	return names
}
