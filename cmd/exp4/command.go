package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
)

// commands is in the order of the help text.
var commands = []command{
	runCommand,
	advanceCommand,
	ratesCommand,
	sweepCommand,
	flowCommand,
	equilibrateCommand,
	stirCommand,
	sensitivityCommand,
	uncertaintyCommand,
	validateCommand,
	mergeCommand,
	accuracyCommand,
	checkCommand,
	benchCommand,
	devicesCommand,
	versionCommand,
}

type command struct {
	name     string
	operands []string // the names of the arguments that are not flags; a last one that ends in "..." may repeat
	required []string // the flags that must be given
	usage    string   // what follows the operands in the synopsis
	summary  string
	details  string
	examples []string // the first also appears in the overview
	// define declares the flags, and returns what runs once they are parsed.
	define func(*cli.Job) action
}

type action func(context.Context, *cli.Job) error

const overview = `exp4 integrates batches of chemical reactors on a GPU or on all CPU cores.

MECH is a Cantera YAML or CHEMKIN file, an OpenFOAM case or its dictionary of reactions,
or one of the built-in mechanisms %s.
Tables go to standard output, messages to standard error.
Exit codes: 0 done; 1 some systems, the device or the disk failed; 2 bad usage or input.`

// dispatch runs the command that the arguments name. An error that comes before it starts is bad usage.
func dispatch(ctx context.Context, files *cli.Files, args []string) error {
	root, started := newRoot(files), false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil || started {
		return err
	}
	return cli.BadInputf("%s\nusage: %s\nSee \"%s --help\" for more", strings.TrimSpace(err.Error()), cmd.UseLine(), cmd.CommandPath())
}

func newRoot(files *cli.Files) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:                   "exp4 COMMAND [MECH] [flags]",
		Long:                  fmt.Sprintf(overview, strings.Join(exp4.BuiltinMechanisms(), " and ")),
		DisableFlagsInUseLine: true,
		SilenceErrors:         true,
		SilenceUsage:          true,
	}
	wantsVersion := root.Flags().Bool("version", false, versionCommand.summary)
	root.RunE = func(*cobra.Command, []string) error {
		if *wantsVersion {
			return showVersion()
		}
		return cli.BadInputf("a command is missing\n\n%s", strings.TrimSpace(root.UsageString()))
	}
	var examples []string
	for _, c := range commands {
		root.AddCommand(c.build(files))
		examples = append(examples, c.examples[0])
	}
	root.Example = indented(examples)
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics makes bad usage of "help swep" and "completion csh", which cobra answers with its help.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			cmd.RunE = func(*cobra.Command, []string) error { return cmd.Help() } // cobra checks the arguments only if there is one
		}
	}
}

func (c command) build(files *cli.Files) *cobra.Command {
	cmd := &cobra.Command{
		Use:                   strings.TrimSpace(strings.Join(slices.Concat([]string{c.name}, c.operands, []string{c.usage}), " ")),
		Short:                 c.summary,
		Long:                  c.summary + ".\n\n" + c.details,
		Example:               indented(c.examples),
		Args:                  c.checkArguments,
		ValidArgsFunction:     c.completeOperand,
		DisableFlagsInUseLine: true,
	}
	job := cli.NewJob(cmd, files)
	run := c.define(job)
	cmd.RunE = func(*cobra.Command, []string) error { return job.Run(cmd.Context(), run) }
	job.Flags.SortFlags = false
	cli.GuardRepeats(job.Flags)
	return cmd
}

func indented(lines []string) string { return "  " + strings.Join(lines, "\n  ") }

// takesOperand reports whether there is room for another after the first n.
func (c command) takesOperand(n int) bool {
	return n < len(c.operands) || len(c.operands) > 0 && strings.HasSuffix(c.operands[len(c.operands)-1], "...")
}

func (c command) checkArguments(cmd *cobra.Command, operands []string) error {
	switch n := len(operands); {
	case n < len(c.operands):
		return errors.New(strings.TrimSuffix(c.operands[n], "...") + " is missing")
	case n > len(c.operands) && !c.takesOperand(n):
		return fmt.Errorf("unexpected argument %q", operands[len(c.operands)])
	}
	for _, name := range c.required {
		if !cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is missing", name)
		}
	}
	return nil
}

// completeOperand leaves operands to the shell, since all are files.
func (c command) completeOperand(_ *cobra.Command, before []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if c.takesOperand(len(before)) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

// show writes text to standard output.
func show(text string) error {
	_, err := fmt.Print(text)
	return err
}
