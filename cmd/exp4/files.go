package main

import (
	"sync"

	"github.com/exp4/exp4/internal/outfile"
)

// files keeps track of a command's files, so that no output lands on an input
// or on another output, and an interruption leaves nothing half-written.
type files struct {
	claims []claim
	inputs map[string]*input // by the name that was given
	// experiments has the name and the digest of each file that validate has read.
	experiments []string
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
