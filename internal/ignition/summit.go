package ignition

import "math"

// summit is the highest point of some quantity in the current stage.
type summit struct {
	time, height float64 // time is NaN without one
	// stale marks a summit from before the stage, which any later one replaces.
	stale bool
}

func noSummit() summit { return summit{time: math.NaN()} }

// climb takes the quantity over one more step, and returns the θ of a new summit,
// or NaN. It passes over heights up to floor. A stale summit yields only to a
// rise, since a point on the way down from it would merely mark a step's start.
func (s *summit) climb(step *Step, quantity Cubic, floor float64, unburnt bool) float64 {
	theta := quantity.top()
	height := quantity.At(theta)
	if height > floor && (height > s.height || s.stale && theta > 0) {
		*s = summit{step.timeAt(theta), height, unburnt}
		return theta
	}
	return math.NaN()
}
