package engine

// A reactor that conserves its energy measures what each step adds to it, as an excess of T.
// That is a true error, which an estimate can miss where fast reactions balance, and which has
// one sign there for many steps. So the excess is taken off T, and too large a one rejects the step.
// What the energy jumps by at a joint of the thermo fits is no error, and is left out.

// MaxExcess is the largest excess that a step may have, as a share of T. It is never near rounding.
func (s *Settings) MaxExcess() float64 { return max(10*s.TemperatureRTol(), 1e-11) }
