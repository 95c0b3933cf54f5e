package exp4

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// windowLooks is the number of looks at a trajectory in each window. Each lasts about as long as all before it.
	windowLooks = 16
	// A component swings if its way from look to look is leastWinding times its span.
	leastWinding = 3
	// The amplitudes of two windows are alike within the ratio alikeRatio.
	alikeRatio = 1.25
	// A swing is watched for so many e-folding times of the steady state within it. If that is
	// stable, the swing must also last for stableWatch residence times.
	watchedFoldings, stableWatch = 10, 500
	// Newton's method has so many iterations to find the steady state within a swing.
	centreIterations = 50
)

// swings sums up the looks at a trajectory that has not settled.
type swings struct {
	floor float64     // the amount below which a spread counts for less
	looks [][]float64 // of the window under way
	time  float64     // in residence times
	// amplitudes has that of the swing in each window so far.
	amplitudes []float64
	centre     []float64 // of the last window
}

// add takes a look, and reports whether that ends a window.
func (s *swings) add(state []float64, interval float64) bool {
	if s.looks, s.time = append(s.looks, state), s.time+interval; len(s.looks) < windowLooks {
		return false
	}
	amplitude, centre := swing(s.looks, s.floor)
	s.looks, s.amplitudes, s.centre = nil, append(s.amplitudes, amplitude), centre
	return true
}

// swing gives the mean of some looks, and their largest spread in a component. That is 0 if nothing swings or something drifts.
func swing(looks [][]float64, floor float64) (amplitude float64, centre []float64) {
	centre = make([]float64, len(looks[0]))
	swinging, drifting, values := false, false, make([]float64, len(looks))
	for k := range centre {
		for i, look := range looks {
			values[i] = look[k]
		}
		centre[k] = floats.Sum(values) / float64(len(values))
		way, own := floats.Distance(values[1:], values[:len(values)-1], 1), spread(values, floor)
		swinging = swinging || own > atRest && way > leastWinding*(floats.Max(values)-floats.Min(values))
		drifting = drifting || own > nearby && monotonic(values)
		amplitude = max(amplitude, own)
	}
	if drifting || !swinging {
		return 0, centre
	}
	return amplitude, centre
}

func monotonic(values []float64) bool {
	return slices.IsSorted(values) || slices.IsSortedFunc(values, func(a, b float64) int { return cmp.Compare(b, a) })
}

// spread is the mean relative difference of all pairs of values. It is at most 1, so that a spike, which
// a look seldom meets, counts for little.
func spread(values []float64, floor float64) (sum float64) {
	for i, a := range values {
		for _, b := range values[:i] {
			sum += math.Abs(a-b) / (max(a, b) + floor)
		}
	}
	return sum / float64(len(values)*(len(values)-1)/2)
}

// judge says what a trajectory comes to, if that is known. It always is once the steps are exhausted.
func (r *stirredReactor) judge(s *swings, now steadyState, exhausted bool) (state steadyState, status Status, known bool) {
	n := len(s.amplitudes)
	if n < 3 && !exhausted || n == 0 || slices.Contains(s.amplitudes[max(n-2, 0):], 0) {
		return now, NotConverged, exhausted
	}
	alike := n > 1 && math.Abs(math.Log(s.amplitudes[n-1]/s.amplitudes[n-2])) < math.Log(alikeRatio)
	if !alike && !exhausted {
		return now, NotConverged, false
	}
	now.State = s.centre
	centre, growth := r.solveFrom(now, centreIterations), 1.0
	if centre.Converged {
		growth = r.growth(centre)
	}
	watched := s.time*math.Abs(growth) >= watchedFoldings
	switch {
	case growth >= 0:
		return now, Oscillating, watched || exhausted
	case watched && alike && (s.time >= stableWatch || exhausted):
		return now, Oscillating, true
	case exhausted && n >= 4 && s.amplitudes[n-1] < s.amplitudes[n-4]/alikeRatio/alikeRatio && s.amplitudes[n-1] < s.amplitudes[n-2]:
		return centre.SteadyState, OK, true // so near a Hopf point that the swing takes longer still to die
	}
	return now, NotConverged, exhausted
}
