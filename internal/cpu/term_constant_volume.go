package cpu

import (
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// constantVolume keeps the density at t = 0.
type constantVolume struct{ emptyTerm }

func (t *constantVolume) start(l int, j *engine.Job, system int) {
	t.held[l] = j.P[system] / mechanism.GasConstant / (j.T[system] * t.moles[l])
}

func (t *constantVolume) setGas([]vec, bool) { t.density = t.held }
