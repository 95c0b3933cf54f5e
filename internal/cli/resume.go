package cli

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/exp4/exp4/internal/cli/jobfile"
	"github.com/exp4/exp4/internal/cli/table"
)

// DefineResume declares --shard and --resume, for a command that calls Stream and may take long.
func (j *Job) DefineResume() {
	j.resumable = true
	j.shard.define(j.Flags)
	j.Flags.BoolVar(&j.resume, "resume", false, "finish the interrupted job that was writing -o, if there is one")
	j.LeaveOutOfIdentity("shard", "resume")
}

// announceEarlierJob calls OnResume. It leaves any fault of the files for startOrResume to report.
func (j *Job) announceEarlierJob() {
	if j.OnResume == nil || !j.resume || j.journal == nil {
		return
	}
	if found, _ := j.journal.Recover(); found != nil {
		j.OnResume(found.Job)
	} else if part, err := jobfile.OpenPart(j.outName); err == nil {
		defer part.Close()
		j.OnResume(part.Job)
	}
}

// startOrResume starts the job's journal, if it has one, or with --resume goes on from it.
func (j *Job) startOrResume() error {
	if j.journal == nil {
		return nil
	}
	current, err := j.identity()
	if err != nil {
		return err
	}
	var found *jobfile.Recovery
	if j.resume {
		if found, err = j.journal.Recover(); err != nil {
			return cannotResume(err)
		}
	}
	if found != nil {
		return j.resumeFrom(found, j.withResumeOptions(current))
	}
	switch {
	case j.resume && j.InPlace:
		return BadInputf("there is nothing to resume, and %s may hold the results already; if it does not, run without --resume", j.outName)
	case j.resume && j.Sharded():
		if adopted, err := j.adoptFinishedPart(current); adopted || err != nil {
			return err
		}
	}
	if _, missing := os.Stat(j.outName); j.resume && missing == nil {
		Say("there is nothing to resume, so %s is made afresh", j.outName)
	}
	replacing, err := j.journal.Start(j.withResumeOptions(current))
	if replacing && !j.resume {
		Say("warning: starting afresh in the place of an interrupted job, which --resume would finish")
	}
	return err
}

func cannotResume(why error) error {
	return BadInputf("cannot resume: %v; run without --resume to start afresh", why)
}

func (j *Job) changedError(how string) error {
	return BadInputf("cannot resume %s, since the job has changed: %s; undo that, or run without --resume to start afresh", j.outName, how)
}

// withResumeOptions adds what a resumed run must share with the first, but the parts of a job need not.
func (j *Job) withResumeOptions(id jobfile.Identity) jobfile.Identity {
	if j.Sharded() {
		id.Options["shard"] = j.shard.String()
	}
	if j.Plotting() {
		id.Options["plot"] = "given"
	}
	return id
}

func (j *Job) resumeFrom(found *jobfile.Recovery, current jobfile.Identity) error {
	if found.Committed && j.InPlace {
		current.Inputs["states"] = found.Job.Inputs["states"]
	}
	if why := current.Differences(found.Job); why != "" {
		return j.changedError(why)
	}
	warnOfRelease("the interrupted job", found.Job, current)
	Say("resuming %s after %s", j.outName, Plural(found.Rows, "row"))
	if j.earlier = *found; found.Job.Program != current.Program {
		j.earlier.Notes = nil // they go by the order of a row's systems, which is each release's own
	}
	return j.journal.Resume(found)
}

// ResumesWithout reports whether the job goes on from rows of a release that did not yet save this variable.
func (j *Job) ResumesWithout(name string) bool {
	hasIt := func(changes map[string][]byte) bool { return changes[name] != nil }
	return j.earlier.Body.Bytes > 0 && !slices.ContainsFunc(j.earlier.History, hasIt)
}

// restore gives the summary, and every saved variable, the earlier rows' share.
func (j *Job) restore() error {
	SaveValue(j, "extrapolation", &j.extrapolation)
	SaveValue(j, "rescaled", &j.rescaled)
	SaveValue(j, "negative", &j.negative)
	SaveValue(j, "worst", &j.worst)
	if j.add(j.earlier.Counts); j.numbered {
		j.nameFailures()
	}
	for _, changes := range j.earlier.History {
		if err := j.saved.restore(changes); err != nil {
			return BadInputf("cannot resume: %s: %v", j.journal.Name, err)
		}
	}
	if t, ok := j.source.(interface{ restoreRepairs(table.Repairs) }); ok {
		t.restoreRepairs(table.Repairs{Rescaled: j.rescaled, Negative: j.negative})
	}
	return nil
}

// rewriteHeader writes a resumed table's header again, since the checkpoints vouch only for its rows.
func (p *pipeline) rewriteHeader() error {
	if p.earlier.Body.Bytes == 0 {
		return nil
	}
	if !p.writer.FitHead(p.earlier.HeadBytes) {
		return fmt.Errorf("cannot resume %s, since the release that began it wrote other columns", p.outName)
	}
	_, err := p.Out.WriteAt(p.writer.Head(), 0)
	return err
}

// newCheckpoint describes the job up to a row, as far as the solver knows it. It gives nil if none
// is due: checkpoints are spaced out as a run goes on, which keeps the journal of a long one small.
func (p *pipeline) newCheckpoint(next int, last bool) (*jobfile.Checkpoint, error) {
	const share, longestGap = 20, 5 * time.Second
	due := last || time.Since(p.checkpointed) >= min(time.Since(p.started)/share, longestGap)
	if p.journal == nil || !due {
		return nil, nil
	}
	p.checkpointed = time.Now()
	changes, err := p.saved.changes()
	return &jobfile.Checkpoint{Next: next, Counts: p.Counts, Saved: changes, Last: last}, err
}

// writeCheckpoint completes one from newCheckpoint, once its rows are written.
func (p *pipeline) writeCheckpoint(c *jobfile.Checkpoint) error {
	if c == nil {
		return nil
	}
	c.Rows, c.HeadBytes, c.Body = p.writer.Rows(), int64(len(p.writer.Head())), p.body
	return p.journal.Checkpoint(*c)
}
