package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/shard"
	"github.com/exp4/exp4/internal/stamp"
)

// part is --shard. Its zero value is the whole job.
type part struct {
	shard.Launch
	auto bool
}

func (p *part) define(flags *pflag.FlagSet) {
	flags.Var(value[string]{new(string), "I/N", func(text string) (_ string, err error) {
		if *p = (part{auto: strings.EqualFold(text, "auto")}); p.auto {
			p.Launch, err = shard.Detect(os.Getenv)
		} else {
			p.Shard, err = shard.Parse(text)
		}
		return text, err
	}}, "shard", "do part I of N, from 0, for merge; auto asks Slurm or MPI, and adds .partIofN to the name of -o")
}

func (p *part) given() bool { return p.Of > 0 }

func (p *part) has(row int) bool { return !p.given() || p.Has(row) }

// onOwnGPUs keeps a process of --shard auto to its share of the GPUs, unless --device has named some.
func (p *part) onOwnGPUs(o exp4.Options) exp4.Options {
	if asked := strings.ToLower(o.Device); !p.auto || asked != "auto" && asked != "gpu" {
		return o
	}
	visible, err := cuda.Count()
	if own := p.GPUs(visible); err == nil && len(own) < visible {
		var numbers []string
		for _, gpu := range own {
			numbers = append(numbers, strconv.Itoa(gpu))
		}
		o.Device = "gpu:" + strings.Join(numbers, ",")
	}
	return o
}

// verdict holds back the exit code for failed systems where it would have the other ranks killed.
func (p *part) verdict(failures error) error {
	if p.Ranks > 1 && errors.Is(failures, errSystemsFailed) {
		say("part %s exits with 0 so that the other ranks go on; merge will report the failures", p.Shard)
		return nil
	}
	return failures
}

// seal ends the table of a part.
func (f *flow) seal() error {
	if f.writer.Rows == 0 {
		say("warning: part %s is empty, since the job starts from only %s, and a part takes whole ones", f.part.Shard, plural(f.source.Expected(), "state"))
	}
	job, err := f.identity.stamp()
	if err != nil {
		return err
	}
	line, err := shard.Seal{
		Shard: f.part.Shard, Job: job, Rows: f.source.Expected(), RowsEach: f.rowsEach,
		Head: stamp.SumOf(f.writer.Head()), Body: f.writer.Body, Account: f.account(),
	}.Encode()
	if err == nil {
		_, err = f.out.Write(line)
	}
	return err
}

// adoptFinishedPart takes an output that already is this part as done, so that all the
// parts of a job can be resumed alike. It refuses one that is another.
func (j *job) adoptFinishedPart(current stamp.Job) (adopted bool, err error) {
	old, err := shard.Open(j.name)
	if errors.Is(err, stamp.ErrVersion) {
		return false, cannotResume(err)
	}
	if err != nil {
		return false, nil
	}
	defer old.Close()
	if old.Shard != j.part.Shard {
		return false, j.changed(fmt.Sprintf("the option --shard is %s, not %s", j.part.Shard, old.Shard))
	}
	if why := current.Differences(old.Job); why != "" {
		return false, j.changed(why)
	}
	if old.Verify() != nil {
		return false, nil
	}
	say("%s is finished already", j.name)
	j.earlier.Delivered, j.earlier.Last, j.earlier.Account = true, true, old.Account
	return true, nil
}
