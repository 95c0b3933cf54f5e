package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
)

// diagnose compares a system's last state, in state and y, with its input.
func (b *block) diagnose(s *lane) job.Diagnostics {
	t, d := b.tables, job.Diagnostics{LowestY: s.lowestY}
	drifts := make([]float64, len(t.ElementShares))
	t.ElementDrifts(drifts, b.y, b.input(s.system))
	for _, drift := range drifts {
		d.ElementDrift = max(d.ElementDrift, math.Abs(drift))
	}
	b.initialState(s.system)
	before, capacity := energy(t, b.settings, b.first)
	t.Moles(b.state, b.y)
	after, _ := energy(t, b.settings, b.state)
	d.EnergyDrift = math.Abs(after-before) / (capacity * b.first[t.Species])
	return d
}

// energy gives h/R and cp/R per mass, or u/R and cv/R at constant volume.
func energy(t *kinetics.Tables, s *job.Settings, state []float64) (energy, capacity float64) {
	at, work := kinetics.NewTemperature(state[t.Species]), 0.0
	if s.ConstantVolume {
		work = 1
	}
	for k, moles := range state[:t.Species] {
		fit := t.FitAt(k, at.T)
		energy += moles * at.T * (fit.Enthalpy(at) - work)
		capacity += moles * (fit.HeatCapacity(at) - work)
	}
	return energy, capacity
}
