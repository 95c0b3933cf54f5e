package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/exp4/exp4/internal/cli/jobfile"
)

// Input is an open table.
type Input struct {
	io.Reader
	io.Closer
	Name string // for messages
	// whole is nil for a pipe, whose contents are summed as they are read.
	whole    *io.SectionReader
	contents *jobfile.Contents
	// failure is the disk's, after which the last row that was read may be a torn one.
	failure error
}

func (in *Input) Read(p []byte) (int, error) {
	n, err := in.Reader.Read(p)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		in.failure = fmt.Errorf("cannot read %s: %w", in.Name, pathErr.Err)
	}
	return n, err
}

// Open opens a table, and keeps the outputs away from it. The name "-" is standard input.
func (f *Files) Open(name, role string) (*Input, error) {
	f.Claim(name, role)
	return f.open(name)
}

func (f *Files) open(name string) (*Input, error) {
	file, shown := os.Stdin, "standard input"
	if name == "-" && f.inputs[name] != nil {
		return nil, BadInputf("only one table can come from standard input")
	}
	if name != "-" {
		var err error
		file, err = os.Open(name)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, BadInputf("cannot read %s: %v", name, pathErr.Err)
		}
		f.onRelease(func() { _ = file.Close() })
		shown = name
	}
	in := &Input{Reader: file, Closer: file, Name: shown, whole: restOf(file)}
	if in.whole == nil {
		in.contents, f.readsPipe = new(jobfile.Contents), true
		in.Reader = io.TeeReader(file, in.contents)
	}
	if f.inputs == nil {
		f.inputs = map[string]*Input{}
	}
	f.inputs[name] = in
	return in, nil
}

// restOf is nil unless the file can be read again.
func restOf(file *os.File) *io.SectionReader {
	info, errInfo := file.Stat()
	start, errStart := file.Seek(0, io.SeekCurrent)
	if errInfo != nil || errStart != nil || !info.Mode().IsRegular() {
		return nil
	}
	return io.NewSectionReader(file, start, info.Size()-start)
}

// digest identifies the contents of a table that has been opened.
func (f *Files) digest(name string) (_ string, err error) {
	in := f.inputs[name]
	if in == nil {
		return "", fmt.Errorf("%s was not read", name)
	}
	if in.contents == nil {
		in.contents, err = jobfile.ContentsOf(in.whole, in.whole.Size())
	}
	return in.contents.Digest(), err
}

// AddExperiment makes the name and the contents of an open ChemKED file part of the job's identity.
func (f *Files) AddExperiment(name string) error {
	digest, err := f.digest(name)
	f.experiments = append(f.experiments, name, digest)
	return err
}
