package cpu

import (
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/volume"
	"github.com/exp4/exp4/mechanism"
)

// reactor is the right-hand side
//
//	z′ = ω/ρ,   T′ = −T (Σ e z′ + Σ z·V′/V) / Σ z c,   clock′ = 1,
//
// with e = h/RT and c = cp/R at constant pressure, and u/RT and cv/R otherwise.
type reactor struct {
	chemistry
	settings *job.Settings
	// held is P/R at constant pressure, and the density at t = 0 otherwise.
	held    vec
	segment [lanes.Width]volume.Segment

	// Of the last state that was evaluated:
	density, inverseDensity, moles vec
	heatCapacity                   vec // Σ z c
	expansion, expansionSlope      vec // V′/V and its derivative
}

func newReactor(t *kinetics.Tables, s *job.Settings) reactor {
	return reactor{chemistry: newChemistry(t, kinetics.FloorTolerances*s.ATol), settings: s}
}

// hold sets what a lane keeps constant, from its initial state.
func (r *reactor) hold(l int, temperature, pressure, moles float64) {
	r.held[l] = pressure / mechanism.GasConstant
	if r.settings.ConstantVolume {
		r.held[l] /= temperature * moles
	}
	r.segment[l] = volume.Constant(0, 1)
}

// flowWork is what e and c have beyond u/RT and cv/R.
func (r *reactor) flowWork() float64 {
	if r.settings.ConstantVolume {
		return 0
	}
	return 1
}

func (r *reactor) setDensity(y []vec) {
	r.moles = lanes.Sum(y[:r.Species])
	for l, held := range r.held {
		switch {
		case r.settings.Driven:
			v, slope, curvature := r.segment[l].At(y[r.Species+1][l])
			r.density[l], r.expansion[l] = held/v, slope/v
			r.expansionSlope[l] = curvature/v - r.expansion[l]*r.expansion[l]
		case r.settings.ConstantVolume:
			r.density[l] = held
		default:
			r.density[l] = held / (y[r.Species][l] * r.moles[l])
		}
		r.inverseDensity[l] = 1 / r.density[l]
	}
}

// derive sets f = y′. With derivatives, it prepares for linearisation.assemble.
func (r *reactor) derive(f, y []vec, derivatives bool) {
	n := r.Species
	r.setDensity(y)
	r.setState(y, r.density, r.moles)
	r.evaluate(derivatives)
	for k := range n {
		production := sum(r.Net.Of(k), r.value)
		f[k] = lanes.Mul(&production, &r.inverseDensity)
	}
	if r.settings.Driven {
		f[n+1] = lanes.Splat(1)
	}
	if r.settings.Isothermal {
		f[n] = vec{}
		return
	}
	work := r.flowWork()
	capacity, energy, moleRate := lanes.Dot(y[:n], r.capacity), lanes.Dot(f[:n], r.energy), lanes.Sum(f[:n])
	for l, temperature := range y[n] {
		r.heatCapacity[l] = capacity[l] + (work-1)*r.moles[l]
		f[n][l] = -temperature * (energy[l] + work*moleRate[l] + r.moles[l]*r.expansion[l]) / r.heatCapacity[l]
	}
}

// pressure is that of a lane's state when the volume is held or driven.
func (r *reactor) pressure(l int, state []float64, moles float64) float64 {
	v := 1.0
	if r.settings.Driven {
		v, _, _ = r.segment[l].At(state[r.Species+1])
	}
	return r.held[l] / v * moles * mechanism.GasConstant * state[r.Species]
}
