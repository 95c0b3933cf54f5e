package ignition

import "math"

const (
	// A signal must rise to a peak, and then fall, by the share PeakMargin plus PeakNoise
	// times rtol, which tell a peak from the error of a plateau. A slope needs SlopeMargin.
	PeakMargin, PeakNoise, SlopeMargin = 1e-4, 20.0, 0.02
	// Flat is the d ln(signal)/d ln(t) of a plateau, and SlopeNoise the least that
	// is a rise at all. rtol adds to that only for what the signal has fallen, or
	// it would hide the heat of a dilute mixture, whose T is far within rtol.
	Flat, SlopeNoise = 1e-2, 4e-6
	// While a slope is within the share FlatTop of its highest, a step is at most the share FlatStep of t.
	FlatTop, FlatStep = 0.1, 0.01
	// LeastSignal is the lowest mole fraction that the tolerances resolve.
	LeastSignal = 1e-21
	// Squeeze is the share of the volume at the burn's end below which the signal
	// tells of compression, and no longer of ignition.
	Squeeze = 0.95
)

// Tracker follows one system.
type Tracker struct {
	stages

	level      float64 // of a crossing, or the highest signal so far for a Trough
	driven     bool    // the volume has moved
	compressed bool    // compression has taken T to the level
	volume     float64 // when the burn was last under way

	best     peak    // of the signal or its slope, or the time of a crossing
	mark     peak    // the Crest after best, or a Trough that no rise has followed yet
	baseline float64 // the signal at t = 0, or T or P as the burn begins
	atBest   float64 // the signal at best
	// The signal last rose through a Target's Level at crossed, and before the event at onset.
	crossed, onset float64
	coolTime       float64 // of the last best that a cool flame made
	past           bool    // the signal has left best behind
	steepening     bool    // best is a slope that has yet to fall
	flat           bool    // the slope was close to best all through the last step
}

// NewTracker starts at t = 0. level is that of a Target.
func NewTracker(w *Watch, start Mixture, level float64) Tracker {
	t := Tracker{stages: newStages(start), level: level, crossed: math.NaN(), best: noPeak(), mark: noPeak()}
	if w.Kind == Rise {
		t.level = start.Temperature + w.Rise
	}
	return t
}

// Observe takes the next step, and reports whether the Finding is now certain. A later
// stage can always be steeper, so that of a peak or slope seldom is.
func (t *Tracker) Observe(w *Watch, step *Step) (certain bool) {
	t.driven = t.driven || w.Driven && step.Volume[1] != 0
	if t.observe(w, step) && t.best.time < t.troughTime && !t.best.preliminary && w.Kind != Trough {
		t.coolTime, t.best.preliminary = t.best.time, true
	}
	signal := t.watched(w, step)
	switch {
	case w.Kind == Change:
		t.level = t.baseline * (1 + math.Abs(w.Rise))
		return t.baseline > 0 && t.findCrossing(step, signal)
	case t.driven && t.squeezed(step):
		return step.Heating <= 0 // compression dissociates a gas that has no heat left
	case w.Kind == Rise:
		return t.findRise(w, step)
	case w.Kind == Trough:
		return t.findTrough(w, step, signal)
	case w.Kind == Peak, w.Kind == Height:
		t.findPeak(w, step, signal)
	default:
		t.findSlope(w, step, signal)
	}
	return false
}

// watched keeps the baseline, and mirrors the signal in it if a fall is wanted.
func (t *Tracker) watched(w *Watch, step *Step) Cubic {
	signal := step.signal(w.Signal)
	switch {
	case w.Signal.OfState() && w.Kind != MaxSlope && w.Kind != Rise && step.Progress[0] < Unburnt:
		t.baseline = signal.At(t.burnStart(step))
	case step.Start == 0:
		t.baseline = signal[0]
	}
	if w.falls() {
		return signal.scaled(-2*t.baseline, -1)
	}
	return signal
}

// burnStart is the θ at which a step passes the progress Unburnt, and 1 if it does not.
func (t *Tracker) burnStart(step *Step) float64 {
	if t.progress < Unburnt || step.Progress[0] >= Unburnt {
		return 1
	}
	return step.Progress.crossing(Unburnt)
}

// squeezed reports whether compression has gone on well past the end of the burn.
func (t *Tracker) squeezed(step *Step) bool {
	if !t.diedDown() {
		t.volume = step.Volume.At(1)
	}
	return step.Volume.At(1) < Squeeze*t.volume
}

func (t *Tracker) findCrossing(step *Step, signal Cubic) bool {
	theta := signal.crossing(t.level)
	if math.IsNaN(theta) {
		return false
	}
	t.best.time = step.timeAt(theta)
	return true
}

