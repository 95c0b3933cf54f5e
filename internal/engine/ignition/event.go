// Package ignition finds ignition delays on the dense output, a step at a time.
// ignition.cuh is its twin, and docs/ignition.md gives the reasoning.
package ignition

// Kind is what is looked for.
type Kind int32

// The kinds of event.
const (
	None             Kind = iota
	Rise                  // T first reaches its start plus Event.Rise
	Peak                  // the signal's highest point
	PeakHeight            // as Peak, but a plateau will do: only EventResult.Peak is sharp
	MaxSlope              // its steepest rise
	Extrapolated          // where the tangent at MaxSlope meets the signal's start
	Plateau               // where its slope has fallen to BurnTail of that at MaxSlope
	Minimum               // the bottom of its deepest fall that a rise follows
	FallExtrapolated      // as Extrapolated, for the steepest fall
	Change                // it first differs from its start by the share Event.Rise
)

// Signal is the quantity that is watched: a species' mole fraction by its
// index, or one of these.
type Signal int32

// The signals that are no species.
const (
	Temperature Signal = -1
	Pressure    Signal = -2
)

// OfState reports whether the signal is T or P, which count from their value
// before the burn, since compression moves them too.
func (s Signal) OfState() bool { return s < 0 }

// Event is a definition of the delay.
type Event struct {
	Kind   Kind
	Signal Signal
	Rise   float64
}

// falls reports whether the event is one of the signal's mirror image.
func (e Event) falls() bool { return e.Kind == FallExtrapolated || e.Kind == Change && e.Rise < 0 }

// Target is what one system looks for, and for how long.
type Target struct {
	Event
	// Level, unless 0, moves a PeakHeight or Plateau back to where the signal last rose through it.
	Level float64
	Until float64
}

// EventResult has NaN for a delay that was not found.
type EventResult struct {
	Delay, FirstStage float64
	Peak              float64 // the signal at the delay for a PeakHeight, and its rise for a Plateau
}

// Reactor is what a Tracker needs to know of a system's reactor and tolerance.
type Reactor struct {
	Isothermal, Driven bool
	RTol               float64
}

const (
	// MinReactant is the mole fraction of a reactant that counts as any.
	MinReactant = 1e-6
	// MinHeating is the share of a rise in T that the chemistry must give, or it comes from outside.
	MinHeating = 0.1
)

// Mixture sums up an initial state.
type Mixture struct {
	Temperature, Moles float64
	// Fuel and Oxidiser are the sums of z·valence over the species of either sign.
	Fuel, Oxidiser float64
}

// NewMixture sums up the amounts z, of species that have some valences.
func NewMixture(temperature float64, z, valences []float64) Mixture {
	m := Mixture{Temperature: temperature}
	for k, valence := range valences {
		m.Moles += z[k]
		m.Fuel += max(valence, 0) * z[k]
		m.Oxidiser += max(-valence, 0) * z[k]
	}
	return m
}

// LimitingReactant is what the scarcer of fuel and oxidiser can oxidise, and 0 if one is lacking.
func (m Mixture) LimitingReactant() float64 {
	if limiting := min(m.Fuel, m.Oxidiser); limiting > MinReactant*m.Moles {
		return limiting
	}
	return 0
}

// Step is the dense output of an accepted step, reduced to what is watched.
type Step struct {
	Start, H float64
	// Moles is Σ z, and Species the z of a Signal that is one.
	Temperature, Moles, Species Cubic
	// Progress is the oxidiser used, less what peroxides and radicals still hold, by valence and over
	// the LimitingReactant. Without one, it is Σ d²/Σ d·z0 over the amounts d that have been used of each
	// initial z0: the conversion of the species that decompose.
	Progress Cubic
	Volume   Cubic   // V/V0
	Heating  float64 // the chemistry's part of the change in T
	HotWall  bool    // the gas takes up heat from a wall
}

// heatedFromOutside reports whether it is compression or a hot wall that raises T.
func (s *Step) heatedFromOutside() bool {
	return (s.Volume.Change(1) < 0 || s.HotWall) && s.Heating < MinHeating*s.Temperature.Change(1)
}

func (s *Step) timeAt(theta float64) float64 { return s.Start + theta*s.H }

// signal is in any unit that is the same for every step.
func (s *Step) signal(signal Signal) Cubic {
	switch signal {
	case Temperature:
		return s.Temperature
	case Pressure:
		return quotient(product(s.Temperature, s.Moles), s.Volume)
	}
	return quotient(s.Species, s.Moles)
}
