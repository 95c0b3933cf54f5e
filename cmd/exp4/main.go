// Command exp4 integrates batches of chemical reactors on a GPU or on all CPU cores.
//
// Run "exp4 --help" for its commands; docs/commands.md is the reference.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
)

const (
	exitFailure  = 1
	exitBadInput = 2
	exitSignal   = 128 // plus the signal's number, as shells report it
)

// patience is how long an interrupted command may take to stop by itself. It
// cannot while it compiles a kernel or waits for a pipe.
const patience = 500 * time.Millisecond

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) int {
	// A closed pipe becomes a write error, so that temporary files are still removed.
	signal.Ignore(syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	files := new(cli.Files)
	defer files.Release()
	done := make(chan error, 1)
	go func() { done <- dispatch(ctx, files, args) }()

	select {
	case err := <-done:
		return report(err)
	case received := <-signals:
		cancel()
		select {
		case <-done:
		case <-signals:
		case <-time.After(patience):
		}
		cli.Say("interrupted")
		return exitSignal + int(received.(syscall.Signal))
	}
}

// report prints the error, and returns the exit code that it calls for.
func report(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, cli.ErrSystemsFailed):
		return exitFailure
	case errors.Is(err, syscall.EPIPE):
		return exitSignal + int(syscall.SIGPIPE)
	}
	cli.Say("%v", err)
	if errors.Is(err, exp4.ErrInput) {
		return exitBadInput
	}
	return exitFailure
}
