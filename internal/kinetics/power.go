package kinetics

import "math"

// FloorTolerances is the floor of Power, as a mole fraction, in units of atol.
const FloorTolerances = 10.0

// Power is Cᵒʳᵈᵉʳ and its derivative. An order below 1 has an infinite slope at
// zero, which stalls any integrator, so within floor of zero it is a straight line.
// Otherwise only an order of 1 passes a negative C on.
func Power(c, order, floor float64) (value, slope float64) {
	switch {
	case order == 1:
		return c, 1
	case order < 1 && math.Abs(c) < floor:
		slope = math.Pow(floor, order-1)
		return slope * c, slope
	case c > 0:
		value = math.Pow(c, order)
		return value, order * value / c
	case order == 0 && floor == 0:
		return 1, 0
	}
	return 0, 0
}
