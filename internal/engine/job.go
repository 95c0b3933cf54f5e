// Package engine describes the problem that both back ends solve: a Job of systems, their
// Reactor, the Method and the control of its steps.
//
// The structs that cross to a GPU are laid out as their namesakes in job.cuh.
package engine

import (
	"context"
	"slices"

	"github.com/exp4/exp4/internal/engine/ignition"
	"github.com/exp4/exp4/internal/engine/volume"
	"github.com/exp4/exp4/log"
)

// Backend integrates the systems of one mechanism under one Settings. It serves
// one call at a time.
type Backend interface {
	Integrate(context.Context, *Job) error
	// Evaluate fills the job's Values.
	Evaluate(context.Context, *Job) error
	// BatchSize is a number of systems that keeps the device full.
	BatchSize() int
	Close() error
}

// MaxBatchValues bounds the mass fractions in a batch of Backend.BatchSize systems.
const MaxBatchValues = 1 << 23

// Settings is the method, the reactor and the error control.
type Settings struct {
	Method     *Method
	Reactor    Reactor
	RTol, ATol float64
	// MaxSteps is 0 if only a system that has stalled is given up.
	MaxSteps int
	// StoredValues bounds the steps times the size of the state in all the Histories of a job.
	// A system that passes it alone has TooManySteps.
	StoredValues int
	// FixedStep, if positive, turns step control off. It measures the order.
	FixedStep float64
}

// Job is a batch, how far to take it, and what to report. A back end has an observer for each report.
type Job struct {
	Batch
	// Until is the time at which a system ends, unless it has an entry in Durations.
	Until float64
	// CommonFactors scales each reaction in all systems. It may be nil.
	CommonFactors []float64
	// A driven volume or a temperature profile follows the Segments from its system's entry in FirstSegments on. That
	// path starts at t = 0, and its last segment never ends.
	Segments      []volume.Segment
	FirstSegments []int32
	// A Wall takes HeatLoss watts per m³ and per kelvin above the system's entry in WallTemperatures.
	HeatLoss         float64
	WallTemperatures []float64
	// Inlets has the z, and then the h/R per mass, of what feeds each stirred reactor.
	Inlets []float64
	// MassFluxes has the ρ·u of each plug flow.
	MassFluxes []float64

	// Outcomes is always filled, and Progress, if set, told how many more systems have finished.
	Outcomes []Outcome
	Progress func(int)
	// Overwrite replaces the state of each system that does not fail.
	Overwrite bool
	// Events, unless nil, gets the time of the Event in each system. Targets, unless nil, gives
	// each system an event and an end of its own.
	Event   ignition.Event
	Targets []ignition.Target
	Events  []ignition.EventResult
	// SampleTimes, unless nil, rise to Until. The sampled columns get each system's state
	// at each of those times, and NaN at those that it fails to reach.
	SampleTimes                  []float64
	SampledT, SampledP, SampledY []float64
	SampledClocks                []float64 // may be nil
	// FirstSample, unless 0, is the first positive time at which the dense output is read.
	FirstSample float64
	// Diagnostics is filled unless it is nil.
	Diagnostics []Diagnostics
	// Logged is 1 for the systems whose attempts go to OnSteps. Those of one system come in order.
	Logged  []byte
	OnSteps func([]log.Step)
	// OnInterpolant, if set, gets each accepted step of a job of one system.
	OnInterpolant func(Interpolant) error
	// Histories is filled unless it is nil. Only the CPU stores them.
	Histories []History
	// Values has a row of the Quantities for each system.
	Quantities []Quantity
	Values     []float64
}

// jobColumns declares the columns that a Job has beyond those of its Batch.
var jobColumns = []Column{
	column("first_segments", Input, func(j *Job) *[]int32 { return &j.FirstSegments }, one, nil),
	column("wall_temperatures", Input, func(j *Job) *[]float64 { return &j.WallTemperatures }, one, nil),
	column("inlets", Input, func(j *Job) *[]float64 { return &j.Inlets }, perState, nil),
	column("mass_fluxes", Input, func(j *Job) *[]float64 { return &j.MassFluxes }, one, nil),
	column("targets", Input, func(j *Job) *[]ignition.Target { return &j.Targets }, one, nil),
	column("logged", Input, func(j *Job) *[]byte { return &j.Logged }, one, nil),
	column("outcomes", Output, func(j *Job) *[]Outcome { return &j.Outcomes }, one, nil),
	column("events", Output, func(j *Job) *[]ignition.EventResult { return &j.Events }, one, nil),
	column("diagnostics", Output, func(j *Job) *[]Diagnostics { return &j.Diagnostics }, one, nil),
	column("sampled_T", Output, func(j *Job) *[]float64 { return &j.SampledT }, perSample, nil),
	column("sampled_P", Output, func(j *Job) *[]float64 { return &j.SampledP }, perSample, nil),
	column("sampled_Y", Output, func(j *Job) *[]float64 { return &j.SampledY }, perSampleAndSpecies, nil),
	column("sampled_clocks", Output, func(j *Job) *[]float64 { return &j.SampledClocks }, perSample, nil),
	column("histories", HostOnly, func(j *Job) *[]History { return &j.Histories }, one, nil),
	column("values", Output, func(j *Job) *[]float64 { return &j.Values }, perQuantity, nil),
}

// End is the time at which a system ends.
func (j *Job) End(system int) float64 {
	if j.Durations != nil {
		return j.Durations[system]
	}
	return j.Until
}

// Source is that of one of some species in a system.
func (j *Job) Source(system, k, species int) float64 {
	if j.Sources == nil {
		return 0
	}
	return j.Sources[system*species+k]
}

// Target is what a system of a job with Events looks for.
func (j *Job) Target(system int) ignition.Target {
	if j.Targets != nil {
		return j.Targets[system]
	}
	return ignition.Target{Event: j.Event, Until: j.Until}
}

// ReadsSpecies reports whether a sample or an event reads some system's species between its steps.
func (j *Job) ReadsSpecies() bool {
	if j.Targets != nil {
		return slices.ContainsFunc(j.Targets, func(t ignition.Target) bool { return !t.Signal.OfState() })
	}
	return j.FirstSample > 0 || j.Events != nil && !j.Event.Signal.OfState()
}

// Interpolant is the dense output of an accepted step: the state at Start + θ H is
// Σ Coefficients[i] θⁱ, and Last at End. The slices are only valid during the call that is given them.
type Interpolant struct {
	Start, H, End float64
	Coefficients  [][]float64
	Last          []float64
}

// At sets the first components of the state to those at a time within the step.
func (p *Interpolant) At(state []float64, t float64) {
	theta, degree := (t-p.Start)/p.H, len(p.Coefficients)-1
	term := func(power int) []float64 { return p.Coefficients[power][:len(state)] }
	higher := term(degree)
	for power := degree - 1; power >= 3; power-- {
		for i, c := range term(power) {
			state[i] = c + theta*higher[i]
		}
		higher = state
	}
	// Every dense output is at least a cubic, and one pass over that is quicker than three.
	c0, c1, c2 := term(0), term(1), term(2)
	for i, c3 := range higher {
		state[i] = c0[i] + theta*(c1[i]+theta*(c2[i]+theta*c3))
	}
}
