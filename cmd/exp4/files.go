package main

import (
	"errors"
	"io/fs"
	"os"
	"sync"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/outfile"
)

// files keeps track of a command's files, so that no output lands on an input
// or on another output, and an interruption leaves nothing half-written.
type files struct {
	claims    []claim
	stdinUsed bool

	mutex    sync.Mutex // release may come from another goroutine
	cleanups []func()
}

type claim struct{ name, role string }

const statesRole = "the table of states"

// claim keeps later outputs away from a file.
func (f *files) claim(name, role string) {
	if name != "" && name != "-" {
		f.claims = append(f.claims, claim{name, role})
	}
}

// claimUnlessReplaced claims the table of states, or reports that the output is
// to replace it.
func (f *files) claimUnlessReplaced(states, output string) bool {
	if states != "-" && output != "-" && outfile.Same(states, output) {
		return true
	}
	f.claim(states, statesRole)
	return false
}

func (f *files) onRelease(cleanup func()) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.cleanups = append(f.cleanups, cleanup)
}

// release closes the inputs and discards the outputs that are not committed.
func (f *files) release() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, cleanup := range f.cleanups {
		cleanup()
	}
}

// reserve claims a name for an output, unless it is taken.
func (f *files) reserve(name, flag string) error {
	for _, c := range f.claims {
		if name != "-" && outfile.Same(name, c.name) {
			return badInputf("%s would overwrite %s, which is %s", flag, name, c.role)
		}
	}
	f.claim(name, "written by "+flag)
	return nil
}

// create starts the output that a flag names.
func (f *files) create(name, flag string) (*outfile.File, error) {
	if err := f.reserve(name, flag); err != nil {
		return nil, err
	}
	out, err := outfile.Create(name)
	if err != nil {
		return nil, badInput(err)
	}
	f.onRelease(out.Discard)
	return out, nil
}

// input is an open table.
type input struct {
	*os.File
	name string // for messages
	size int64
}

// open opens a table; "-" is standard input.
func (f *files) open(name string) (input, error) {
	in := input{File: os.Stdin, name: "standard input"}
	if name == "-" {
		if f.stdinUsed {
			return input{}, badInputf("only one table can come from standard input")
		}
		f.stdinUsed = true
	} else {
		file, err := os.Open(name)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return input{}, badInputf("cannot read %s: %v", name, pathErr.Err)
		}
		f.onRelease(func() { _ = file.Close() })
		in = input{File: file, name: name}
	}
	if info, err := in.Stat(); err == nil {
		in.size = info.Size()
	}
	return in, nil
}

func defineStates(flags *pflag.FlagSet, name *string) {
	flags.Var(textValue(name, "FILE"), "states", "table of T, P and Y_ or X_ columns; - is standard input")
}
