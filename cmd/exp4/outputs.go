package main

import (
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/journal"
	"github.com/exp4/exp4/internal/npy"
	"github.com/exp4/exp4/internal/outfile"
	"github.com/exp4/exp4/internal/plot"
)

// arrayCommands give their columns types, and so can write .npy.
var arrayCommands = []string{"run", "advance", "rates", "sweep", "sensitivity", "uncertainty"}

// outputs are the files that a command writes.
type outputs struct {
	flags       *pflag.FlagSet
	name        string // of the table
	out         *outfile.File
	picture     picture
	logs        stepLog
	stepPicture picture

	part              part
	resumable, resume bool
	journal           *journal.Journal // nil if this run cannot be resumed
	kept              kept
}

func defineOutput(flags *pflag.FlagSet, name *string) {
	*name = "-"
	usage := "where the result goes; - is standard output"
	if slices.Contains(arrayCommands, flags.Name()) {
		usage = "where the table goes, as CSV or, by its name, .npy; - is standard output"
	}
	flags.VarP(textValue(name, "FILE"), "output", "o", usage)
}

func (o *outputs) define(flags *pflag.FlagSet) {
	o.flags, o.kept = flags, kept{}
	defineOutput(flags, &o.name)
}

// defineLong is define for a command that calls job.carryOut and may take long.
func (o *outputs) defineLong(flags *pflag.FlagSet) {
	o.define(flags)
	o.part.define(flags)
	o.resumable = true
	flags.BoolVar(&o.resume, "resume", false, "finish the interrupted job that was writing -o, if there is one")
}

// open refuses what cannot be written, and as yet destroys nothing.
func (o *outputs) open(files *files) error {
	if err := o.placePart(files); err != nil {
		return err
	}
	if err := o.logs.prepare(files); err != nil { // first, since the others may lie in its folder
		return err
	}
	if err := o.openTable(files); err != nil {
		return err
	}
	return o.picture.open(files)
}

// openLogs replaces the old ones, so it comes after all else that can refuse a job.
func (o *outputs) openLogs(files *files, rowsDone int) error {
	if err := o.logs.moveOn(files, rowsDone); err != nil {
		return err
	}
	if o.picture.wanted() && o.logs.folder != "" {
		o.stepPicture = picture{name: filepath.Join(o.logs.folder, "steps"+filepath.Ext(o.picture.name)), format: o.picture.format}
	}
	if err := o.stepPicture.open(files); err != nil {
		return err
	}
	return o.logs.open()
}

// placePart keeps the parts of a job from writing over one another, or over their input.
func (o *outputs) placePart(files *files) error {
	switch {
	case !o.part.given():
		return nil
	case o.picture.wanted():
		return badInputf("--plot needs all the rows, so it does not go with --shard")
	case files.inPlace:
		return badInputf("with --shard, -o cannot be %s, which the other parts read", statesRole)
	}
	if o.part.auto && !outfile.IsDirect(o.name) {
		o.name = o.part.FileName(o.name)
		say("part %s goes to %s", o.part.Shard, o.name)
	}
	if o.logs.folder != "" {
		o.logs.folder = filepath.Join(o.logs.folder, o.part.Label())
	}
	return nil
}

func (o *outputs) openTable(files *files) (err error) {
	if npy.IsName(o.name) && !slices.Contains(arrayCommands, o.flags.Name()) {
		return badInputf("%s writes text, so -o cannot be .npy", o.flags.Name())
	}
	if o.out, err = files.prepare(o.name, "-o"); err != nil {
		return err
	}
	direct, piped := o.out.Target() == "", files.readsPipe()
	switch {
	case direct && npy.IsName(o.name):
		return badInputf("%s must be a regular file, since a .npy header is completed last", o.name)
	case o.part.Ranks > 1 && direct && !o.out.IsRegular():
		return badInputf("--shard auto needs -o FILE, since the ranks share their standard output")
	case o.resume && direct:
		return badInputf("--resume needs -o with a regular file")
	case o.resume && piped:
		return badInputf("--resume needs its input in files, since a pipe cannot be compared with what was read before")
	case direct || piped || !o.resumable:
		return badInput(o.out.Stage())
	}
	return o.openJournal(files)
}

func (o *outputs) openJournal(files *files) (err error) {
	name, partialTable := journal.Names(o.out.Target())
	if err := errors.Join(files.reserve(name, "-o"), files.reserve(partialTable, "-o")); err != nil {
		return err
	}
	if o.journal, err = journal.Open(o.out); err != nil {
		return badInput(err)
	}
	files.onRelease(func() {
		if o.journal.Close() {
			say("the work so far is in %s; to finish it, run the same command with --resume", partialTable)
		}
	})
	if o.journal.Unlocked != nil {
		say("warning: cannot lock %s (%v), so nothing stops a second run with the same -o", name, o.journal.Unlocked)
	}
	return nil
}

// saveExtras ends all but the table. One that fails does not stop the others.
func (o *outputs) saveExtras(draw drawing) error {
	drawSteps := func(w io.Writer, format plot.Format) error { return plot.Steps(w, format, o.logs.first) }
	return errors.Join(o.logs.close(), o.picture.save(draw), o.stepPicture.save(drawSteps))
}