// findRise measures from where the burn takes over, if compression has reached the level.
func (t *Tracker) findRise(w *Watch, step *Step) bool {
	if t.driven && (step.Progress[0] < Unburnt || step.compresses()) {
		temperature := step.Temperature.At(t.burnStart(step))
		if t.compressed = t.compressed || temperature >= t.level; t.compressed {
			t.level = temperature + w.Rise
		}
	}
	byCompression := t.driven && t.preliminary(step, true)
	return !byCompression && t.findCrossing(step, step.Temperature)
}

func (t *Tracker) followLevel(step *Step, signal Cubic) {
	if t.level != 0 && signal[0] < t.level {
		if theta := signal.crossing(t.level); !math.IsNaN(theta) {
			t.crossed = step.timeAt(theta)
		}
	}
}

func (t *Tracker) findPeak(w *Watch, step *Step, signal Cubic) {
	margin := w.peakMargin()
	t.followLevel(step, signal)
	if theta := t.best.climb(step, signal, t.baseline*(1+margin)+LeastSignal, margin, t.preliminary(step, false)); !math.IsNaN(theta) {
		t.onset = t.crossed
	}
	t.atBest = t.best.height
	t.past = t.best.past(margin) || w.Kind == Height && signal.Change(1)*step.timeAt(1) < Flat*t.best.height*step.H
}

func (t *Tracker) findSlope(w *Watch, step *Step, signal Cubic) {
	slope := signal.slope(step.H)
	noise := SlopeNoise*math.Abs(signal[0]) + PeakNoise*w.RTol*max(t.baseline-signal[0], 0) + LeastSignal
	if theta := t.best.climb(step, slope, noise/step.timeAt(1), SlopeMargin, t.preliminary(step, w.Signal.OfState())); !math.IsNaN(theta) {
		t.atBest, t.mark = signal.At(theta), noPeak()
	}
	t.past = t.best.past(SlopeMargin)
	t.steepening = !t.past && !math.IsNaN(t.best.time)
	// A top long before the progress Unburnt will not count.
	t.flat = t.steepening && 4*t.progress > Unburnt && slope[0] > (1-FlatTop)*t.best.height
	if w.Kind == Crest {
		t.markCrest(step, signal, slope)
	}
}

func (t *Tracker) markCrest(step *Step, signal, slope Cubic) {
	t.followLevel(step, signal.scaled(-t.baseline, 1))
	if level := Tail * t.best.height; math.IsNaN(t.mark.time) && slope.At(1) < level {
		theta := slope.scaled(0, -1).crossing(-level)
		t.mark.time, t.mark.height, t.onset = step.timeAt(theta), signal.At(theta), t.crossed
	}
	t.past = !math.IsNaN(t.mark.time)
}

func (t *Tracker) findTrough(w *Watch, step *Step, signal Cubic) (certain bool) {
	t.level = max(t.level, signal[0])
	fall, noise := signal.scaled(-t.level, -1), w.peakMargin()*t.level+LeastSignal
	t.mark.climb(step, fall, noise, 0, false)
	if fall.At(1) < t.mark.height-noise {
		t.best, t.past = t.mark, true
	}
	t.level = max(t.level, signal.At(signal.top()))
	return t.found() && t.diedDown()
}

// found reports whether best is the event. A cool flame's peak stands in for a signal without another.
func (t *Tracker) found() bool {
	return t.reacted && t.past && (!t.best.preliminary || t.best.time == t.coolTime)
}

// LongestStep keeps the steps short where their error would move a flat top far.
func (t *Tracker) LongestStep(time float64) float64 {
	if t.flat {
		return FlatStep * time
	}
	return math.Inf(1)
}

// Reacted tells a mixture that lacks the event from one that has not ignited, as one
// whose slope is still rising has not.
func (t *Tracker) Reacted() bool { return t.reacted && !t.steepening }

// Finding is the answer from the steps so far.
func (t *Tracker) Finding(w *Watch) Finding {
	found := Finding{t.best.time, t.first, t.atBest}
	switch w.Kind {
	case Crest:
		found.Delay, found.Peak = t.mark.time, t.mark.height-t.baseline
	case Extrapolated, FallExtrapolated:
		found.Delay -= (t.atBest - t.baseline) / t.best.height
	}
	if (w.Kind == Height || w.Kind == Crest) && t.level != 0 {
		found.Delay = t.onset
	}
	if !(found.Delay > 0) || w.Kind != Rise && w.Kind != Change && !t.found() {
		return Finding{math.NaN(), math.NaN(), math.NaN()}
	}
	return found
}
