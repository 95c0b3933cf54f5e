// Package chemked reads ignition delay experiments in the ChemKED format, whose
// schema is part of github.com/pr-omethe-us/PyKED. All numbers come out in SI.
package chemked

import (
	"fmt"
	"io"
	"os"

	"github.com/exp4/exp4"
)

// File is a series of experiments.
type File struct {
	Name string
	// OtherType is the experiment-type if that is not ignition delay. There are no points then.
	OtherType string
	ShockTube bool
	Points    []Point
	// Included are the files from which histories were read.
	Included []string
	// Warnings start with the file's name and a line.
	Warnings []string
}

// Point is one experiment. What the file leaves out is zero.
type Point struct {
	Line              int
	T, P              Measure
	Composition       Composition
	Criterion         Criterion
	Delay, FirstStage Measure

	PressureRise float64 // dP/dt over P, in 1/s
	// History has rising times from 0 or later, and V in any one unit. Points may share one.
	History                  []exp4.VolumePoint
	CompressionTime          float64
	CompressedT, CompressedP Measure

	// Refusal, if set, names something in the file that a simulation of the point would leave out.
	Refusal string
}

// Measure is a value, with how far below and above it the truth may lie.
type Measure struct{ Value, Below, Above float64 }

// Composition has amounts in any one unit, of mass or else of moles.
type Composition struct {
	ByMass  bool
	Species []Amount
	// Concentration is the sum of the amounts in mol/m³, if they are concentrations.
	Concentration float64
}

// Amount is a species as the file names it.
type Amount struct {
	Line  int
	Name  string
	Value float64
}

// Criterion is an ignition-type. Type is in lower case.
type Criterion struct {
	Line         int
	Type, Target string
	Amount       float64
}

// Input beyond these limits is refused.
const (
	maxBytes  = 32 << 20 // of a file, and of all that it includes
	maxValues = 2_000_000
	maxVisits = 5 * maxValues // to values, by way of aliases and merges
	maxPoints = 100_000
	maxRows   = 1_000_000 // of a history

	longestTime = 1e30 // of a history, in s

	maxWarnings = 10 // later ones are dropped
)

// Read parses a file. Errors start with its name and, where there is one, the line.
// Histories in files of their own are looked for beside name, then in the working directory.
func Read(in io.Reader, name string) (*File, error) {
	return read(in, name, locate)
}

// Load reads the file at a path.
func Load(path string) (*File, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	return Read(in, path)
}

func read(in io.Reader, name string, locate func(beside, name string) string) (*File, error) {
	r := &reader{file: &File{Name: name}, locate: locate, room: maxBytes, histories: map[historyKey][]exp4.VolumePoint{}, warned: map[string]bool{}}
	r.readFile(r.parse(in))
	if r.err != nil {
		return nil, r.err
	}
	return r.file, nil
}

// reader keeps the first error, after which every value reads as absent.
type reader struct {
	file   *File
	err    error
	locate func(beside, name string) string

	room      int // the bytes that may still be read
	visits    int // so far, against the limit
	histories map[historyKey][]exp4.VolumePoint
	warned    map[string]bool
	refusal   string // the first that holds for the point being read
}

func position(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func (r *reader) failAt(file string, line int, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: %s", position(file, line), fmt.Sprintf(format, args...))
	}
}

// Position names a line of the file for a message.
func (f *File) Position(line int) string { return position(f.Name, line) }
