package ignition

import (
	"math"
	"slices"
	"sort"
)

// Progress is Step.Progress. It is a signal only in a Variation.
const Progress Signal = -3

// A Term is Weight times the change of a Signal at a fixed Time.
type Term struct {
	Time   float64
	Signal Signal
	Weight float64
}

// Variation is the change of a delay, to first order, as the sum of some changes of its signal.
//
// The weights have a common factor that is only roughly right, since it is a high derivative of
// the dense output. Shifting the whole history in time must shift the delay as much, which fixes it.
type Variation struct {
	Terms []Term
	// Event is the time of the first term that moves with the event, unlike one of its baseline.
	Event float64
	// Lag is how much longer the delay is than it would be if it shrank in proportion, per ln of the speed of
	// all processes. It is not 0 if a signal is highest at the end, which is a time that stays.
	Lag float64
}

// Replay is a system's tracker once it has seen its stored steps.
type Replay struct {
	Tracker
	steps []Step
	// The baseline, or the level of a Rise, was last set at the time reference. It is moving if the burn starts there.
	reference float64
	moving    bool
	// stepwise is set if heat from outside has raised that level during the burn. It then moves by whole steps.
	stepwise bool
}

// NewReplay takes a tracker at t = 0 over the steps again. level is that of a Target.
func NewReplay(start Tracker, level float64, steps []Step) *Replay {
	r := &Replay{Tracker: start, steps: steps}
	if level != 0 {
		r.level = level
	}
	for i := range steps {
		step, before := &steps[i], r.Tracker
		certain := r.Observe(step)
		if r.Signal.OfState() && (r.Kind == Rise && r.level != before.level || r.Kind != Rise && r.baseline != before.baseline) {
			theta := r.burnStart(step)
			r.reference, r.moving = step.timeAt(theta), theta < 1
			r.stepwise = r.Kind == Rise && step.Progress[0] >= Unburnt
		}
		if certain {
			break
		}
	}
	return r
}

// FirstStage gives the variation of that delay, which must have been found. ok is false if it has none.
func (r *Replay) FirstStage() (v Variation, ok bool) {
	c := newCurve(r.steps, Temperature)
	if r.reactor.Isothermal {
		c.signal = Progress
	}
	return c.variation(c.root(2, r.first, nil))
}

// Main does the same for the delay. share is that of its peak at which a level lies, or 0 if the level is fixed.
func (r *Replay) Main(share float64) (v Variation, ok bool) {
	c, at, base := newCurve(r.steps, r.Signal), r.best.time, r.baselineChange()
	var terms []Term
	switch r.Kind {
	case Rise:
		terms = c.root(0, at, base)
	case Change:
		terms = c.root(0, at, scaled(1+r.Rise, base))
	case Peak, Minimum:
		terms = c.root(1, at, nil)
	case MaxSlope:
		terms = c.root(2, at, nil)
	case PeakHeight: // the height of a peak does not change as the peak moves
		terms = c.root(0, r.onset, scaled(share, c.change(0, at)))
		c.lag = share * at * c.derivative(1, at) / c.derivative(1, r.onset)
	case Plateau:
		end := r.candidate.time
		if terms = c.root(1, end, scaled(BurnTail, c.change(1, at))); r.level != 0 {
			top := slices.Concat(c.change(0, end), scaled(c.derivative(1, end), terms))
			terms = c.root(0, r.onset, slices.Concat(scaled(share, top), scaled(1-share, base)))
		}
	default: // nor does the tangent at the steepest point as that moves
		slope, run := c.derivative(1, at), (r.atBest-r.baseline)/r.best.height
		terms = slices.Concat(scaled(-1/slope, c.change(0, at)), scaled(1/slope, base), scaled(run/slope, c.change(1, at)))
	}
	v, ok = c.variation(terms)
	return v, ok && !r.stepwise
}

// baselineChange follows the signal to the time at which the burn starts, where that sets the baseline.
func (r *Replay) baselineChange() []Term {
	signal, progress := newCurve(r.steps, r.Signal), newCurve(r.steps, Progress)
	terms := signal.change(0, r.reference)
	if r.moving {
		terms = append(terms, scaled(signal.derivative(1, r.reference), progress.root(0, r.reference, nil))...)
	}
	return terms
}

