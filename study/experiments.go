package study

import (
	"errors"
	"fmt"

	"github.com/exp4/exp4/study/chemked"
)

// ReadExperiments reads the named files with read, such as [chemked.Load]. Its error names every bad file
// at once. It passes over flames and flow reactors, which share their folders with ignition delays,
// and returns a warning for each.
func ReadExperiments(names []string, read func(name string) (*chemked.File, error)) (files []*chemked.File, warnings []string, err error) {
	var faults, others []error
	for _, name := range names {
		switch file, err := read(name); {
		case err != nil:
			faults = append(faults, err)
		case file.OtherType != "":
			other := fmt.Errorf("%s: the experiment-type is %.60q; only ignition delay can be simulated", file.Name, file.OtherType)
			others, warnings = append(others, other), append(warnings, other.Error()+", so the file is left out")
		default:
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		faults, warnings = append(faults, others...), nil
	}
	switch {
	case len(names) == 0:
		return nil, nil, inputErrorf("no file of experiments is given")
	case faults != nil:
		return nil, warnings, inputErrorf("%v", errors.Join(faults...))
	}
	return files, warnings, nil
}
