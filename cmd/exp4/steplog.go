package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/log"
)

// stepLog is --log-dir with its flags. Its zero value logs nothing.
type stepLog struct {
	folder  string
	systems units.Rows
	dir     *log.Dir
	// first holds the steps of the first system logged, for a picture.
	first []log.Step
}

func (l *stepLog) define(flags *pflag.FlagSet) {
	flags.Var(textValue(&l.folder, "DIR"), "log-dir", "write every step to DIR/steps.csv or DIR/rejects.csv")
	flags.Var(value[units.Rows]{&l.systems, "ROWS", units.ParseRows}, "log-systems", "log only these systems, as in 1,5-8")
}

func (l *stepLog) attach(o *exp4.Options) {
	if l.folder == "" {
		return
	}
	o.Log = l.write
	if l.systems != nil {
		o.LogSystems = l.systems.Contains
	}
}

// prepare makes the folder, and claims the names in it.
func (l *stepLog) prepare(files *files) error {
	if l.folder == "" {
		if l.systems != nil {
			return badInputf("--log-systems needs --log-dir")
		}
		return nil
	}
	for _, name := range []string{"steps.csv", "rejects.csv"} {
		if err := files.reserve(filepath.Join(l.folder, name), "--log-dir"); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(l.folder, 0o777); err != nil {
		return badInputf("--log-dir: %v", err)
	}
	return nil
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
	return l.dir.Close()
}
