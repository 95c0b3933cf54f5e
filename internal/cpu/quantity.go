package cpu

import (
	"context"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// Evaluate fills the job's Values. It may be called during Integrate.
func (b *Backend) Evaluate(ctx context.Context, j *engine.Job) error {
	quantities, dst := j.Quantities, j.Values
	var wanted [engine.KindCount]bool
	var last engine.Kind
	for _, q := range quantities {
		wanted[q.Kind], last = true, max(last, q.Kind)
	}
	wanted[engine.ProductionRate] = wanted[engine.ProductionRate] || wanted[engine.HeatRelease]
	if last < engine.ProductionRate {
		j = &engine.Job{Batch: engine.Batch{T: j.T, P: j.P, Y: j.Y}} // which has no factors to load
	}
	create := func() *evaluator { return newEvaluator(b.program()) }
	return b.evaluators.each(ctx, b.threads, j.Len(), create, func(e *evaluator, first int) {
		e.start(j, first, last)
		for kind, set := range setters {
			if wanted[kind] {
				set(e, e.values[kind])
			}
		}
		for l := range e.count {
			row := dst[(first+l)*len(quantities):][:len(quantities)]
			for i, q := range quantities {
				if row[i] = 0; q.Coefficient != 0 {
					row[i] = q.Coefficient * e.values[q.Kind][q.Index][l]
				}
			}
		}
	})
}

// evaluator finds the quantities of a group of systems.
type evaluator struct {
	probe
	job          *engine.Job
	first, count int
	// The gas has these too, but only with the rates, and rounded in another way.
	totalMoles, massDensity vec
	values                  [engine.KindCount][]vec
}

func newEvaluator(p *program) *evaluator {
	e := &evaluator{probe: newProbe(p, engine.Reactor{engine.ConstantPressure})}
	for kind := range engine.KindCount {
		members := 1
		switch kind {
		case engine.MassFraction, engine.MoleFraction, engine.Concentration, engine.ProductionRate:
			members = p.Species
		case engine.RateOfProgress:
			members = p.ReactionCount
		}
		allocate(members, &e.values[kind])
	}
	return e
}

// start loads a group, and does the work that the kinds up to the last one share.
func (e *evaluator) start(j *engine.Job, first int, last engine.Kind) {
	e.Narrow = j.Len()-first <= lanes.NarrowWidth
	e.expectScaling(j)
	e.job, e.first, e.count = j, first, e.loadGroup(j, first)
	for l := range e.Width() {
		e.density[l] = e.held[l] / (e.y[e.Species][l] * e.moles[l])
	}
	e.totalMoles, e.massDensity = e.moles, e.density
	switch {
	case last >= engine.ProductionRate:
		e.setRates(e.y, false)
	case last >= engine.Enthalpy:
		e.setState(e.y)
		e.setThermo(false)
	}
}

// setters fill in the members of each kind.
var setters = [engine.KindCount]func(e *evaluator, dst []vec){
	engine.Temperature:    func(e *evaluator, dst []vec) { dst[0] = e.y[e.Species] },
	engine.Pressure:       func(e *evaluator, dst []vec) { copy(dst[0][:e.count], e.job.P[e.first:]) },
	engine.MassFraction:   (*evaluator).setMassFractions,
	engine.Density:        func(e *evaluator, dst []vec) { dst[0] = e.massDensity },
	engine.MeanWeight:     func(e *evaluator, dst []vec) { e.perMole(dst, []vec{one}) },
	engine.MoleFraction:   func(e *evaluator, dst []vec) { e.perMole(dst, e.y) },
	engine.Concentration:  func(e *evaluator, dst []vec) { e.ScaleTo(dst, e.massDensity, e.y[:e.Species]) },
	engine.Enthalpy:       func(e *evaluator, dst []vec) { dst[0] = e.sumEnergies(e.y, 1, 1) },
	engine.InternalEnergy: func(e *evaluator, dst []vec) { dst[0] = e.sumEnergies(e.y, 0, 1) },
	engine.HeatCapacity:   (*evaluator).setHeatCapacity,
	engine.ProductionRate: func(e *evaluator, dst []vec) { e.Apply(e.production, dst, e.progress) },
	engine.HeatRelease:    func(e *evaluator, dst []vec) { dst[0] = e.sumEnergies(e.values[engine.ProductionRate], 1, -1) },
	engine.RateOfProgress: (*evaluator).setRatesOfProgress,
}

// setMassFractions keeps the bits of those that need no repair, so that a result reads the same as a quantity.
func (e *evaluator) setMassFractions(dst []vec) {
	n := e.Species
	for l := range e.count {
		y := e.job.Y[(e.first+l)*n:][:n]
		if !e.IsPhysical(y) {
			e.Physical(e.state[:n], y)
			y = e.state[:n]
		}
		lanes.Insert(dst, l, y)
	}
}

// perMole divides amounts per mass by Σ z.
func (e *evaluator) perMole(dst, perMass []vec) {
	for k := range dst {
		for l := range e.count {
			dst[k][l] = perMass[k][l] / e.totalMoles[l]
		}
	}
}

// sumEnergies is sign·Σ amounts[k]·(u[k] + flowWork·RT), for the molar internal energies u.
func (e *evaluator) sumEnergies(amounts []vec, flowWork, sign float64) (sum vec) {
	for k := range e.Species {
		for l := range e.count {
			sum[l] += sign * amounts[k][l] * (e.species[k].energy[l] + flowWork)
		}
	}
	for l := range e.count {
		sum[l] *= mechanism.GasConstant * e.temperature[l]
	}
	return sum
}

func (e *evaluator) setHeatCapacity(dst []vec) {
	dst[0] = vec{}
	for k := range e.Species {
		for l := range e.count {
			dst[0][l] += mechanism.GasConstant * e.y[k][l] * (e.species[k].capacity[l] + 1)
		}
	}
}

// setRatesOfProgress gathers the rows of each reaction.
func (e *evaluator) setRatesOfProgress(dst []vec) {
	clear(dst)
	for row, source := range e.Sources {
		sign := 1.0
		if source.Reverse != source.Negated {
			sign = -1
		}
		for l := range e.count {
			dst[source.Reaction][l] += sign * e.progress[row][l]
		}
	}
}
