package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// constantPressure has ρ = P/(R T Σ z). Its gas counts enthalpy and cp.
type constantPressure struct{ emptyTerm }

func (t *constantPressure) start(l int, j *engine.Job, system int) {
	t.held[l], t.flowWork[l] = j.P[system]/mechanism.GasConstant, 1
}

// setGasGo sets the density, and the derivatives of its logarithm.
//
//lanes:kernel setGas
func (t *constantPressure) setGasGo(y []vec, derivatives bool) {
	g, temperature := t.gas, &y[len(t.species)-1]
	for l := range lanes.Width {
		g.density[l] = g.held[l] / (temperature[l] * g.moles[l])
		if derivatives {
			g.logDensitySlopes.byT[l], g.logDensitySlopes.byMoles[l] = -1/temperature[l], -1/g.moles[l]
		}
	}
}
