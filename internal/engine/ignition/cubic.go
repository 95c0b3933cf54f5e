package ignition

import "math"

// Cubic is a quantity over one step, Σ c[i] θⁱ for θ from 0 to 1.
type Cubic [4]float64

// Add adds a term of a polynomial. A power above 3 becomes the cubic with its values and
// slopes at both ends.
func (c *Cubic) Add(power int, coefficient float64) {
	if power < len(c) {
		c[power] += coefficient
		return
	}
	c[2] += float64(3-power) * coefficient
	c[3] += float64(power-2) * coefficient
}

// Change is the value at θ less that at 0, free of cancellation.
func (c Cubic) Change(theta float64) float64 { return theta * (c[1] + theta*(c[2]+theta*c[3])) }

// At is the value at θ.
func (c Cubic) At(theta float64) float64 { return c[0] + c.Change(theta) }

func (c Cubic) scaled(shift, factor float64) Cubic {
	return Cubic{(c[0] + shift) * factor, c[1] * factor, c[2] * factor, c[3] * factor}
}

// slope is the derivative by time over a step of size h.
func (c Cubic) slope(h float64) Cubic { return Cubic{c[1] / h, 2 * c[2] / h, 3 * c[3] / h} }

// argmax is the θ of the highest value.
func (c Cubic) argmax() float64 {
	best := 0.0
	if c.Change(1) > 0 {
		best = 1
	}
	// Of the derivative's roots this one has negative curvature; NaN if there is none.
	root := math.Sqrt(c[2]*c[2] - 3*c[1]*c[3])
	theta := c[1] / (root - c[2])
	if c[2] > 0 {
		theta = -(root + c[2]) / (3 * c[3])
	}
	if theta > 0 && theta < 1 && c.Change(theta) > c.Change(best) {
		best = theta
	}
	return best
}

// crossing is a θ at which the value rises through level, or NaN.
func (c Cubic) crossing(level float64) float64 {
	low, high := 0.0, c.argmax()
	if c.At(high) < level {
		return math.NaN()
	}
	for range 50 {
		if middle := (low + high) / 2; c.At(middle) < level {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// interpolate is the cubic with the given changes at θ = 1/3, 2/3 and 1.
func interpolate(start float64, change func(theta float64) float64) Cubic {
	a, b, c := change(1./3), change(2./3), change(1)
	return Cubic{start, 9*a - 4.5*b + c, -22.5*a + 18*b - 4.5*c, 13.5*a - 13.5*b + 4.5*c}
}

func product(a, b Cubic) Cubic {
	return interpolate(a[0]*b[0], func(theta float64) float64 {
		return a.Change(theta)*b.At(theta) + a[0]*b.Change(theta)
	})
}

func quotient(a, b Cubic) Cubic {
	start := a[0] / b[0]
	return interpolate(start, func(theta float64) float64 {
		return (a.Change(theta) - start*b.Change(theta)) / b.At(theta)
	})
}
