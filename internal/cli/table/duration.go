package table

import (
	"errors"
	"fmt"
	"slices"

	"github.com/exp4/exp4/internal/engine"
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

func (l *layout) readDuration(row cells) (float64, error) {
	dt, err := row.number(l.duration)
	if err == nil && dt != 0 && (dt < engine.SmallestStep || dt > engine.MaxTime) {
		err = fmt.Errorf("column %s: %g s is neither 0 nor between %g and %g s", l.duration.heading, dt, engine.SmallestStep, engine.MaxTime)
	}
	return dt, err
}
