package exp4

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// Reactor says what a system holds constant, and what flows through it.
type Reactor int

// The reactors are adiabatic unless the Options say otherwise.
const (
	ConstantPressure Reactor = iota
	ConstantVolume
	// DrivenVolume follows each system's entry in Batch.Volumes.
	DrivenVolume
	// Stirred is a perfectly stirred reactor of constant pressure and mass, with Batch.ResidenceTimes.
	Stirred
	// PlugFlow is a tube of one cross-section at constant pressure, with Batch.Velocities.
	PlugFlow
)

// maxHeatLoss, in W/m³/K, cools a gas within a picosecond.
const maxHeatLoss = 1e18

func (o Options) drivesVolume() bool { return len(o.VolumeHistory) > 0 || o.PressureRise != 0 }

// reactor gives the terms that the options ask for.
func (o Options) reactor() (terms engine.Reactor) {
	driven, profiled := o.Reactor == DrivenVolume || o.drivesVolume(), len(o.TemperatureProfile) > 0
	for _, choice := range []struct {
		term   *engine.Term
		wanted bool
	}{
		{engine.ConstantPressure, !driven && o.Reactor != ConstantVolume},
		{engine.ConstantVolume, !driven && o.Reactor == ConstantVolume},
		{engine.DrivenVolume, driven},
		{engine.Sources, o.Sources},
		{engine.Inflow, o.Reactor == Stirred},
		{engine.Wall, o.HeatLoss > 0},
		{engine.PlugFlow, o.Reactor == PlugFlow},
		{engine.EnergyEquation, !o.Isothermal && !profiled},
		{engine.Isothermal, o.Isothermal},
		{engine.TemperatureProfile, profiled},
		{engine.Outflow, o.Reactor == Stirred},
	} {
		if choice.wanted {
			terms = append(terms, choice.term)
		}
	}
	return terms
}

// checkReactor refuses options that describe no reactor.
func (o Options) checkReactor() error {
	flows, profiled := o.Reactor == Stirred || o.Reactor == PlugFlow, len(o.TemperatureProfile) > 0
	switch {
	case o.Reactor < ConstantPressure || o.Reactor > PlugFlow:
		return engine.InputErrorf("unknown reactor %d", o.Reactor)
	case flows && (o.drivesVolume() || o.Sources):
		return engine.InputErrorf("a stirred reactor or a plug flow can have neither a driven volume nor sources")
	case profiled && (o.Reactor != PlugFlow || o.Isothermal):
		return engine.InputErrorf("a temperature profile needs a plug flow that is not isothermal")
	case !(o.HeatLoss >= 0 && o.HeatLoss <= maxHeatLoss):
		return engine.InputErrorf("the heat loss %g W/m³/K is not between 0 and %g", o.HeatLoss, maxHeatLoss)
	case o.HeatLoss > 0 && (o.Isothermal || profiled):
		return engine.InputErrorf("a heat loss needs the energy equation, but this reactor's temperature is given")
	case o.WallTemperature != 0 && !engine.Positive(o.WallTemperature):
		return engine.InputErrorf("the wall temperature %g K must be positive and finite", o.WallTemperature)
	}
	if err := checkProfile(o.TemperatureProfile); err != nil {
		return err
	}
	return Volume{History: o.VolumeHistory, PressureRise: o.PressureRise}.Validate(0)
}

var errNoSources = engine.InputErrorf("a batch with sources needs a solver with the option of sources")

// checkTermInputs refuses a batch that lacks a column which the reactor needs, or has one that it would ignore.
func (s *Solver) checkTermInputs(j *engine.Job) error {
	switch o := s.options; {
	case j.Len() == 0:
	case (j.Sources != nil || j.EnergySources != nil) && !o.Sources:
		return errNoSources
	case (j.ResidenceTimes != nil) != (o.Reactor == Stirred) || (j.InletT != nil || j.InletY != nil) && o.Reactor != Stirred:
		return engine.InputErrorf("a stirred reactor needs residence times, and no other takes those or an inlet")
	case (j.Velocities != nil) != (o.Reactor == PlugFlow):
		return engine.InputErrorf("a plug flow needs velocities, and no other reactor takes them")
	case (j.MassFluxes != nil) != (o.Reactor == PlugFlow):
		return engine.InputErrorf("a plug flow is followed along its tube, and not in time")
	}
	if i, err := s.CheckSources(j.Batch, j.Until); err != nil {
		return engine.InputErrorf("system %d: %v", j.Offset+i+1, err)
	}
	return nil
}

// CheckSources finds the first system of a well-formed batch, counted from 0, whose sources Advance would refuse.
func (s *Solver) CheckSources(b Batch, dt float64) (system int, err error) {
	if i := slices.IndexFunc(b.EnergySources, func(source float64) bool { return source != 0 }); i >= 0 && s.options.Isothermal {
		return i, engine.InputErrorf("an isothermal reactor cannot have a source of energy")
	}
	n := s.tables.Species
	for i := range len(b.Sources) / n {
		gain := 0.0
		for _, source := range b.Sources[i*n:][:n] {
			gain += source
		}
		if b.Durations != nil {
			dt = b.Durations[i]
		}
		if !engine.Positive(1+gain*dt) || math.IsInf(gain, 0) {
			return i, engine.InputErrorf("its sources add up to %g/s, which empties it within %g s", gain, dt)
		}
	}
	return 0, nil
}

// addTermInputs gives a job what its reactor's terms derive from the batch and the options.
func (s *Solver) addTermInputs(j *engine.Job) {
	inletT, inletY, n := j.T, j.Y, s.tables.Species
	if j.InletT != nil {
		inletT = j.InletT
	}
	if j.InletY != nil {
		inletY = j.InletY
	}
	if j.HeatLoss = s.options.HeatLoss; j.HeatLoss > 0 {
		if j.WallTemperatures = slices.Clone(inletT); s.options.WallTemperature > 0 {
			j.WallTemperatures = slices.Repeat([]float64{s.options.WallTemperature}, j.Len())
		}
	}
	if s.options.Reactor == Stirred {
		j.Inlets = make([]float64, j.Len()*(n+1))
		for i, temperature := range inletT {
			inlet := j.Inlets[i*(n+1):][:n+1]
			s.tables.Moles(inlet, inletY[i*n:][:n])
			inlet[n] = enthalpy(s.tables.Thermo, temperature, inlet[:n])
		}
	}
}

// enthalpy is h/R per mass, for the amounts z per mass.
func enthalpy(species []mechanism.Species, temperature float64, z []float64) (sum float64) {
	for k, moles := range z {
		if moles != 0 {
			_, h, _ := species[k].Properties(temperature)
			sum += moles * h * temperature
		}
	}
	return sum
}
