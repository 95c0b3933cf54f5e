package table

import (
	"errors"
	"slices"

	"github.com/exp4/exp4/internal/units"
)

var timeStep = quantity{symbol: "dt", word: "time step", kind: units.Time}

// locateDuration finds the one column dt.
func locateDuration(header []string) ([]column, error) {
	header = slices.Clone(header)
	for i, heading := range header {
		if heading == "dT" { // a difference of temperatures
			header[i] = ""
		}
	}
	if !slices.ContainsFunc(header, timeStep.matches) {
		return nil, errors.New("the header has no column dt, and --dt is missing; give one of the two")
	}
	return locate(header, timeStep)
}
