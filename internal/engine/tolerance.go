package engine

import "math"

// A step's error in a mass fraction y is held to rtol·y + atol, and more strictly where these
// constants say. The GPU's code has them too.
const (
	// Some species matter however little there is of them. The atol of an event's signal is at
	// most TraceFloor, and that of a species with an order below 1 at most TraceRTol·y + TraceFloor.
	TraceFloor = 1e-24
	// Radicals far below atol decide when a mixture ignites. So a step that moves the species
	// by fewer than ResolvedChange tolerances has its atol lowered in proportion.
	ResolvedChange = 100.0
	// MaxRTol and MaxATol replace looser tolerances, which give wrong products and save few steps.
	MaxRTol, MaxATol = 1e-2, 1e-6
	// Reflection is the share of its size that a species keeps, as positive, when a step makes it negative.
	// At zero the Jacobian would miss how fast two such species consume each other, step after step.
	Reflection = 1e-3
	// A species that a source takes from may be negative, as it is in the exact solution. From then on
	// all may be, since its products are too, and steps that kept them positive would stall. It is
	// depleted once that is more than MaxOverdraft tolerances of its starting mass fraction.
	MaxOverdraft = 10.0
	// A step can end well and yet pass over a transient, as exp4 does with any that is linear. The dense
	// output then starts with the wrong slope, and γ(I − γhA)⁻¹ times that slope's error is the size of the
	// transient. Where species are read between steps, it may be at most MaxTransient tolerances.
	// Such a step also counts at least ReadShare of a fast error, which is a transient of the next.
	MaxTransient, ReadShare = 12.0, 0.1
)

// ATolAt is that of a step which moves the species by some tolerances.
func (s *Settings) ATolAt(change float64) float64 {
	if change < ResolvedChange {
		return max(s.ATol*change/ResolvedChange, s.MinATol())
	}
	return s.ATol
}

// MinATol bounds ATolAt. Where T is forced, a Krylov vector loses less than that to rounding.
func (s *Settings) MinATol() float64 {
	if s.Reactor.Forced() {
		return min(s.ATol, 1e-18)
	}
	return min(s.ATol, 1e-30)
}

// TraceRTol is loose, since such a species may fall through twenty decades as it runs out.
func (s *Settings) TraceRTol() float64 { return math.Sqrt(s.RTol) }

// TemperatureRTol is never loose, since every rate magnifies an error in T.
func (s *Settings) TemperatureRTol() float64 { return min(s.RTol, 1e-5) }

// UndampedShare is the least share of an error that counts, however fast it decays. The Jacobian
// only tells that of a small error, so nothing is discounted beyond 0.1% of a mass fraction.
func (s *Settings) UndampedShare() float64 { return min(max(s.RTol/1e-3, 1./30), 1) }
