package cpu

import "github.com/exp4/exp4/internal/cpu/lanes"

// drivenVolume has ρ = ρ0 V0/V for a V that follows the clock. The gas loses the work T Σ z·V′/V.
type drivenVolume struct{ constantVolume }

// follow has the clock count from the start of the segment.
func (t *drivenVolume) follow(l int, time float64, y []vec) {
	y[t.Species+1][l] = time - t.segment[l].Start
}

func (t *drivenVolume) setGas(y []vec, _ bool) {
	g, temperature, clock := t.gas, &y[t.Species], &y[t.Species+1]
	for l := range lanes.Width {
		v, slope, curvature := t.segment[l].At(clock[l])
		expansion := slope / v
		g.density[l], g.logDensitySlopes.byClock[l] = g.held[l]/v, -expansion
		g.loss[l] += g.moles[l] * expansion
		g.lossSlopes.byT[l] += g.moles[l] * expansion
		g.lossSlopes.byClock[l] += temperature[l] * g.moles[l] * (curvature/v - expansion*expansion)
		g.lossSlopes.byMoles[l] += temperature[l] * expansion
	}
}

func (t *drivenVolume) addRates(f []vec, j *structure) { f[j.reacting+1] = one }
