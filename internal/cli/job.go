// Package cli is what the commands of exp4 share: the values of their flags, their files and
// messages, and Job, which takes states through a solver to a table.
package cli

import (
	"context"
	"errors"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/vbauerster/mpb/v8"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli/jobfile"
	"github.com/exp4/exp4/internal/cli/outfile"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/mechanism"
)

// Job is one run of a command: a solver between a source of states and an output.
//
// A command asks for flags with the Define methods. Once they are parsed it calls Start, Stream and
// Finish, and so gets bounded memory, a progress bar, --shard and --resume. One that follows
// systems through time calls StreamHistories instead of Stream, and one whose result is no table writes to Out.
type Job struct {
	*Files
	Summary
	Flags *pflag.FlagSet
	// The flags fill in Mechanism and Options. Start makes the Solver of them, and opens Out.
	Mechanism *mechanism.Mechanism
	Options   exp4.Options
	Solver    *exp4.Solver
	Out       *outfile.File
	// MayReplaceStates lets -o name the table that OpenStates reads, and InPlace says that it does.
	MayReplaceStates, InPlace bool
	// KeepOldOutput, if set, is the reason why the output gets another name after a system has failed.
	KeepOldOutput string
	// ByAdjoint says that the table has sensitivities by the adjoint, which must not share one with differences.
	ByAdjoint bool
	// OnResume, if set, learns which job --resume is to finish, while the Options can still change.
	OnResume func(earlier jobfile.Identity)

	command           *cobra.Command
	onParsed          []func() error
	outName           string
	format            Format
	plot, stepPlot    plotFile
	logs              stepLog
	shard             shardFlag
	resumable, resume bool

	bar     *mpb.Bar // nil if none is shown
	sizer   *batchSizer
	journal *jobfile.Journal // nil if this run cannot be resumed
	earlier jobfile.Recovery // the work that this run goes on from
	saved   savedVariables
	batch   *table.States // the rows that Stream is solving, which need not be neighbours
	// unusedNotes are those of earlier runs on that batch, which then has one row.
	unusedNotes []byte
}

// NewJob makes the job of a command.
func NewJob(command *cobra.Command, files *Files) *Job {
	return &Job{Files: files, Flags: command.Flags(), command: command, saved: savedVariables{}}
}

// Suggest gives shell completion the values of a flag.
func (j *Job) Suggest(flag string, values ...string) {
	cobra.CheckErr(j.command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// OnParsed adds a step that checks flags, or reads what they name, before the command runs.
func (j *Job) OnParsed(step func() error) { j.onParsed = append(j.onParsed, step) }

// Run takes those steps in order, runs the command, and frees the device.
func (j *Job) Run(ctx context.Context, command func(context.Context, *Job) error) error {
	for _, step := range j.onParsed {
		if err := step(); err != nil {
			return err
		}
	}
	err := command(ctx, j)
	if j.Solver != nil {
		_ = j.Solver.Close() // which can no longer harm a result
	}
	return err
}

// Start opens the outputs and the solver. It does everything that can refuse a job before its work starts.
func (j *Job) Start(from Source) (err error) {
	if err := j.openOutputs(); err != nil {
		return err
	}
	j.announceEarlierJob()
	if j.Summary = newSummary(j.Mechanism, from); j.Options.Reactor == exp4.PlugFlow {
		j.Along = plot.Distance
	}
	j.Options.Progress, j.Options.Device = j.AddProgress, j.shard.ownGPUs(j.Options.Device)
	j.attachLogs()
	if j.Solver, err = exp4.NewSolver(j.Mechanism, j.Options); err != nil {
		return err
	}
	if why := j.Solver.PassedOver(); why != nil {
		Say("using %s, since no GPU is usable: %v", j.Solver.Device(), why)
	}
	j.sizer = newBatchSizer(j.Solver.GPUs(), j.Options.Threads, len(j.Mechanism.Species), j.Solver.BatchSize(), j.journal != nil)
	if err := j.startOrResume(); err != nil || j.earlier.Last || j.logs.folder == "" {
		return err
	}
	return j.openLogs()
}

// Finish gives the output its name, draws the plot if one is wanted, and prints the summary.
func (j *Job) Finish(draw Draw) error {
	if err := j.commit(); err != nil {
		return err
	}
	err := errors.Join(j.logs.close(), j.plot.save(draw), j.stepPlot.save(plot.Steps(j.logs.first, j.Along).Write))
	if _, diskFailed := errors.AsType[syscall.Errno](err); j.journal != nil && !diskFailed {
		j.journal.Drop()
	}
	if failures := j.report(j.Solver.Device()); err == nil {
		return j.shard.spareOtherRanks(failures)
	}
	return err
}

func (j *Job) commit() error {
	if j.earlier.Committed {
		return nil
	}
	diverted := j.KeepOldOutput != "" && j.Failed > 0 && j.Out.Divert()
	err := j.Out.Commit()
	if diverted && err == nil {
		Say("the table is in %s instead, since %s", j.Out.Target(), j.KeepOldOutput)
	}
	return err
}
