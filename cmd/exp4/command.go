package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// commands is in the order of the help text.
var commands = []command{
	runCommand,
	advanceCommand,
	ratesCommand,
	sweepCommand,
	sensitivityCommand,
	uncertaintyCommand,
	validateCommand,
	mergeCommand,
	accuracyCommand,
	checkCommand,
	benchCommand,
	devicesCommand,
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
	define func(*pflag.FlagSet) action
}

type action func(ctx context.Context, files *files, operands []string) error

func dispatch(ctx context.Context, files *files, args []string) error {
	if len(args) == 0 {
		return badInputf("a command is missing\n\n%s", strings.TrimSpace(overview()))
	}
	switch args[0] {
	case "--version", "version":
		return show(version())
	case "--help", "-h", "help":
		if len(args) == 1 || strings.HasPrefix(args[1], "-") {
			return show(overview())
		}
		args = []string{args[1], "--help"}
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if i < 0 {
		var names []string
		for _, c := range commands {
			names = append(names, c.name)
		}
		return badInputf("unknown command %q; the first argument is one of %s", args[0], strings.Join(names, ", "))
	}
	return commands[i].execute(ctx, files, args[1:])
}

func (c command) flags() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	return flags, c.define(flags)
}

func (c command) execute(ctx context.Context, files *files, args []string) error {
	flags, run := c.flags()
	err := parseFlags(flags, args)
	if errors.Is(err, pflag.ErrHelp) {
		return show(c.help(flags))
	}
	if err == nil {
		err = c.checkArguments(flags)
	}
	if err != nil {
		return badInputf("%v\nusage: %s\nSee \"exp4 %s --help\" for more", err, c.synopsis(), c.name)
	}
	return run(ctx, files, flags.Args())
}

func (c command) checkArguments(flags *pflag.FlagSet) error {
	repeats := len(c.operands) > 0 && strings.HasSuffix(c.operands[len(c.operands)-1], "...")
	switch n := flags.NArg(); {
	case n < len(c.operands):
		return fmt.Errorf("%s is missing", strings.TrimSuffix(c.operands[n], "..."))
	case n > len(c.operands) && !repeats:
		return fmt.Errorf("unexpected argument %q", flags.Arg(len(c.operands)))
	}
	for _, name := range c.required {
		if !flags.Changed(name) {
			return fmt.Errorf("--%s is missing", name)
		}
	}
	return nil
}

func (c command) synopsis() string {
	return strings.TrimSpace(strings.Join(slices.Concat([]string{"exp4", c.name}, c.operands, []string{c.usage}), " "))
}

func (c command) help(flags *pflag.FlagSet) string {
	text := fmt.Sprintf("%s.\n\nUsage:\n  %s\n\n%s\n\nExamples:\n  %s\n", c.summary, c.synopsis(), c.details, strings.Join(c.examples, "\n  "))
	if flags.HasFlags() {
		text += "\nFlags:\n" + flags.FlagUsagesWrapped(110)
	}
	return text
}

func overview() string {
	var list, examples string
	for _, c := range commands {
		list += fmt.Sprintf("  %-13s%s\n", c.name, c.summary)
		examples += "  " + c.examples[0] + "\n"
	}
	return `exp4 integrates batches of chemical reactors on a GPU or on all CPU cores.

Usage:
  exp4 COMMAND [MECH] [flags]
  exp4 COMMAND --help
  exp4 --version

Commands:
` + list + `
Examples:
` + examples + `
MECH is a Cantera YAML or CHEMKIN file. Tables go to standard output, messages to standard error.
Exit codes: 0 done; 1 some systems, the device or the disk failed; 2 bad usage or input.
`
}

func version() string {
	number := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		number = info.Main.Version
	}
	return fmt.Sprintf("exp4 %s %s %s/%s\n", number, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// show writes text to standard output.
func show(text string) error {
	_, err := fmt.Print(text)
	return err
}
