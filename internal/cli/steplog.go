package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/exp4/exp4/internal/cli/outfile"
	"github.com/exp4/exp4/internal/cli/parse"
	"github.com/exp4/exp4/log"
)

var logNames = []string{"steps.csv", "rejects.csv"}

// stepLog is --log-dir with its flags. Its zero value logs nothing.
type stepLog struct {
	folder  string
	systems parse.RowSet
	dir     *log.Dir
	// first holds the steps of the first system logged, for a plot.
	first []log.Step
}

// DefineStepLog declares --log-dir and --log-systems.
func (j *Job) DefineStepLog() {
	j.Flags.Var(TextValue(&j.logs.folder, "DIR"), "log-dir", "write every step to DIR/steps.csv or DIR/rejects.csv")
	j.Flags.Var(ListValue(&j.logs.systems, "ROWS", parse.Rows), "log-systems", "log only these systems, as in 1,5-8")
	j.LeaveOutOfIdentity("log-dir", "log-systems")
}

func (j *Job) attachLogs() {
	if j.logs.folder != "" {
		j.Options.Log = j.writeLogs
	}
	if j.logs.systems != nil {
		j.Options.LogSystems = func(system int) bool { return j.logs.systems.Contains(j.rowOf(system)) }
	}
}

// rowOf turns the solver's number for a system into that of its row in the whole job.
func (j *Job) rowOf(system int) int {
	if j.batch == nil {
		return system
	}
	return j.batch.Index(system-1-j.batch.Offset) + 1
}

// prepareLogs makes the folder, and claims the names in it.
func (j *Job) prepareLogs() error {
	if j.logs.folder == "" {
		if j.logs.systems != nil {
			return BadInputf("--log-systems needs --log-dir")
		}
		return nil
	}
	for _, name := range logNames {
		if err := j.reserve(filepath.Join(j.logs.folder, name), "--log-dir"); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(j.logs.folder, 0o777); err != nil {
		return BadInputf("--log-dir: %v", err)
	}
	return nil
}

// openLogs replaces the old ones, so it comes after all else that can refuse a job.
// A resumed run has a folder of its own, which leaves the earlier logs as they are.
func (j *Job) openLogs() (err error) {
	l := &j.logs
	if j.earlier.Next > 0 {
		l.folder = filepath.Join(l.folder, fmt.Sprintf("from%d", j.earlier.Next+1))
		Say("the steps of this run go to %s", l.folder)
		if err := j.prepareLogs(); err != nil {
			return err
		}
	}
	if j.Plotting() {
		j.stepPlot = plotFile{name: filepath.Join(l.folder, "steps"+filepath.Ext(j.plot.name)), format: j.plot.format}
	}
	if err := j.openPlot(&j.stepPlot); err != nil {
		return err
	}
	if l.dir, err = log.Create(l.folder); err != nil {
		return BadInputf("--log-dir: %v", err)
	}
	return nil
}

func (j *Job) writeLogs(steps []log.Step) error {
	l := &j.logs
	for i := range steps {
		steps[i].System = j.rowOf(steps[i].System)
		if l.first == nil || steps[i].System == l.first[0].System {
			l.first = append(l.first, steps[i])
		}
	}
	return l.dir.Write(steps)
}

func (l *stepLog) close() error {
	if l.dir == nil {
		return nil
	}
	if l.first == nil && l.systems != nil {
		Say("warning: no system that --log-systems names took a step")
	}
	err := l.dir.Close()
	for _, name := range logNames {
		err = errors.Join(err, outfile.Sync(filepath.Join(l.folder, name)))
	}
	return err
}
