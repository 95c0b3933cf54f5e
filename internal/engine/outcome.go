package engine

// Status says how a system ended.
type Status int32

// The statuses have these numbers in exp4.h too.
const (
	OK Status = iota
	NoIgnition
	TooManySteps
	StepTooSmall
	NotFinite
	NoEvent
	NotConverged
	Depleted
	Oscillating
)

var statusTexts = [...]struct{ name, remedy string }{
	OK:           {"ok", ""},
	NoIgnition:   {"no-ignition", ""},
	TooManySteps: {"too-many-steps", "the system has stalled or reached its step limit; allow more steps, or change the tolerances"},
	StepTooSmall: {"step-too-small", "the steps no longer advance; try a smaller atol, and check the state against the mechanism's range"},
	NotFinite:    {"not-finite", "the rates are NaN or infinite; check the state against the mechanism's range"},
	NoEvent:      {"no-event", ""},
	NotConverged: {"not-converged", "the iteration has found no solution; check the state against the mechanism's range"},
	Depleted:     {"depleted", "a source takes more of a species than there is; shorten the time, or weaken that source"},
	Oscillating:  {"oscillating", ""},
}

// String is the status as tables spell it.
func (s Status) String() string {
	if s < 0 || int(s) >= len(statusTexts) {
		return "unknown"
	}
	return statusTexts[s].name
}

// Failed reports whether the system has no result.
func (s Status) Failed() bool { return s != OK && s != Oscillating && !s.NoDelay() }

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

// Diagnostics measures what an exact solution would conserve.
type Diagnostics struct {
	// ElementDrift is the largest change in the mass fraction of an element. It is NaN if the reactor is fed.
	ElementDrift float64
	// EnergyDrift is the change in enthalpy (internal energy at constant volume)
	// over c·T at the start. It is NaN if the reactor exchanges heat or work.
	EnergyDrift float64
	// LowestY is the lowest mass fraction at the end of any step, before a negative one is made positive.
	LowestY float64
}
