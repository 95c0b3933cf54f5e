package table

import (
	"errors"
	"fmt"
	"slices"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/units"
)

var residenceTime = quantity{symbol: "tau", word: "residence time", kind: units.Time}

// locateResidenceTime finds the one column tau.
func locateResidenceTime(header []string) ([]column, error) {
	if !slices.ContainsFunc(header, residenceTime.matches) {
		return nil, errors.New("the header has no column tau; add one, or give --tau or --extinction")
	}
	return locate(header, residenceTime)
}

func (l *layout) readResidenceTime(row cells) (float64, error) {
	tau, err := row.number(l.residenceTime)
	if err != nil {
		return 0, err
	}
	if err := engine.CheckResidenceTime(tau); err != nil {
		return 0, fmt.Errorf("column %s: %w", l.residenceTime.heading, err)
	}
	return tau, nil
}
