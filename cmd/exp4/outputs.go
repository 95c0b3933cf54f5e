package main

import (
	"errors"
	"io"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/outfile"
	"github.com/exp4/exp4/internal/plot"
)

// outputs are the files that a command writes.
type outputs struct {
	name        string // of the table
	out         *outfile.File
	picture     picture
	logs        stepLog
	stepPicture picture
}

func (o *outputs) define(flags *pflag.FlagSet) {
	o.name = "-"
	flags.VarP(textValue(&o.name, "FILE"), "output", "o", "where the result goes; - is standard output")
}

// open refuses what cannot be written, and as yet destroys nothing.
func (o *outputs) open(files *files) (err error) {
	if err := o.logs.prepare(files); err != nil { // first, since the others may lie in its folder
		return err
	}
	if o.out, err = files.create(o.name, "-o"); err != nil {
		return err
	}
	if o.picture.wanted() && o.logs.folder != "" {
		o.stepPicture = picture{name: filepath.Join(o.logs.folder, "steps"+filepath.Ext(o.picture.name)), format: o.picture.format}
	}
	if err := o.picture.open(files); err != nil {
		return err
	}
	return o.stepPicture.open(files)
}

// saveExtras ends all but the table. One that fails does not stop the others.
func (o *outputs) saveExtras(draw drawing) error {
	drawSteps := func(w io.Writer, format plot.Format) error { return plot.Steps(w, format, o.logs.first) }
	return errors.Join(o.logs.close(), o.picture.save(draw), o.stepPicture.save(drawSteps))
}
