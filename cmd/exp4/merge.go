package main

import (
	"bytes"
	"context"
	"io"

	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/jobfile"
)

var mergeCommand = command{
	name:     "merge",
	operands: []string{"PART..."},
	usage:    "[-o FILE]",
	summary:  "Join the parts that --shard wrote into the table of the whole job",
	details: `The parts may come in any order. The result has the very bytes of a run without --shard, in the parts' format.
A part that is missing, unfinished, repeated, damaged or from another job is refused.`,
	examples: []string{"exp4 merge next.part*of4.npy -o next.npy"},
	define: func(job *cli.Job) action {
		job.DefineOutput(cli.Text)
		return merge
	},
}

func merge(_ context.Context, job *cli.Job) error {
	set, err := job.OpenParts(job.Flags.Args())
	if err != nil {
		return err
	}
	if set.Parts[0].Job.Command == validateCommand.name {
		err = mergeAndScore(job, set)
	} else {
		err = job.Merge(set, io.Discard)
	}
	if err != nil {
		return err
	}
	return job.ReportParts(set.Parts)
}

// mergeAndScore is for the parts of validate, none of which has all the points of a file.
func mergeAndScore(job *cli.Job, set *jobfile.PartSet) error {
	var merged bytes.Buffer
	if err := job.Merge(set, &merged); err != nil {
		return err
	}
	series, err := readSeries(&merged)
	if err != nil {
		return err
	}
	reportScores(series)
	job.Noun = "point"
	return nil
}
