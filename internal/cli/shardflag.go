package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/cli/jobfile"
	"github.com/exp4/exp4/internal/cli/shard"
	"github.com/exp4/exp4/internal/cuda"
)

// shardFlag is --shard. Its zero value is the whole job.
type shardFlag struct {
	shard.Launch
	auto bool
}

func (s *shardFlag) define(flags *pflag.FlagSet) {
	flags.Var(Value(new(string), "I/N", func(text string) (_ string, err error) {
		if *s = (shardFlag{auto: strings.EqualFold(text, "auto")}); s.auto {
			s.Launch, err = shard.Detect(os.Getenv)
		} else {
			s.Shard, err = shard.Parse(text)
		}
		return text, err
	}), "shard", "do part I of N, from 0, for merge; auto asks Slurm or MPI, and adds .partIofN to the name of -o")
}

// Sharded reports whether this run does only a part of the job.
func (j *Job) Sharded() bool { return j.shard.Of > 0 }

// ownGPUs keeps a process of --shard auto to its share of the GPUs, unless --device has named some.
func (s *shardFlag) ownGPUs(device string) string {
	if asked := strings.ToLower(device); !s.auto || asked != "auto" && asked != "gpu" {
		return device
	}
	visible, err := cuda.Count()
	if own := s.GPUs(visible); err == nil && len(own) < visible {
		return "gpu:" + strings.Join(own, ",")
	}
	return device
}

// spareOtherRanks holds back the exit code for failed systems where it would have the other ranks killed.
func (s *shardFlag) spareOtherRanks(failures error) error {
	if s.Ranks > 1 && errors.Is(failures, ErrSystemsFailed) {
		Say("part %s exits with 0 so that the other ranks go on; merge will report the failures", s.Shard)
		return nil
	}
	return failures
}

// writeTrailer ends the table of a part.
func (p *pipeline) writeTrailer() error {
	if p.Systems == 0 && p.writer.Rows() == 0 {
		Say("warning: part %s is empty, since the job starts from only %s, and a part takes whole ones", p.shard.Shard, Plural(p.source.Expected(), "state"))
	}
	id, err := p.identity()
	if err != nil {
		return err
	}
	line, err := jobfile.Trailer{
		Shard: p.shard.Shard, Job: id, Rows: p.source.Expected(), RowsEach: p.rowsEach,
		Head: jobfile.ChecksumOf(p.writer.Head()), Body: p.body, Counts: p.Counts,
	}.Encode()
	if err == nil {
		_, err = p.Out.Write(line)
	}
	return err
}

// adoptFinishedPart takes an output that already is this part as done, so that all the
// parts of a job can be resumed alike. It refuses one that is another.
func (j *Job) adoptFinishedPart(current jobfile.Identity) (adopted bool, err error) {
	old, err := jobfile.OpenPart(j.outName)
	if errors.Is(err, jobfile.ErrVersion) {
		return false, cannotResume(err)
	}
	if err != nil {
		return false, nil
	}
	defer old.Close()
	if old.Shard != j.shard.Shard {
		return false, j.changedError(fmt.Sprintf("the option --shard is %s, not %s", j.shard.Shard, old.Shard))
	}
	if why := current.Differences(old.Job); why != "" {
		return false, j.changedError(why)
	}
	if old.Verify() != nil {
		return false, nil
	}
	Say("%s is finished already", j.outName)
	j.earlier.Committed, j.earlier.Last, j.earlier.Counts = true, true, old.Counts
	return true, nil
}
