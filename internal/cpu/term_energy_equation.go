package cpu

import "github.com/exp4/exp4/internal/cpu/lanes"

// energyEquation has T′ = −T (Σ e z′ + loss) / Σ z c, with e = h/RT and c = cp/R at constant
// pressure, and u/RT and cv/R otherwise.
type energyEquation struct{ emptyTerm }

// addRatesGo sets T′.
//
//lanes:kernel addRates
func (t *energyEquation) addRatesGo(f []vec, j *structure) {
	g, rate := t.gas, &f[j.reacting]
	for l := range lanes.Width {
		rate[l] = -g.temperature[l] * (g.reactionHeat[l] + g.loss[l]) / g.heatCapacity[l]
	}
}

// addJacobianGo sets heating and the energy, and the row of T to the derivatives of T′ at a fixed z′.
//
//lanes:kernel addJacobian
func (t *energyEquation) addJacobianGo(a *linearisation, f []vec) {
	var scale, byT, energy vec
	g, all, temperatureRate := t.gas, t.species, f[a.reacting]
	for k := range all {
		s := &all[k]
		for l := range lanes.Width {
			byT[l] += s.concentration[l] * s.capacitySlope[l]
			energy[l] += s.concentration[l] * s.energy[l]
		}
	}
	for l := range lanes.Width {
		g.energy[l] = g.temperature[l] * (energy[l]*g.inverseDensity[l] + g.moles[l]*g.flowWork[l])
		scale[l], byT[l] = -1/g.heatCapacity[l], byT[l]*g.inverseDensity[l]*temperatureRate[l]
	}
	for i, k := range a.active[:a.reacting] {
		s, rate, entry, heating := &all[k], &f[i], a.borders[i].temperatureRow.In(a.Values), &a.heating[i]
		for l := range lanes.Width {
			capacity := s.capacity[l] + g.flowWork[l]
			entry[l] = scale[l] * temperatureRate[l] * capacity
			byT[l] += capacity * rate[l]
			heating[l] = -scale[l] * g.temperature[l] * (s.energy[l] + g.flowWork[l])
		}
	}
	for l := range lanes.Width {
		a.corner.byT.In(a.Values)[l] = scale[l] * (byT[l] + g.lossSlopes.byT[l])
		a.corner.byMoles.In(a.Values)[l] = scale[l] * g.lossSlopes.byMoles[l]
		if t.hasClock {
			a.corner.byClock.In(a.Values)[l] = scale[l] * g.lossSlopes.byClock[l]
		}
	}
}
