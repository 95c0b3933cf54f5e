package cpu

import (
	"github.com/exp4/exp4/internal/job"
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

func newReactor(p *program, s *job.Settings, floor float64) reactor {
	r := reactor{chemistry: newChemistry(p, floor), settings: s}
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
	r.moles = r.Sum(y[:r.Species])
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
func (c *chemistry) keepPressureGo(temperature *vec) {
	s := c.gas
	for l := range lanes.Width {
		s.density[l] = s.held[l] / (temperature[l] * s.moles[l])
	}
}

// derive sets the change f = y′. With derivatives, it prepares for linearisation.assemble.
func (r *reactor) derive(j *structure, f, y []vec, derivatives bool) {
	r.setDensity(y)
	r.evaluate(y, derivatives)
	r.Apply(j.production, f, r.progress)
	r.balance(f, j.moving[:j.heat])
	if r.settings.Driven {
		f[j.heat+1] = lanes.Splat(1)
	}
	if r.settings.Isothermal {
		f[j.heat] = vec{}
	}
}

// balanceGo turns the ω of the moving species in f into z′, and sets T′ after them.
//
//lanes:kernel balance
func (c *chemistry) balanceGo(f []vec, moving []int32) {
	var capacity, energy vec
	g, all := c.gas, c.species
	for k := range all {
		s := &all[k]
		for l := range lanes.Width {
			capacity[l] += s.concentration[l] * s.capacity[l]
		}
	}
	for i, k := range moving {
		s, rate := &all[k], &f[i]
		for l := range lanes.Width {
			change := rate[l] * g.inverseDensity[l]
			rate[l] = change
			energy[l] += change * (s.energy[l] + g.flowWork[l])
		}
	}
	warming := &f[len(moving)]
	for l := range lanes.Width {
		g.heatCapacity[l] = capacity[l]*g.inverseDensity[l] + g.moles[l]*g.flowWork[l]
		warming[l] = -g.temperature[l] * (energy[l] + g.moles[l]*g.expansion[l]) / g.heatCapacity[l]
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
