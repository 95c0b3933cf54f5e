package main

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/mixture"
	"github.com/exp4/exp4/internal/stamp"
	"github.com/exp4/exp4/mechanism"
)

// neutralFlags leave a table's bytes alone, or act through the mechanism or the kind of
// device. Every other flag is taken to matter.
var neutralFlags = []string{"output", "shard", "resume", "plot", "log-dir", "log-systems", "thermo", "phase", "device", "threads"}

// unsaidDefaults are those of flags whose variable starts empty.
var unsaidDefaults = map[string]string{"reactor": "pressure", "oxidizer": mixture.Air}

// identity is where a job's stamp comes from.
type identity struct {
	flags     *pflag.FlagSet
	files     *files
	mechanism *mechanism.Mechanism
	device    string
}

// stamp reads the input files whole, the first time. Pipes must have been read to their end.
func (id identity) stamp() (job stamp.Job, err error) {
	job = stamp.Job{
		Command:   id.flags.Name(),
		Mechanism: stamp.Digest([]any{id.mechanism.Elements, id.mechanism.Species, id.mechanism.Reactions}),
		Inputs:    map[string]string{},
		Options:   map[string]string{},
		Device:    deviceKind(id.device),
		Program:   strings.Fields(version())[1],
	}
	if id.files.experiments != nil {
		job.Experiments = stamp.Digest(id.files.experiments)
	}
	id.flags.Visit(func(flag *pflag.Flag) {
		const longestShown = 60
		pinned := job.Command == "sensitivity" && strings.HasSuffix(flag.Name, "tol") // it tightens only those that are not given
		switch text := flag.Value.String(); {
		case err != nil || text == cmp.Or(unsaidDefaults[flag.Name], flag.DefValue) && !pinned || slices.Contains(neutralFlags, flag.Name):
		case flag.Value.Type() == "FILE":
			job.Inputs[flag.Name], err = id.files.digest(text)
		case len(text) > longestShown:
			job.Options[flag.Name] = fmt.Sprintf("%.30s... (%s)", text, stamp.Digest(text))
		default:
			job.Options[flag.Name] = text
		}
	})
	return job, err
}

// deviceKind keeps what the rounding of results depends on: not the number of cards or threads.
func deviceKind(description string) string {
	switch name, models, _ := strings.Cut(description, " "); {
	case strings.HasPrefix(name, "gpu"):
		return "gpu " + models
	case lanes.Active == lanes.Go:
		return "cpu (" + runtime.GOARCH + ")"
	}
	return "cpu (" + runtime.GOARCH + " with AVX)"
}

// warnOfRelease is for work that two releases share.
func warnOfRelease(what string, job, other stamp.Job) {
	if job.Program != other.Program {
		say("warning: %s is from exp4 %s, whose results may differ from those of %s", what, job.Program, other.Program)
	}
}
