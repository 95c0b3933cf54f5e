package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/volume"
)

// reactor is the right-hand side: the chemistry, z′ = ω/ρ, and the terms of an engine.Reactor.
type reactor struct {
	chemistry
	kind              engine.Reactor
	terms             []term
	hasClock, hasPath bool
	// segment is the part of its path that each lane is on, and later the rest. No step crosses its End.
	segment [lanes.Width]volume.Segment
	later   [lanes.Width][]volume.Segment
	// chemical is the z′ of the chemistry alone, at the last call with derivatives.
	chemical []vec
	// At the last call: dt/dx in a plug flow and otherwise 1, and a wall's T·loss and its derivative by T − Tw.
	slowness, wallHeat, wallConductance vec
	state                               []float64 // scratch for one system
}

func newReactor(p *program, terms engine.Reactor, floor float64) *reactor {
	r := &reactor{chemistry: newChemistry(p, floor), kind: terms, hasClock: terms.HasClock(), hasPath: terms.HasPath(), slowness: one}
	r.state = make([]float64, p.StateSize(r.hasClock))
	for _, t := range terms {
		r.terms = append(r.terms, newTerms[t](emptyTerm{r}))
	}
	return r
}

// load gives a lane a system, and sets its y to the state at t = 0.
func (r *reactor) load(l int, j *engine.Job, system int, y []vec) {
	r.state[r.Species] = j.T[system]
	r.moles[l] = r.Moles(r.state, j.Y[system*r.Species:][:r.Species])
	lanes.Insert(y, l, r.state)
	if r.segment[l] = volume.Constant(0, 1); r.hasPath {
		path := j.Segments[j.FirstSegments[system]:]
		r.segment[l], r.later[l] = path[0], path[1:]
	}
	for _, t := range r.terms {
		t.start(l, j, system)
	}
	r.setFactors(l, j, system)
}

// followPath prepares a lane's y for a step from a time.
func (r *reactor) followPath(l int, time float64, y []vec) {
	for time >= r.segment[l].End {
		r.segment[l], r.later[l] = r.later[l][0], r.later[l][1:]
	}
	for _, t := range r.terms {
		t.follow(l, time, y)
	}
}

// setRates sets the gas and the rates of progress at y.
func (r *reactor) setRates(y []vec, derivatives bool) {
	r.moles, r.loss = r.Sum(y[:r.Species]), vec{}
	if derivatives {
		r.lossSlopes = slopes{}
	}
	for _, t := range r.terms {
		t.setGas(y, derivatives)
	}
	r.evaluate(y, derivatives)
}

// rightHandSide sets the change f = y′. With derivatives, it prepares for linearisation.assemble.
func (r *reactor) rightHandSide(j *structure, f, y []vec, derivatives bool) {
	r.setRates(y, derivatives)
	r.Apply(j.production, f, r.progress)
	r.sumHeat(f, j.active[:j.reacting])
	if derivatives {
		r.chemical = append(r.chemical[:0], f[:j.reacting]...)
	}
	for _, t := range r.terms {
		t.addRates(f, j)
	}
}

// sumHeatGo turns the ω of the reacting species in f into z′, and sets the gas's Σ e z′ and Σ z c.
//
//lanes:kernel sumHeat
func (c *chemistry) sumHeatGo(f []vec, reacting []int32) {
	var capacity, energy vec
	g, all := c.gas, c.species
	for k := range all {
		s := &all[k]
		for l := range lanes.Width {
			capacity[l] += s.concentration[l] * s.capacity[l]
		}
	}
	for i, k := range reacting {
		s, rate := &all[k], &f[i]
		for l := range lanes.Width {
			change := rate[l] * g.inverseDensity[l]
			rate[l] = change
			energy[l] += change * (s.energy[l] + g.flowWork[l])
		}
	}
	for l := range lanes.Width {
		g.heatCapacity[l], g.reactionHeat[l] = capacity[l]*g.inverseDensity[l]+g.moles[l]*g.flowWork[l], energy[l]
	}
}
