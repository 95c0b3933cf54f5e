package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
)

// diagnose compares a system's last state with its first.
func diagnose(t *kinetics.Tables, s *job.Settings, first, last []float64, lowestY float64) job.Diagnostics {
	d := job.Diagnostics{LowestY: lowestY}
	for e := range t.ElementMasses.Len() {
		drift := 0.0
		for _, term := range t.ElementMasses.Of(e) {
			drift += term.Value * (last[term.Index] - first[term.Index])
		}
		d.ElementDrift = max(d.ElementDrift, math.Abs(drift))
	}
	before, capacity := energy(t, s, first)
	after, _ := energy(t, s, last)
	d.EnergyDrift = math.Abs(after-before) / (capacity * first[t.Species])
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
