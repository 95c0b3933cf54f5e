package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/cli/jobfile"
)

// A job's identity says which runs may resume it and which parts may be merged. It has the text
// of every flag that is not at its default, unless the flag has one of these annotations.
const (
	notInIdentity      = "not in the identity"
	contentsInIdentity = "the file's contents are in the identity"
	defaultInIdentity  = "in the identity even at its default"
)

func (j *Job) annotate(annotation string, names ...string) {
	for _, name := range names {
		cobra.CheckErr(j.Flags.SetAnnotation(name, annotation, []string{}))
	}
}

// LeaveOutOfIdentity is for flags that leave a table's bytes alone, or that act through
// the mechanism or the kind of device.
func (j *Job) LeaveOutOfIdentity(names ...string) { j.annotate(notInIdentity, names...) }

// KeepDefaultInIdentity is for flags where giving the default differs from giving nothing.
func (j *Job) KeepDefaultInIdentity(names ...string) { j.annotate(defaultInIdentity, names...) }

// DefineInput declares a flag that names a file for Files.Open. The file's contents, and not its
// name, are part of the job's identity.
func (j *Job) DefineInput(path *string, name, usage string) {
	j.Flags.Var(TextValue(path, "FILE"), name, usage)
	j.annotate(contentsInIdentity, name)
}

// identity reads the input files whole, the first time. Pipes must have been read to their end.
func (j *Job) identity() (id jobfile.Identity, err error) {
	id = jobfile.Identity{
		Command:   j.Flags.Name(),
		Mechanism: jobfile.Digest([]any{j.Mechanism.Elements, j.Mechanism.Species, j.Mechanism.Reactions}),
		Inputs:    map[string]string{},
		Options:   map[string]string{},
		Device:    j.Solver.Arithmetic(),
		Program:   Release(),
	}
	if j.ByAdjoint {
		id.Options[jobfile.AdjointOption] = "true"
	}
	if j.experiments != nil {
		id.Experiments = jobfile.Digest(j.experiments)
	}
	j.Flags.Visit(func(flag *pflag.Flag) {
		const longestShown = 60
		has := func(annotation string) bool { return flag.Annotations[annotation] != nil }
		switch text := flag.Value.String(); {
		case err != nil || has(notInIdentity) || text == flag.DefValue && !has(defaultInIdentity):
		case has(contentsInIdentity):
			id.Inputs[flag.Name], err = j.digest(text)
		case len(text) > longestShown:
			id.Options[flag.Name] = fmt.Sprintf("%.30s... (%s)", text, jobfile.Digest(text))
		default:
			id.Options[flag.Name] = text
		}
	})
	return id, err
}

// Release is the version of this program.
func Release() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}

// warnOfRelease is for work that two releases share.
func warnOfRelease(what string, id, other jobfile.Identity) {
	if id.Program != other.Program {
		Say("warning: %s is from exp4 %s, whose results may differ from those of %s", what, id.Program, other.Program)
	}
}
