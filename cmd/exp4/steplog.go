package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/outfile"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/log"
)

var logNames = []string{"steps.csv", "rejects.csv"}

// stepLog is --log-dir with its flags. Its zero value logs nothing.
type stepLog struct {
	folder  string
	systems units.Rows
	dir     *log.Dir
	// first holds the steps of the first system logged, for a picture.
	first []log.Step
	// batch, if set, has the systems under way, which need not be neighbours.
	batch *table.States
}

func (l *stepLog) define(flags *pflag.FlagSet) {
	flags.Var(textValue(&l.folder, "DIR"), "log-dir", "write every step to DIR/steps.csv or DIR/rejects.csv")
	flags.Var(list{value[units.Rows]{&l.systems, "ROWS", func(text string) (units.Rows, error) {
		rows, err := units.ParseRows(text)
		return append(l.systems, rows...), err
	}}}, "log-systems", "log only these systems, as in 1,5-8")
}

func (l *stepLog) attach(o *exp4.Options) {
	if l.folder == "" {
		return
	}
	o.Log = l.write
	if l.systems != nil {
		o.LogSystems = func(system int) bool { return l.systems.Contains(l.row(system)) }
	}
}

// row turns the solver's number for a system into that of its row in the whole job.
func (l *stepLog) row(system int) int {
	if l.batch == nil {
		return system
	}
	return l.batch.Index(system-1-l.batch.Offset) + 1
}

// prepare makes the folder, and claims the names in it.
func (l *stepLog) prepare(files *files) error {
	if l.folder == "" {
		if l.systems != nil {
			return badInputf("--log-systems needs --log-dir")
		}
		return nil
	}
	for _, name := range logNames {
		if err := files.reserve(filepath.Join(l.folder, name), "--log-dir"); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(l.folder, 0o777); err != nil {
		return badInputf("--log-dir: %v", err)
	}
	return nil
}

// moveOn gives the logs of a resumed run a folder of their own, which leaves the earlier ones as they are.
func (l *stepLog) moveOn(files *files, rowsDone int) error {
	if l.folder == "" || rowsDone == 0 {
		return nil
	}
	l.folder = filepath.Join(l.folder, fmt.Sprintf("from%d", rowsDone+1))
	say("the steps of this run go to %s", l.folder)
	return l.prepare(files)
}

// open starts the logs anew.
func (l *stepLog) open() (err error) {
	if l.folder == "" {
		return nil
	}
	if l.dir, err = log.Create(l.folder); err != nil {
		return badInputf("--log-dir: %v", err)
	}
	return nil
}

func (l *stepLog) write(steps []log.Step) error {
	for i := range steps {
		steps[i].System = l.row(steps[i].System)
	}
	for _, step := range steps {
		if l.first != nil && step.System != l.first[0].System {
			break
		}
		l.first = append(l.first, step)
	}
	return l.dir.Write(steps)
}

func (l *stepLog) close() error {
	if l.dir == nil {
		return nil
	}
	if l.first == nil && l.systems != nil {
		say("warning: no system that --log-systems names took a step")
	}
	err := l.dir.Close()
	for _, name := range logNames {
		err = errors.Join(err, outfile.Sync(filepath.Join(l.folder, name)))
	}
	return err
}
