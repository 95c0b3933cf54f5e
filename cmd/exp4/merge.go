package main

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/npy"
	"github.com/exp4/exp4/internal/shard"
)

var mergeCommand = command{
	name:     "merge",
	operands: []string{"PART..."},
	usage:    "[-o FILE]",
	summary:  "Join the parts that --shard wrote into the table of the whole job",
	details: `The parts may come in any order. The result has the very bytes of a run without --shard, in the parts' format.
A part that is missing, unfinished, repeated, damaged or from another job is refused.`,
	examples: []string{"exp4 merge next.part*of4.npy -o next.npy"},
	define: func(flags *pflag.FlagSet) action {
		c := new(merge)
		defineOutput(flags, &c.output)
		return c.run
	},
}

type merge struct{ output string }

func (c *merge) run(_ context.Context, files *files, names []string) error {
	set, err := openParts(files, names)
	if err != nil {
		return badInput(err)
	}
	switch {
	case set.IsArray() && !npy.IsName(c.output):
		return badInputf("the parts are .npy, so give -o a name that ends in .npy")
	case !set.IsArray() && npy.IsName(c.output):
		return badInputf("the parts are CSV, so %s cannot be .npy", c.output)
	}
	out, err := files.create(c.output, "-o")
	if err != nil {
		return err
	}
	// What is written directly cannot be taken back.
	for i := 0; out.Target() == "" && i < len(set.Parts) && err == nil; i++ {
		err = set.Parts[i].Verify()
	}
	var merged bytes.Buffer
	to, scored := io.Writer(out), set.Parts[0].Job.Command == validateCommand.name
	if scored {
		to = io.MultiWriter(out, &merged)
	}
	if err == nil {
		err = set.Merge(to)
	}
	if shard.IsDamage(err) {
		return badInput(err)
	}
	if err == nil {
		err = out.Commit()
	}
	if err != nil {
		return err
	}
	var all tally
	if scored {
		series, err := readSeries(&merged)
		if err != nil {
			return err
		}
		reportScores(series)
		all.noun = "point"
	}
	return all.reportParts(set.Parts)
}

func openParts(files *files, names []string) (*shard.Set, error) {
	var parts []*shard.Part
	for _, name := range names {
		p, err := shard.Open(name)
		if err != nil {
			return nil, err
		}
		files.onRelease(p.Close)
		files.claim(name, "a part")
		parts = append(parts, p)
	}
	return shard.NewSet(parts)
}

func (t *tally) reportParts(parts []*shard.Part) error {
	for _, p := range parts {
		warnOfRelease("part "+p.String(), p.Job, parts[0].Job)
		t.add(p.Account)
	}
	return t.conclude(fmt.Sprintf("in %s from %s", plural(len(parts), "part"), parts[0].Job.Device))
}
