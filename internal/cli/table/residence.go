package table

import (
	"errors"
	"slices"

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
