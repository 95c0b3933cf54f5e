package cpu

import (
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// RateConstants gives each reaction's forward and reverse rate coefficient at one
// state, with its third body's concentration where it has one. The reverse one of
// an irreversible reaction is 0.
func RateConstants(t *kinetics.Tables, temperature, pressure float64, y []float64) (forward, reverse []float64) {
	p := newProbe(newProgram(t), engine.Reactor{engine.ConstantPressure})
	p.loadGroup(&engine.Job{Batch: engine.Batch{T: []float64{temperature}, P: []float64{pressure}, Y: y}}, 0)
	p.setRates(p.y, false)
	forward, reverse = make([]float64, t.ReactionCount), make([]float64, t.ReactionCount)
	for i, r := range p.reactions {
		k, source := r.rate.scale*p.coefficients[r.rate.index][0], t.Sources[i]
		if source.Reverse {
			reverse[source.Reaction] = k
			continue
		}
		forward[source.Reaction] = k
		if r.reversible {
			inverseKc, _ := p.equilibrium(&r)
			reverse[source.Reaction] = k * inverseKc[0]
		}
	}
	return forward, reverse
}
