package main

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/mechanism"
)

// mechanismFlags say how to read MECH.
type mechanismFlags struct{ mechanism.Options }

func (f *mechanismFlags) define(flags *pflag.FlagSet) {
	flags.Var(textValue(&f.Thermo, "FILE"), "thermo", "thermo data for a CHEMKIN mechanism")
	flags.Var(textValue(&f.Phase, "NAME"), "phase", "phase of a YAML mechanism (default: the first)")
}

// load reads a mechanism that is to be used, and counts its warnings.
func (f *mechanismFlags) load(files *files, path string) (*mechanism.Mechanism, error) {
	m, err := mechanism.Load(path, f.Options)
	if err != nil {
		return nil, badInput(err)
	}
	files.claim(path, "the mechanism")
	files.claim(f.Thermo, "the thermo data")
	if len(m.Warnings) > 0 {
		check := "exp4 check " + shellWord(path)
		if f.Thermo != "" {
			check += " --thermo " + shellWord(f.Thermo)
		}
		if f.Phase != "" {
			check += " --phase " + shellWord(f.Phase)
		}
		say("the mechanism has %s; for the list, run: %s", plural(len(m.Warnings), "warning"), check)
	}
	return m, nil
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
