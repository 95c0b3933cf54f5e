package kinetics

import "math"

// PowerFloor is the floor of Power in a reactor, as a mole fraction. A rich mixture can hold
// its oxidiser near 1e-16 for good, and a floor above that would set the rates.
const PowerFloor = 1e-22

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
