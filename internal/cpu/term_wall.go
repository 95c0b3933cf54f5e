package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// wall takes the heat H (T − Tw)/ρ from each kg of gas.
type wall struct {
	emptyTerm
	conductance, wallTemperature vec // H/R and Tw
}

func (t *wall) start(l int, j *engine.Job, system int) {
	t.conductance[l], t.wallTemperature[l] = j.HeatLoss/mechanism.GasConstant, j.WallTemperatures[system]
}

func (t *wall) setGas(y []vec, derivatives bool) {
	g, temperature := t.gas, &y[t.Species]
	for l := range lanes.Width {
		perKelvin := t.conductance[l] / g.density[l]
		heat := perKelvin * (temperature[l] - t.wallTemperature[l])
		g.loss[l] += heat / temperature[l]
		if derivatives {
			t.wallHeat[l], t.wallConductance[l] = heat, perKelvin
			g.lossSlopes.byT[l] += perKelvin - heat*g.logDensitySlopes.byT[l]
			g.lossSlopes.byClock[l] -= heat * g.logDensitySlopes.byClock[l]
			g.lossSlopes.byMoles[l] -= heat * g.logDensitySlopes.byMoles[l]
		}
	}
}
