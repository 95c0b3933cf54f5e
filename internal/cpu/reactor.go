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
	segment  [lanes.Width]volume.Segment
}

func newReactor(p *program, s *job.Settings) reactor {
	r := reactor{chemistry: newChemistry(p, kinetics.FloorTolerances*s.ATol), settings: s}
	if !s.ConstantVolume {
		r.flowWork = lanes.Splat(1)
	}
	return r
}

// hold sets what a lane keeps constant, from its initial state.
func (r *reactor) hold(l int, temperature, pressure, moles float64) {
	r.held[l] = pressure / mechanism.GasConstant
	if r.settings.ConstantVolume {
		r.held[l] /= temperature * moles
	}
	r.segment[l] = volume.Constant(0, 1)
}

func (r *reactor) setDensity(y []vec) {
	r.moles = lanes.Sum(y[:r.Species])
	switch {
	case r.settings.Driven:
		for l, held := range &r.held {
			v, slope, curvature := r.segment[l].At(y[r.Species+1][l])
			r.density[l], r.expansion[l] = held/v, slope/v
			r.expansionSlope[l] = curvature/v - r.expansion[l]*r.expansion[l]
		}
	case r.settings.ConstantVolume:
		r.density = r.held
	default:
		r.keepPressure(&y[r.Species])
	}
}

// keepPressureGo sets the density.
//
//lanes:kernel keepPressure
func (s *gas) keepPressureGo(temperature *vec) {
	for l := range lanes.Width {
		s.density[l] = s.held[l] / (temperature[l] * s.moles[l])
	}
}

// derive sets f = y′. With derivatives, it prepares for linearisation.assemble.
func (r *reactor) derive(f, y []vec, derivatives bool) {
	n := r.Species
	r.setDensity(y)
	r.evaluate(y, derivatives)
	r.production.Apply(f, r.progress)
	r.balance(f[:n+1], y)
	if r.settings.Driven {
		f[n+1] = lanes.Splat(1)
	}
	if r.settings.Isothermal {
		f[n] = vec{}
	}
}

// balanceGo turns the ω in f into z′, and sets T′ after them.
//
//lanes:kernel balance
func (c *chemistry) balanceGo(f, y []vec) {
	var capacity, energy vec
	g, n := c.gas, len(f)-1
	for k := range n {
		s, rate, z := &c.species[k], &f[k], &y[k]
		for l := range lanes.Width {
			change := rate[l] * g.inverseDensity[l]
			rate[l] = change
			capacity[l] += z[l] * (s.capacity[l] + g.flowWork[l])
			energy[l] += change * (s.energy[l] + g.flowWork[l])
		}
	}
	g.heatCapacity = capacity
	for l := range lanes.Width {
		f[n][l] = -g.temperature[l] * (energy[l] + g.moles[l]*g.expansion[l]) / capacity[l]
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
