package main

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/exp4/exp4/internal/journal"
	"github.com/exp4/exp4/internal/stamp"
)

// takeUp starts the job's journal, if it has one, or with --resume goes on from it.
func (j *job) takeUp(files *files) error {
	if j.journal == nil {
		return nil
	}
	current, err := j.identity.stamp()
	if err != nil {
		return err
	}
	var found *journal.Recovery
	if j.resume {
		if found, err = j.journal.Recover(); err != nil {
			return cannotResume(err)
		}
	}
	if found != nil {
		return j.goOn(found, j.withExtras(current), files.inPlace)
	}
	switch {
	case j.resume && files.inPlace:
		return badInputf("there is nothing to resume, and %s may hold the results already; if it does not, run without --resume", j.name)
	case j.resume && j.part.given():
		if adopted, err := j.adoptFinishedPart(current); adopted || err != nil {
			return err
		}
	}
	if _, missing := os.Stat(j.name); j.resume && missing == nil {
		say("there is nothing to resume, so %s is made afresh", j.name)
	}
	replacing, err := j.journal.Start(j.withExtras(current))
	if replacing && !j.resume {
		say("warning: starting afresh in the place of an interrupted job, which --resume would finish")
	}
	return err
}

func cannotResume(why error) error {
	return badInputf("cannot resume: %v; run without --resume to start afresh", why)
}

func (j *job) changed(how string) error {
	return badInputf("cannot resume %s, since the job has changed: %s; undo that, or run without --resume to start afresh", j.name, how)
}

// withExtras adds what a resumed run must share with the first, but the parts of a job need not.
func (j *job) withExtras(job stamp.Job) stamp.Job {
	if j.part.given() {
		job.Options["shard"] = j.part.String()
	}
	if j.picture.wanted() {
		job.Options["plot"] = "given"
	}
	return job
}

func (j *job) goOn(found *journal.Recovery, current stamp.Job, inPlace bool) error {
	if found.Delivered && inPlace {
		current.Inputs["states"] = found.Job.Inputs["states"]
	}
	if why := current.Differences(found.Job); why != "" {
		return j.changed(why)
	}
	warnOfRelease("the interrupted job", found.Job, current)
	say("resuming %s after %s", j.name, plural(found.Rows, "row"))
	if j.earlier = *found; found.Job.Program != current.Program {
		j.earlier.Notes = nil // they go by the order of a row's systems, which is each release's own
	}
	return j.journal.Resume(found)
}

// resumes reports whether the earlier rows came with a kept variable.
func (j *job) resumes(name string) bool {
	return slices.ContainsFunc(j.earlier.History, func(changes map[string][]byte) bool { return changes[name] != nil })
}

// restore gives the tally, and all else that is kept, the earlier rows' share.
func (j *job) restore() error {
	keepValue(j.outputs, "extrapolation", &j.extrapolation)
	keepValue(j.outputs, "rescaled", &j.rescaled)
	keepValue(j.outputs, "negative", &j.negative)
	keepValue(j.outputs, "worst", &j.worst)
	j.add(j.earlier.Account)
	for _, changes := range j.earlier.History {
		if err := j.kept.restore(changes); err != nil {
			return badInputf("cannot resume: %s: %v", j.journal.Name(), err)
		}
	}
	if t, ok := j.source.(*stateTable); ok {
		t.Rescaled, t.Negative = j.rescaled, j.negative
	}
	return nil
}

// renewHead writes a resumed table's header again, since the checkpoints vouch only for its rows.
func (f *flow) renewHead() error {
	if f.earlier.Body.Bytes == 0 {
		return nil
	}
	if !f.writer.FitHead(f.earlier.HeadBytes) {
		return fmt.Errorf("cannot resume %s, since the release that began it wrote other columns", f.name)
	}
	_, err := f.out.WriteAt(f.writer.Head(), 0)
	return err
}

// snapshot is a checkpoint as far as the solver knows it. The writer adds the rest.
type snapshot struct {
	journal.Checkpoint
	changes func() (map[string][]byte, error)
}

func (f *flow) snapshot(next int) snapshot {
	return snapshot{journal.Checkpoint{Next: next, Account: f.account()}, f.kept.snapshot()}
}

func (f *flow) begin() error {
	if f.journal == nil {
		return nil
	}
	return f.journal.Begin()
}

// checkpointIsDue spaces checkpoints out as a run goes on, which keeps the journal of a long one small.
func (f *flow) checkpointIsDue() bool {
	const share, longestGap = 20, 5 * time.Second
	return time.Since(f.recorded) >= min(time.Since(f.started)/share, longestGap)
}

func (f *flow) record(s snapshot) (err error) {
	if f.journal == nil {
		return nil
	}
	s.Rows, s.HeadBytes, s.Body = f.writer.Rows, int64(len(f.writer.Head())), f.writer.Body
	if s.Kept, err = s.changes(); err != nil {
		return err
	}
	f.recorded = time.Now()
	return f.journal.Checkpoint(s.Checkpoint)
}
