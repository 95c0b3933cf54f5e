// Package job is what the solver asks of a back end. The structs that cross to a
// GPU are laid out as their namesakes in job.cuh.
package job

import (
	"context"

	"github.com/exp4/exp4/internal/ignition"
	"github.com/exp4/exp4/internal/volume"
	"github.com/exp4/exp4/log"
)

// Backend integrates the systems of one mechanism under one Settings. It serves
// one call at a time.
type Backend interface {
	Integrate(context.Context, *Job) error
	// ProductionRates fills a row of rates, in kmol/m³/s, for each state.
	ProductionRates(ctx context.Context, states States, rates []float64) error
	// BatchSize is a number of systems that keeps the device full.
	BatchSize() int
	Close() error
}

// Method is exp4.Method.
type Method int

// The methods.
const (
	Exp4 Method = iota
	Rodas4
)

// Settings is the method, the reactor and the error control.
type Settings struct {
	Method                     Method
	ConstantVolume, Isothermal bool
	// Driven reactors have ConstantVolume set, and follow Job.Volumes.
	Driven     bool
	RTol, ATol float64
	// MaxSteps is 0 if only a system that has stalled is given up.
	MaxSteps int
	// FixedStep, if positive, turns step control off. It measures the order.
	FixedStep float64
}

// Conservative reports whether the reactor keeps its enthalpy or internal energy.
func (s Settings) Conservative() bool { return !s.Isothermal && !s.Driven }

// Watch completes an event for this reactor.
func (s Settings) Watch(event ignition.Event) ignition.Watch {
	return ignition.Watch{Event: event, Isothermal: s.Isothermal, Driven: s.Driven, RTol: s.RTol}
}

// States has a temperature, a pressure and a row of mass fractions per system.
type States struct {
	T, P, Y []float64
	Scaling Scaling
}

// Len is the number of systems.
func (s States) Len() int { return len(s.T) }

// Slice gives the systems from one index up to another.
func (s States) Slice(from, to int) States {
	species, reactions := len(s.Y)/s.Len(), len(s.Scaling.Rows)/s.Len()
	scaling := Scaling{s.Scaling.Common, cut(s.Scaling.Single, from, to), cut(s.Scaling.Rows, from*reactions, to*reactions)}
	return States{s.T[from:to], s.P[from:to], s.Y[from*species : to*species], scaling}
}

// Job is a batch and what to do with it. Its slices have an entry per system;
// the optional ones may be nil.
type Job struct {
	States
	Until float64
	// Overwrite replaces the state of each system that does not fail.
	Overwrite bool
	Volumes   volume.Paths
	// StepSizes has the first step to try; the controller replaces one below SmallestStep.
	StepSizes []float64

	Event ignition.Event
	// Targets take the place of Event, which must still be of some kind, and of Until.
	Targets []ignition.Target

	Outcomes    []Outcome
	Findings    []ignition.Finding // if there is an Event
	Diagnostics []Diagnostics      // optional
	Worst       Diagnostics        // of Diagnostics, over the systems that did not fail

	// Logged is 1 for the systems whose attempts go to OnSteps, with the index in
	// the job as System. Those of one system come in order.
	Logged  []byte
	OnSteps func([]log.Step)
	// OnArc, if set, gets each accepted step of a job of one system.
	OnArc func(Arc) error
	// Progress, if set, is told how many more systems have finished.
	Progress func(int)
}

// Slice gives the job of the systems from one index up to another.
func (j *Job) Slice(from, to int) Job {
	part := *j
	part.States, part.Outcomes = j.States.Slice(from, to), cut(j.Outcomes, from, to)
	part.Volumes.First, part.Targets = cut(j.Volumes.First, from, to), cut(j.Targets, from, to)
	part.Findings, part.Diagnostics = cut(j.Findings, from, to), cut(j.Diagnostics, from, to)
	part.Logged, part.StepSizes = cut(j.Logged, from, to), cut(j.StepSizes, from, to)
	return part
}

// Target is what a system of a job with an Event looks for.
func (j *Job) Target(system int) ignition.Target {
	if j.Targets != nil {
		return j.Targets[system]
	}
	return ignition.Target{Event: j.Event, Until: j.Until}
}

func cut[T any](optional []T, from, to int) []T {
	if optional == nil {
		return nil
	}
	return optional[from:to]
}

// Status is exp4.Status.
type Status int32

// The statuses.
const (
	OK Status = iota
	NoIgnition
	TooManySteps
	StepTooSmall
	NotFinite
	NoEvent
)

// Failed reports whether the system has no result.
func (s Status) Failed() bool { return s != OK && s != NoIgnition && s != NoEvent }

// Outcome is exp4.Outcome.
type Outcome struct {
	Status          Status
	Steps, Rejected int32
	Krylov          [3]int32
	Time, StepSize  float64
}

// Diagnostics is exp4.Diagnostics.
type Diagnostics struct{ ElementDrift, EnergyDrift, LowestY float64 }

// Worse takes the worse of each figure.
func (d Diagnostics) Worse(other Diagnostics) Diagnostics {
	return Diagnostics{
		max(d.ElementDrift, other.ElementDrift), max(d.EnergyDrift, other.EnergyDrift), min(d.LowestY, other.LowestY),
	}
}

// Flawless is where a search for the worst Diagnostics starts.
var Flawless = Diagnostics{LowestY: 1}

// Arc is an accepted step: the state at Start + θ H is Σ Cubic[i] θⁱ, and Last
// at End. The slices are only valid during the call that is given them.
type Arc struct {
	Start, H, End float64
	Cubic         [4][]float64
	Last          []float64
}

// MostValues bounds the mass fractions in a batch of Backend.BatchSize systems.
const MostValues = 1 << 23
