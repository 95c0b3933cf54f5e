package ignition

import (
	"math"
	"math/rand/v2"
	"testing"
)

// someCubics includes the lower degrees, where the formula for the top divides by zero.
func someCubics() []Cubic {
	cubics := []Cubic{{}, {1, 2}, {1, -2}, {0, 1, -1}, {0, -1, 2}, {0, 0, 0, 1}, {0, 0, 1, -1}, {0, 1, -1, 1e-17}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		cubics = append(cubics, Cubic{random.NormFloat64(), random.NormFloat64(), 3 * random.NormFloat64(), 3 * random.NormFloat64()})
	}
	return cubics
}

func TestTopIsTheHighestPoint(t *testing.T) {
	for _, c := range someCubics() {
		argmax := c.argmax()
		for theta := 0.0; theta <= 1; theta += 1. / 256 {
			if !(argmax >= 0 && argmax <= 1 && c.At(theta) <= c.At(argmax)+1e-14) {
				t.Fatalf("%v is higher at %g than at its top, %g", c, theta, argmax)
			}
		}
	}
}

func TestCrossingMeetsTheLevel(t *testing.T) {
	for _, c := range someCubics() {
		rise := c.Change(c.argmax())
		if theta := c.crossing(c[0] + 0.3*rise); !(math.Abs(c.Change(theta)-0.3*rise) < 1e-12) {
			t.Errorf("%v has risen by %g at %g, want %g", c, c.Change(theta), theta, 0.3*rise)
		}
		if theta := c.crossing(c[0] + rise + 1e-9); !math.IsNaN(theta) {
			t.Errorf("%v passes its top at %g", c, theta)
		}
	}
}

func TestArithmeticIsExactWithinTheDegree(t *testing.T) {
	line, square, cube := Cubic{2, 1}, Cubic{4, 4, 1}, Cubic{8, 12, 6, 1}
	for name, pair := range map[string][2]Cubic{
		"product":  {product(line, square), cube},
		"quotient": {quotient(cube, line), square},
		"slope":    {cube.slope(3), square},
		"scaled":   {line.scaled(-1, 3), {3, 3}},
		// A change far below the rounding of the value survives.
		"small change": {quotient(Cubic{1, 1e-20}, Cubic{2}).scaled(-0.5, 1e20), {0, 0.5}},
	} {
		for i := range pair[0] {
			if !(math.Abs(pair[0][i]-pair[1][i]) < 1e-12) {
				t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
			}
		}
	}
}

func TestAHigherPowerKeepsItsValuesAndSlopesAtTheEnds(t *testing.T) {
	for power := 2; power <= 6; power++ {
		var c Cubic
		c.Add(power, 1)
		if slope := c.slope(1); c.At(0) != 0 || c.At(1) != 1 || slope.At(0) != 0 || slope.At(1) != float64(power) {
			t.Errorf("θ to the power %d became %v", power, c)
		}
	}
}