func scaled(factor float64, terms []Term) []Term {
	terms = slices.Clone(terms)
	for i := range terms {
		terms[i].Weight *= factor
	}
	return terms
}

// curve is a signal over all steps.
type curve struct {
	steps  []Step
	signal Signal
	first  float64 // the earliest time of any term so far
	lag    float64
	kinked bool // an extremum lies on a corner of the volume's path
}

func newCurve(steps []Step, signal Signal) *curve {
	return &curve{steps: steps, signal: signal, first: math.Inf(1)}
}

func (c *curve) variation(terms []Term) (Variation, bool) {
	finite := !slices.ContainsFunc(terms, func(t Term) bool { return math.IsNaN(t.Weight) || math.IsInf(t.Weight, 0) })
	return Variation{terms, c.first, c.lag}, finite && !c.kinked
}

func (c *curve) index(t float64) int {
	return max(sort.Search(len(c.steps), func(i int) bool { return c.steps[i].Start >= t })-1, 0)
}

// over gives the signal over the step that has a time, and that time's θ.
func (c *curve) over(t float64) (signal Cubic, h, theta float64) {
	step := &c.steps[c.index(t)]
	if signal = step.Progress; c.signal != Progress {
		signal = step.signal(c.signal)
	}
	return signal, step.H, (t - step.Start) / step.H
}

// stencils has central differences over five points, by the order of the derivative.
var stencils = [...][5]float64{
	{2: 1},
	{1. / 12, -8. / 12, 0, 8. / 12, -1. / 12},
	{-1. / 12, 16. / 12, -30. / 12, 16. / 12, -1. / 12},
	{-1. / 2, 1, 0, -1, 1. / 2},
}

// difference gives a derivative at a time as weights of the signal's values. Their spacing is half that of
// the steps there, over which the signal is smooth and its error small.
func (c *curve) difference(order int, t float64) (terms []Term) {
	i, spacing := c.index(t), 0.0
	for _, step := range c.steps[max(i-1, 0):min(i+2, len(c.steps))] {
		spacing = max(spacing, step.H)
	}
	spacing = min(spacing/2, t/3, (c.steps[len(c.steps)-1].timeAt(1)-t)/2)
	for n, weight := range stencils[order] {
		if weight != 0 {
			terms = append(terms, Term{t + float64(n-2)*spacing, c.signal, weight / math.Pow(spacing, float64(order))})
		}
	}
	return terms
}

func (c *curve) derivative(order int, t float64) (sum float64) {
	if order == 1 {
		signal, h, theta := c.over(t)
		return signal.slope(h).At(theta)
	}
	for _, term := range c.difference(order, t) {
		signal, _, theta := c.over(term.Time)
		sum += term.Weight * signal.At(theta)
	}
	return sum
}

// change is that of a derivative at a fixed time.
func (c *curve) change(order int, t float64) []Term {
	terms := c.difference(order, t)
	c.first = min(c.first, terms[0].Time)
	return terms
}

// root is the change of the time t at which a derivative has a value, when that value changes too.
func (c *curve) root(order int, t float64, value []Term) []Term {
	c.kinked = c.kinked || order > 0 && c.onCorner(t)
	rate := c.derivative(order+1, t)
	return slices.Concat(scaled(-1/rate, c.change(order, t)), scaled(1/rate, value))
}

// onCorner reports whether the slope of the volume jumps at a time.
func (c *curve) onCorner(t float64) bool {
	const rounding = 1e-9
	for i := max(c.index(t), 1); i < min(c.index(t)+2, len(c.steps)); i++ {
		before, after := &c.steps[i-1], &c.steps[i]
		left, right := before.Volume.slope(before.H).At(1), after.Volume[1]/after.H
		if math.Abs(t-after.Start) <= rounding*t && math.Abs(left-right) > rounding*math.Abs(left) {
			return true
		}
	}
	return false
}
