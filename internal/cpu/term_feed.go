package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// feed adds species and energy at constant rates, and so nothing to the Jacobian.
type feed struct {
	emptyTerm
	rates []vec // of z, by species
	power vec   // over R
}

func newFeed(e emptyTerm) feed { return feed{emptyTerm: e, rates: make([]vec, e.Species)} }

func (t *feed) addRates(f []vec, j *structure) { t.addFeed(f, j.active[:j.reacting]) }

// addFeedGo adds to z′, to Σ e z′ and to the loss.
//
//lanes:kernel addFeed
func (t *feed) addFeedGo(f []vec, active []int32) {
	g := t.gas
	heat := g.reactionHeat
	for i, k := range active {
		s, rate, to := &t.species[k], &t.rates[k], &f[i]
		for l := range lanes.Width {
			to[l] += rate[l]
			heat[l] += rate[l] * (s.energy[l] + g.flowWork[l])
		}
	}
	for l := range lanes.Width {
		g.reactionHeat[l] = heat[l]
		g.loss[l] -= t.power[l] * g.inverseT[l]
	}
}

// sources is the feed of a cell. Its z is per starting mass, so the equations of the density
// and of the energy hold as they are while the mass grows.
type sources struct{ feed }

func (t *sources) start(l int, j *engine.Job, system int) {
	for k, weight := range t.Weights {
		t.rates[k][l] = j.Source(system, k, t.Species) / weight
	}
	if t.power[l] = 0; j.EnergySources != nil {
		t.power[l] = j.EnergySources[system] / mechanism.GasConstant
	}
}

// inflow is the feed of a stirred reactor: its inlet over the residence time.
type inflow struct{ feed }

func (t *inflow) start(l int, j *engine.Job, system int) {
	inlet, tau := j.Inlets[system*(t.Species+1):], j.ResidenceTimes[system]
	for k := range t.rates {
		t.rates[k][l] = inlet[k] / tau
	}
	t.power[l] = inlet[t.Species] / tau
}
