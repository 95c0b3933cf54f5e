package kinetics

import (
	"math"
	"testing"
)

func TestPower(t *testing.T) {
	const floor = 1.0 / 16
	for _, c := range []struct{ c, order, floor, value, slope float64 }{
		{4, 0.5, floor, 2, 0.25}, {4, -0.5, floor, 0.5, -1.0 / 16}, {4, 0, floor, 1, 0}, {4, 1.5, floor, 8, 3},
		{-3, 1, floor, -3, 1}, {-3, 1.5, floor, 0, 0}, {-3, 0.5, floor, 0, 0}, {0, 2, floor, 0, 0},
		// Within the floor, the line through zero that meets the power there.
		{floor / 2, 0.5, floor, 0.125, 4}, {-floor / 2, 0.5, floor, -0.125, 4},
		{0, 0, floor, 0, 16}, {floor / 2, -0.5, floor, 2, 64},
		// Without a floor, the law as it is written, short of infinity.
		{0, 0, 0, 1, 0}, {0, 0.5, 0, 0, 0}, {0, -0.5, 0, 0, 0},
	} {
		value, slope := Power(c.c, c.order, c.floor)
		if !(math.Abs(value-c.value)+math.Abs(slope-c.slope) <= 1e-14) {
			t.Errorf("%+v: got the value %v and the slope %v", c, value, slope)
		}
	}
}
