package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
)

// plugFlow multiplies the rates by dt/dx, which is ρ over the mass flux.
type plugFlow struct {
	emptyTerm
	inverseFlux, velocity vec // the latter at the inlet
}

func (t *plugFlow) start(l int, j *engine.Job, system int) {
	t.inverseFlux[l], t.velocity[l] = 1/j.MassFluxes[system], j.Velocities[system]
}

func (t *plugFlow) addRates(f []vec, j *structure) {
	g := t.gas
	for l := range lanes.Width {
		slowness := g.density[l] * t.inverseFlux[l]
		t.slowness[l], f[j.reacting+1][l] = slowness, slowness*t.velocity[l]
		g.reactionHeat[l] *= slowness
		g.loss[l] *= slowness
	}
	t.ScaleTo(f[:j.reacting], t.slowness, f[:j.reacting])
}

func (t *plugFlow) addJacobian(a *linearisation, f []vec) { t.scaleJacobian(a, f) }

// scaleJacobianGo scales the rows of the species and the slopes of the loss. Each of those rates,
// and the clock's, then also grows with the density.
//
//lanes:kernel scaleJacobian
func (t *plugFlow) scaleJacobianGo(a *linearisation, f []vec) {
	g, slowness := t.gas, t.slowness
	density, loss, clockRate := &g.logDensitySlopes, &g.lossSlopes, &f[a.reacting+1]
	for _, place := range a.places {
		entry := place.In(a.Values)
		for l := range lanes.Width {
			entry[l] *= slowness[l]
		}
	}
	for k := range a.borders {
		columns, rate := &a.borders[k].columns, &f[k]
		for l := range lanes.Width {
			columns.byT.In(a.Values)[l] += rate[l] * density.byT[l]
			columns.byMoles.In(a.Values)[l] += rate[l] * density.byMoles[l]
		}
	}
	for l := range lanes.Width {
		heat := g.temperature[l] * g.loss[l]
		loss.byT[l] = slowness[l]*loss.byT[l] + heat*density.byT[l]
		loss.byMoles[l] = slowness[l]*loss.byMoles[l] + heat*density.byMoles[l]
		a.clockCorner.byT.In(a.Values)[l] = clockRate[l] * density.byT[l]
		a.clockCorner.byMoles.In(a.Values)[l] = clockRate[l] * density.byMoles[l]
	}
}
