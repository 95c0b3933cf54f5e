package mixture

import (
	"fmt"
	"math"

	"github.com/exp4/exp4/mechanism"
)

// FitRange finds the states for which a mechanism's thermo data are extrapolated.
type FitRange struct {
	mech      *mechanism.Mechanism
	low, high float64 // within these, every species has a fit
}

// NewFitRange gathers the ranges of all species.
func NewFitRange(m *mechanism.Mechanism) FitRange {
	r := FitRange{m, 0, math.Inf(1)}
	for _, s := range m.Species {
		low, high := span(s)
		r.low, r.high = max(r.low, low), min(r.high, high)
	}
	return r
}

func span(s mechanism.Species) (low, high float64) {
	return s.Thermo[0].TMin, s.Thermo[len(s.Thermo)-1].TMax
}

// slack, in K, spares a warning to a cell that starts at the end of a range and barely moves.
const slack = 0.01

// Check names the most plentiful species of a state whose fit does not cover
// the temperature. It returns nil if there is none.
func (r FitRange) Check(temperature float64, y []float64) error {
	if r.low <= temperature && temperature <= r.high {
		return nil
	}
	found, most := -1, 0.0
	for k, fraction := range y {
		if low, high := span(r.mech.Species[k]); (temperature < low-slack || temperature > high+slack) && fraction > most {
			found, most = k, fraction
		}
	}
	if found < 0 {
		return nil
	}
	s := r.mech.Species[found]
	low, high := span(s)
	return fmt.Errorf("%.6g K is outside the range of the thermo data of %s (%g to %g K), which are extrapolated", temperature, s.Name, low, high)
}
