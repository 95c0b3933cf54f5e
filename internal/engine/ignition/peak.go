package ignition

import "math"

// NegligiblePeak is the share of a preliminary peak below which nothing later replaces it.
const NegligiblePeak = 1e-8

// peak is the highest point of some quantity, of those that it has risen to.
type peak struct {
	time, height float64 // NaN without one
	low          float64 // the lowest value since
	// preliminary marks one that any later peak replaces, even a lower one.
	preliminary bool
}

func noPeak() peak { return peak{math.NaN(), math.NaN(), math.Inf(1), true} }

// update takes the quantity over one more step, and returns the θ of a new peak, or NaN. It passes
// over heights up to floor, and over a rise that is within a margin, as a share of the height.
func (p *peak) update(step *Step, quantity Cubic, floor, margin float64, preliminary bool) float64 {
	theta := quantity.argmax()
	height := quantity.At(theta)
	p.low = min(p.low, quantity[0])
	higher := height > p.height && (p.preliminary || !preliminary)
	later := p.preliminary && p.low < (1-margin)*height && !(height < NegligiblePeak*p.height)
	if height > floor && (higher || later) {
		*p = peak{step.timeAt(theta), height, quantity.At(1), preliminary}
		return theta
	}
	p.low = min(p.low, quantity.At(1))
	return math.NaN()
}

// past reports whether the quantity has since fallen by a margin.
func (p *peak) past(margin float64) bool { return p.low < (1-margin)*p.height }
