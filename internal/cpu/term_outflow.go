package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
)

// outflow takes z/τ from z′. The energy that leaves with it does not change T.
type outflow struct {
	emptyTerm
	rate vec // 1/τ
}

func (t *outflow) start(l int, j *engine.Job, system int) { t.rate[l] = 1 / j.ResidenceTimes[system] }

func (t *outflow) addRates(f []vec, j *structure) { t.drain(f, j.active[:j.reacting]) }

// drainGo takes z from the concentrations.
//
//lanes:kernel drain
func (t *outflow) drainGo(f []vec, active []int32) {
	var scale vec
	for l := range lanes.Width {
		scale[l] = t.rate[l] * t.inverseDensity[l]
	}
	for i, k := range active {
		s, to := &t.species[k], &f[i]
		for l := range lanes.Width {
			to[l] -= scale[l] * s.concentration[l]
		}
	}
}

// addJacobian takes 1/τ from the diagonal. The energy equation has counted the outflow in z′
// but not the energy that goes with it, which leaves the same to take from the entry of T.
func (t *outflow) addJacobian(a *linearisation, _ []vec) {
	if t.kind.Has(engine.EnergyEquation) {
		a.subtractShift(t.rate, a.reacting+1)
	} else {
		a.subtractShift(t.rate, a.reacting)
	}
}
