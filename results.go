package exp4

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/internal/engine"
)

// Results has one entry per system in each of its slices.
type Results struct {
	Outcomes []Outcome
	// Delays is filled by Ignite alone.
	Delays []Delay
	// Diagnostics, and Worst over the systems that did not fail, are filled if
	// Options.Diagnostics is set.
	Diagnostics []Diagnostics
	Worst       Diagnostics
}

// Outcome is the account of one system's integration: its Status, its accepted Steps and
// Rejected ones, the sums of its Krylov sizes, and the Time and StepSize at which it ended.
type Outcome = engine.Outcome

// Status says how a system ended. Its methods are String, Failed, NoDelay and Remedy.
type Status = engine.Status

// NoIgnition and NoEvent are results without a delay: the mixture has not reacted, or it has
// and the signal has no such event. Oscillating is that of a stirred reactor which never
// settles. Every other status but OK is a failure.
const (
	OK           Status = engine.OK
	NoIgnition   Status = engine.NoIgnition
	TooManySteps Status = engine.TooManySteps
	StepTooSmall Status = engine.StepTooSmall
	NotFinite    Status = engine.NotFinite
	NoEvent      Status = engine.NoEvent
	NotConverged Status = engine.NotConverged
	Depleted     Status = engine.Depleted
	Oscillating  Status = engine.Oscillating
)

// Delay holds a system's ignition delays in s, NaN where there is none.
type Delay struct{ Main, FirstStage float64 }

// Diagnostics measures what an exact solution would conserve, by ElementDrift, EnergyDrift and LowestY.
type Diagnostics = engine.Diagnostics

// results is given the mass fractions that the job started from.
func (s *Solver) results(j *engine.Job, given []float64) Results {
	results := Results{Outcomes: j.Outcomes, Diagnostics: j.Diagnostics}
	if j.Diagnostics == nil {
		return results
	}
	worst := Diagnostics{LowestY: 1}
	if !s.settings.Reactor.Conservative() {
		worst.EnergyDrift = math.NaN()
	}
	for i := range j.Diagnostics {
		d := &j.Diagnostics[i]
		if s.settings.Reactor.Fed() {
			d.ElementDrift = math.NaN()
		}
		if !s.settings.Reactor.Conservative() {
			d.EnergyDrift = math.NaN()
		}
		if j.Outcomes[i].Steps == 0 { // a device looks only at the ends of steps
			y := given[i*s.tables.Species:][:s.tables.Species]
			d.LowestY = floats.Min(y) / floats.Sum(y)
		}
		if !j.Outcomes[i].Status.Failed() {
			worst.ElementDrift = max(worst.ElementDrift, d.ElementDrift)
			worst.EnergyDrift = max(worst.EnergyDrift, d.EnergyDrift)
			worst.LowestY = min(worst.LowestY, d.LowestY)
		}
	}
	results.Worst = worst
	return results
}
