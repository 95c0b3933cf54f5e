package cpu

import (
	"context"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
)

// ProductionRates evaluates the rate laws as written, without the floor of kinetics.Power.
func (b *Backend) ProductionRates(ctx context.Context, states job.States, rates []float64) error {
	if lanes.ErrSet != nil {
		return lanes.ErrSet
	}
	groups := (states.Len() + lanes.Width - 1) / lanes.Width
	workers, n := min(b.threads, groups), b.tables.Species
	return job.InParallel(workers, func(worker int) error {
		r := newProbe(b.program())
		for g := worker; g < groups && ctx.Err() == nil; g += workers {
			first := g * lanes.Width
			part := states.Slice(first, min(first+lanes.Width, states.Len()))
			r.load(part)
			r.Apply(r.production, r.y, r.progress)
			for l := range part.Len() {
				lanes.Extract(rates[(first+l)*n:], r.y[:n], l)
			}
		}
		return ctx.Err()
	})
}

// probe is a reactor that is only evaluated.
type probe struct {
	reactor
	y     []vec
	state []float64
}

func newProbe(p *program) *probe {
	return &probe{newReactor(p, &job.Settings{}, 0), make([]vec, p.Species+1), make([]float64, p.Species+1)}
}

// load evaluates a state in every lane, repeating the last of too few states.
func (p *probe) load(states job.States) {
	n := p.Species
	p.expectScaling(states.Scaling)
	for l := range lanes.Width {
		i := min(l, states.Len()-1)
		p.state[n] = states.T[i]
		p.hold(l, states.T[i], states.P[i], p.Moles(p.state, states.Y[i*n:][:n]))
		lanes.Insert(p.y, l, p.state)
		p.setFactors(l, states.Scaling, i)
	}
	p.setDensity(p.y)
	p.evaluate(p.y, false)
}

// RateConstants gives each reaction's forward and reverse rate coefficient at one
// state, with its third body's concentration where it has one. The reverse one of
// an irreversible reaction is 0.
func RateConstants(t *kinetics.Tables, temperature, pressure float64, y []float64) (forward, reverse []float64) {
	p := newProbe(newProgram(t))
	p.load(job.States{T: []float64{temperature}, P: []float64{pressure}, Y: y})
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
