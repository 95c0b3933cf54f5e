package engine

import (
	"math"

	"github.com/exp4/exp4/internal/engine/volume"
)

// MaxTime, in s, leaves h² far from overflow.
const MaxTime = 1e30

// Volume drives one system by a History or a PressureRise. With neither, the volume is constant.
type Volume struct {
	History      []volume.Point
	PressureRise float64
}

// Validate refuses a volume that cannot be followed for until seconds.
func (v Volume) Validate(until float64) error {
	const maxRatio = 1e9
	switch ratio := 1 + v.PressureRise*until; {
	case len(v.History) > 0 && v.PressureRise != 0:
		return InputErrorf("a volume history and a pressure rise cannot both drive the volume")
	case !Finite(v.PressureRise):
		return InputErrorf("the pressure rise is %g", v.PressureRise)
	case !(ratio >= 1/maxRatio && ratio <= maxRatio):
		return InputErrorf("a pressure rise of %g/s gives %g times the pressure at %g s; shorten the time", v.PressureRise, ratio, until)
	}
	for i, p := range v.History {
		if !Positive(p.V) || !(math.Abs(p.Time) <= MaxTime) {
			return InputErrorf("point %d of the volume history has t = %g and V = %g", i+1, p.Time, p.V)
		}
		if i > 0 && p.Time <= v.History[i-1].Time {
			return InputErrorf("the time does not rise at point %d of the volume history", i+1)
		}
	}
	return nil
}
