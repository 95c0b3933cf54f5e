package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/stamp"
)

// input is an open table.
type input struct {
	io.Reader
	io.Closer
	name string // for messages
	// whole is nil for a pipe, whose contents are summed as they are read.
	whole    *io.SectionReader
	contents *stamp.Contents
	// failure is the disk's, after which the last row that was read may be a torn one.
	failure error
}

func (in *input) Read(p []byte) (int, error) {
	n, err := in.Reader.Read(p)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		in.failure = fmt.Errorf("cannot read %s: %w", in.name, pathErr.Err)
	}
	return n, err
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
