package exp4

// Status says how a system ended.
type Status int32

// NoIgnition and NoEvent are results without a delay: the mixture has not reacted, or it has
// and the signal has no such event. Every other status but OK is a failure.
const (
	OK Status = iota
	NoIgnition
	TooManySteps
	StepTooSmall
	NotFinite
	NoEvent
)

var statusTexts = [...]struct{ name, remedy string }{
	OK:           {"ok", ""},
	NoIgnition:   {"no-ignition", ""},
	TooManySteps: {"too-many-steps", "the system has stalled or reached its step limit; allow more steps, or change the tolerances"},
	StepTooSmall: {"step-too-small", "time no longer advances; try a smaller atol, and check the state against the mechanism's range"},
	NotFinite:    {"not-finite", "the rates are NaN or infinite; check the state against the mechanism's range"},
	NoEvent:      {"no-event", ""},
}

// String is the status as tables spell it.
func (s Status) String() string {
	if s < 0 || int(s) >= len(statusTexts) {
		return "unknown"
	}
	return statusTexts[s].name
}

// Failed reports whether the system has no result.
func (s Status) Failed() bool { return s != OK && !s.NoDelay() }

// NoDelay reports whether the system is a result of Ignite without a delay.
func (s Status) NoDelay() bool { return s == NoIgnition || s == NoEvent }

// Remedy suggests what to do about a failure.
func (s Status) Remedy() string {
	if s < 0 || int(s) >= len(statusTexts) {
		return ""
	}
	return statusTexts[s].remedy
}

// Outcome is the account of one system's integration.
type Outcome struct {
	Status          Status
	Steps, Rejected int32
	// Krylov sums the sizes m, m1 and m2 over the accepted steps.
	Krylov [3]int32
	// Time and StepSize are t and h when the system finished or failed, in s.
	Time, StepSize float64
}

// Delay holds a system's ignition delays in s, NaN where there is none.
type Delay struct{ Main, FirstStage float64 }

// Diagnostics measures what an exact solution would conserve.
type Diagnostics struct {
	// ElementDrift is the largest change in the mass fraction of an element.
	ElementDrift float64
	// EnergyDrift is the change in enthalpy (internal energy at constant volume)
	// over c·T at the start. It is NaN if the reactor exchanges heat or work.
	EnergyDrift float64
	// LowestY is the lowest mass fraction at the end of any step, before a negative one is made positive.
	LowestY float64
}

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
