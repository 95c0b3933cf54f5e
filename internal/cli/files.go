package cli

import (
	"sync"

	"github.com/exp4/exp4/internal/cli/outfile"
)

// Files keeps track of a command's files, so that no output lands on an input
// or on another output, and an interruption leaves nothing half-written.
type Files struct {
	claims    []claim
	inputs    map[string]*Input // by the name that was given
	readsPipe bool
	// experiments has the name and the digest of each file that validate has read.
	experiments []string

	mutex    sync.Mutex // Release may come from another goroutine
	cleanups []func()
}

type claim struct{ name, role string }

// Claim keeps later outputs away from a file. The role is what messages call it.
func (f *Files) Claim(name, role string) {
	if name != "" && name != "-" {
		f.claims = append(f.claims, claim{name, role})
	}
}

func (f *Files) onRelease(cleanup func()) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.cleanups = append(f.cleanups, cleanup)
}

// Release closes the inputs and discards the outputs that are not committed.
func (f *Files) Release() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, cleanup := range f.cleanups {
		cleanup()
	}
}

// reserve claims a name for an output, unless it is taken.
func (f *Files) reserve(name, flag string) error {
	for _, c := range f.claims {
		if name != "-" && outfile.Same(name, c.name) {
			return BadInputf("%s would overwrite %s, which is %s", flag, name, c.role)
		}
	}
	f.Claim(name, "written by "+flag)
	return nil
}

// create starts the output that a flag names.
func (f *Files) create(name, flag string) (*outfile.File, error) {
	out, err := f.prepare(name, flag)
	if err != nil {
		return nil, err
	}
	return out, BadInput(out.Stage())
}

// prepare is create without a file to write to yet.
func (f *Files) prepare(name, flag string) (*outfile.File, error) {
	if err := f.reserve(name, flag); err != nil {
		return nil, err
	}
	out, err := outfile.Prepare(name)
	if err != nil {
		return nil, BadInput(err)
	}
	f.onRelease(out.Discard)
	return out, nil
}
