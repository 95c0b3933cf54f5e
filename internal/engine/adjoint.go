package engine

// An Adjoint asks for the derivatives of G = Σ Weights·y(Time), over its Seeds, and gets them.
//
// λ = ∂G/∂y(t) obeys λ′ = −Aᵀλ between the seeds, and each parameter p has dG/dp = ∫ λ·∂f/∂p dt.
type Adjoint struct {
	System int
	// Seeds are in the order of falling time.
	Seeds []Seed
	// Steady is set if the system's History is only a Last state that does not change. It has one seed.
	Steady bool
	// If G is the variation of a delay, that is Delay, and the seeds around its event start at Event.
	Delay, Event float64

	// Status is OK or NotConverged.
	Status Status
	// ByLnK has an entry for each reaction, and ByStart is λ at t = 0.
	ByLnK, ByStart []float64
	// ByLnDensity is for the same factor on the density at all times, and ByWall for the wall's temperature.
	ByLnDensity, ByWall float64
	// ByShift is λ·f before the Event: what G gains if the system is one second ahead.
	ByShift float64
	// ByScale is ∫ λ·f dt: what G gains from ln of the speed of all processes.
	ByScale float64
}

// Seed is a weight for each component of the state at a time.
type Seed struct {
	Time    float64
	Weights []float64
}

// AdjointTolerance bounds the error of a backward step, as a share of the largest sensitivity.
func (s *Settings) AdjointTolerance() float64 { return min(max(20*s.RTol, 1e-9), 1e-3) }
