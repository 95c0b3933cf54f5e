package job

import "math"

// A step's error in a mass fraction y is held to rtol·y + atol, and more strictly where these
// constants say. The GPU's code has them too.
const (
	// Some species matter however little there is of them. The atol of an event's signal is at
	// most TraceFloor, and that of a species with an order below 1 at most TraceRTol·y + TraceFloor.
	TraceFloor = 1e-24
	// Radicals far below atol decide when a mixture ignites. So a step that moves the species
	// by fewer than ResolvedMotion tolerances has its atol lowered in proportion.
	ResolvedMotion = 100.0
	// LoosestRTol and LoosestATol replace looser tolerances, which give wrong products and save few steps.
	LoosestRTol, LoosestATol = 1e-2, 1e-6
	// Rebound is the share of its size that a species keeps, as positive, when a step makes it negative.
	// At zero the Jacobian would miss how fast two such species consume each other, step after step.
	Rebound = 1e-3
)

// ATolAt is that of a step which moves the species by some tolerances.
func (s *Settings) ATolAt(motion float64) float64 {
	if motion < ResolvedMotion {
		return max(s.ATol*motion/ResolvedMotion, s.LeastATol())
	}
	return s.ATol
}

// LeastATol bounds ATolAt. Where compression moves T, a Krylov vector loses less than that to rounding.
func (s *Settings) LeastATol() float64 {
	if s.Driven {
		return min(s.ATol, 1e-18)
	}
	return min(s.ATol, 1e-30)
}

// TraceRTol is loose, since such a species may fall through twenty decades as it runs out.
func (s *Settings) TraceRTol() float64 { return math.Sqrt(s.RTol) }

// TemperatureRTol is never loose, since every rate magnifies an error in T.
func (s *Settings) TemperatureRTol() float64 { return min(s.RTol, 1e-5) }
