package cli

import (
	"errors"
	"path/filepath"

	"github.com/exp4/exp4/internal/cli/jobfile"
	"github.com/exp4/exp4/internal/cli/npy"
	"github.com/exp4/exp4/internal/cli/outfile"
)

// Format is what a command can write.
type Format int

const (
	// Text is a result whose format does not depend on its name.
	Text Format = iota
	// CSVOrNpy is a table whose columns have types.
	CSVOrNpy
)

// DefineOutput declares -o.
func (j *Job) DefineOutput(format Format) {
	j.outName, j.format = "-", format
	usage := "where the result goes; - is standard output"
	if format == CSVOrNpy {
		usage = "where the table goes, as CSV or, by its name, .npy; - is standard output"
	}
	j.Flags.VarP(TextValue(&j.outName, "FILE"), "output", "o", usage)
	j.LeaveOutOfIdentity("output")
}

// openOutputs refuses what cannot be written, and as yet destroys nothing.
func (j *Job) openOutputs() error {
	if err := j.nameOutputsOfPart(); err != nil {
		return err
	}
	if err := j.prepareLogs(); err != nil { // first, since the others may lie in its folder
		return err
	}
	if err := j.openTable(); err != nil {
		return err
	}
	return j.openPlot(&j.plot)
}

// nameOutputsOfPart keeps the parts of a job from writing over one another, or over their input.
func (j *Job) nameOutputsOfPart() error {
	switch {
	case !j.Sharded():
		return nil
	case j.Plotting():
		return BadInputf("--plot needs all the rows, so it does not go with --shard")
	case j.InPlace:
		return BadInputf("with --shard, -o cannot be %s, which the other parts read", StatesRole)
	}
	if j.shard.auto && !outfile.IsDirect(j.outName) {
		j.outName = j.shard.FileName(j.outName)
		Say("part %s goes to %s", j.shard.Shard, j.outName)
	}
	if j.logs.folder != "" {
		j.logs.folder = filepath.Join(j.logs.folder, j.shard.Label())
	}
	return nil
}

func (j *Job) openTable() (err error) {
	if npy.IsName(j.outName) && j.format == Text {
		return BadInputf("%s writes text, so -o cannot be .npy", j.Flags.Name())
	}
	if j.Out, err = j.prepare(j.outName, "-o"); err != nil {
		return err
	}
	direct := j.Out.Target() == ""
	switch {
	case direct && npy.IsName(j.outName):
		return BadInputf("%s must be a regular file, since a .npy header is completed last", j.outName)
	case j.shard.Ranks > 1 && direct && !j.Out.IsRegular():
		return BadInputf("--shard auto needs -o FILE, since the ranks share their standard output")
	case j.resume && direct:
		return BadInputf("--resume needs -o with a regular file")
	case j.resume && j.readsPipe:
		return BadInputf("--resume needs its input in files, since a pipe cannot be compared with what was read before")
	case direct || j.readsPipe || !j.resumable:
		return BadInput(j.Out.Stage())
	}
	return j.openJournal()
}

func (j *Job) openJournal() (err error) {
	name, partialTable := jobfile.JournalNames(j.Out.Target())
	if err := errors.Join(j.reserve(name, "-o"), j.reserve(partialTable, "-o")); err != nil {
		return err
	}
	if j.journal, err = jobfile.OpenJournal(j.Out); err != nil {
		return BadInput(err)
	}
	j.onRelease(func() {
		if j.journal.Close() {
			Say("the work so far is in %s; to finish it, run the same command with --resume", partialTable)
		}
	})
	if j.journal.Unlocked != nil {
		Say("warning: cannot lock %s (%v), so nothing stops a second run with the same -o", name, j.journal.Unlocked)
	}
	return nil
}
