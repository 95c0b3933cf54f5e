package job

// MostCorrection bounds one correction of T, in tolerances. What is beyond it is no
// error of a step, but a jump in the thermo fits.
const MostCorrection = 10.0

// EnergyBalance keeps the steps' errors in T from adding up in a reactor that conserves
// its energy. They would where fast reactions balance for long, since all then have one sign.
type EnergyBalance struct {
	// Excess is what T has gained by error, to be taken off after the next accepted step.
	Excess float64
	energy float64 // what the system should have
}

// Measure takes the energy, its derivative by T, and T at the start of an attempt.
func (b *EnergyBalance) Measure(s *Settings, first bool, energy, capacity, temperature float64) {
	if most := MostCorrection * s.RTol * temperature; !first {
		b.Excess = min(max((energy-b.energy)/capacity, -most), most)
	}
	b.energy = energy - capacity*b.Excess
}
