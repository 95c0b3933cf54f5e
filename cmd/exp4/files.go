package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/outfile"
	"github.com/exp4/exp4/internal/stamp"
)

// files keeps track of a command's files, so that no output lands on an input
// or on another output, and an interruption leaves nothing half-written.
type files struct {
	claims []claim
	inputs map[string]*input // by the name that was given
	// inPlace says that the output is to replace the table of states.
	inPlace bool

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
	if f.inPlace = states != "-" && output != "-" && outfile.Same(states, output); !f.inPlace {
		f.claim(states, statesRole)
	}
	return f.inPlace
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
	out, err := f.prepare(name, flag)
	if err != nil {
		return nil, err
	}
	return out, badInput(out.Stage())
}

// prepare is create without a file to write to yet.
func (f *files) prepare(name, flag string) (*outfile.File, error) {
	if err := f.reserve(name, flag); err != nil {
		return nil, err
	}
	out, err := outfile.Prepare(name)
	if err != nil {
		return nil, badInput(err)
	}
	f.onRelease(out.Discard)
	return out, nil
}

// input is an open table.
type input struct {
	io.Reader
	io.Closer
	name string // for messages
	// whole is nil for a pipe, whose contents are summed as they are read.
	whole    *io.SectionReader
	contents *stamp.Contents
}

// open opens a table; "-" is standard input.
func (f *files) open(name string) (*input, error) {
	file, shown := os.Stdin, "standard input"
	if name == "-" && f.inputs[name] != nil {
		return nil, badInputf("only one table can come from standard input")
	}
	if name != "-" {
		var err error
		file, err = os.Open(name)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, badInputf("cannot read %s: %v", name, pathErr.Err)
		}
		f.onRelease(func() { _ = file.Close() })
		shown = name
	}
	if f.inputs == nil {
		f.inputs = map[string]*input{}
	}
	f.inputs[name] = newInput(file, shown)
	return f.inputs[name], nil
}

func newInput(file *os.File, name string) *input {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		if start, err := file.Seek(0, io.SeekCurrent); err == nil {
			return &input{Reader: file, Closer: file, name: name, whole: io.NewSectionReader(file, start, info.Size()-start)}
		}
	}
	contents := new(stamp.Contents)
	return &input{Reader: io.TeeReader(file, contents), Closer: file, name: name, contents: contents}
}

func (f *files) readsPipe() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(f.inputs)), func(in *input) bool { return in.whole == nil })
}

// digest identifies the contents of a table that has been opened.
func (f *files) digest(name string) (_ string, err error) {
	in := f.inputs[name]
	if in == nil {
		return "", fmt.Errorf("%s was not read", name)
	}
	if in.contents == nil {
		in.contents, err = stamp.ContentsOf(in.whole, in.whole.Size())
	}
	return in.contents.Digest(), err
}

func defineStates(flags *pflag.FlagSet, name *string) {
	flags.Var(textValue(name, "FILE"), "states", "CSV or .npy table of T, P and Y_ or X_ columns; - is standard input")
}
