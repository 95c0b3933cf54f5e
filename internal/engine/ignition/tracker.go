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
	// MinSignal is the lowest mole fraction that the tolerances resolve.
	MinSignal = 1e-21
	// Compression is the share of the volume at the burn's end below which the signal
	// tells of compression, and no longer of ignition.
	Compression = 0.95
)

// Tracker follows one system.
type Tracker struct {
	Event
	reactor Reactor
	stages

	level     float64 // of a crossing, or the highest signal so far for a Minimum
	driven    bool    // the volume has moved
	warmed    bool    // a wall has heated the gas
	preheated bool    // compression or the wall has taken T to the level
	volume    float64 // when the burn was last under way

	best      peak    // of the signal or its slope, or the time of a crossing
	candidate peak    // the Plateau after best, or a Minimum that no rise has followed yet
	baseline  float64 // the signal at t = 0, or T or P as the burn begins
	atBest    float64 // the signal at best
	// The signal last rose through a Target's Level at crossed, and before the event at onset.
	crossed, onset float64
	coolTime       float64 // of the last best that a cool flame made
	past           bool    // the signal has left best behind
	steepening     bool    // best is a slope that has yet to fall
	flat           bool    // the slope was close to best all through the last step
}

// NewTracker starts at t = 0.
func NewTracker(target Target, reactor Reactor, start Mixture) Tracker {
	t := Tracker{Event: target.Event, reactor: reactor, stages: newStages(start), level: target.Level, crossed: math.NaN(), best: noPeak(), candidate: noPeak()}
	if t.Kind == Rise {
		t.level = start.Temperature + t.Rise
	}
	return t
}

func (t *Tracker) peakMargin() float64 { return PeakMargin + PeakNoise*t.reactor.RTol }

// Observe takes the next step, and reports whether the EventResult is now certain. A later
// stage can always be steeper, so that of a peak or slope seldom is.
func (t *Tracker) Observe(step *Step) (certain bool) {
	t.driven = t.driven || t.reactor.Driven && step.Volume[1] != 0
	t.warmed = t.warmed || step.HotWall
	if t.observe(step, t.reactor.Isothermal) && t.best.time < t.troughTime && !t.best.preliminary && t.Kind != Minimum {
		t.coolTime, t.best.preliminary = t.best.time, true
	}
	signal := t.signalOver(step)
	switch {
	case t.Kind == Change:
		t.level = t.baseline * (1 + math.Abs(t.Rise))
		return t.baseline > 0 && t.findCrossing(step, signal)
	case t.driven && t.compressedAfterBurn(step):
		return step.Heating <= 0 // compression dissociates a gas that has no heat left
	case t.Kind == Rise:
		return t.findRise(step)
	case t.Kind == Minimum:
		return t.findMinimum(step, signal)
	case t.Kind == Peak, t.Kind == PeakHeight:
		t.findPeak(step, signal)
	default:
		t.findSlope(step, signal)
	}
	return false
}

// signalOver keeps the baseline, and mirrors the signal in it if a fall is wanted.
func (t *Tracker) signalOver(step *Step) Cubic {
	signal := step.signal(t.Signal)
	switch {
	case t.Signal.OfState() && t.Kind != MaxSlope && t.Kind != Rise && step.Progress[0] < Unburnt:
		t.baseline = signal.At(t.burnStart(step))
	case step.Start == 0:
		t.baseline = signal[0]
	}
	if t.falls() {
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

// compressedAfterBurn reports whether compression has gone on well past the end of the burn.
func (t *Tracker) compressedAfterBurn(step *Step) bool {
	if !t.diedDown() {
		t.volume = step.Volume.At(1)
	}
	return step.Volume.At(1) < Compression*t.volume
}

func (t *Tracker) findCrossing(step *Step, signal Cubic) bool {
	t.best.time = step.timeAt(signal.crossing(t.level))
	return !math.IsNaN(t.best.time)
}

// findRise measures from where the burn takes over, if compression or a hot wall has reached the level.
func (t *Tracker) findRise(step *Step) bool {
	forced := t.driven || t.warmed
	if forced && (step.Progress[0] < Unburnt || step.heatedFromOutside()) {
		temperature := step.Temperature.At(t.burnStart(step))
		if t.preheated = t.preheated || temperature >= t.level; t.preheated {
			t.level = temperature + t.Rise
		}
	}
	fromOutside := forced && t.preliminary(step, true)
	return !fromOutside && t.findCrossing(step, step.Temperature)
}

func (t *Tracker) followLevel(step *Step, signal Cubic) {
	if t.level != 0 && signal[0] < t.level {
		if theta := signal.crossing(t.level); !math.IsNaN(theta) {
			t.crossed = step.timeAt(theta)
		}
	}
}

func (t *Tracker) findPeak(step *Step, signal Cubic) {
	margin := t.peakMargin()
	t.followLevel(step, signal)
	if theta := t.best.update(step, signal, t.baseline*(1+margin)+MinSignal, margin, t.preliminary(step, false)); !math.IsNaN(theta) {
		t.onset = t.crossed
	}
	t.atBest = t.best.height
	t.past = t.best.past(margin) || t.Kind == PeakHeight && signal.Change(1)*step.timeAt(1) < Flat*t.best.height*step.H
}

func (t *Tracker) findSlope(step *Step, signal Cubic) {
	slope := signal.slope(step.H)
	noise := SlopeNoise*math.Abs(signal[0]) + PeakNoise*t.reactor.RTol*max(t.baseline-signal[0], 0) + MinSignal
	if theta := t.best.update(step, slope, noise/step.timeAt(1), SlopeMargin, t.preliminary(step, t.Signal.OfState())); !math.IsNaN(theta) {
		t.atBest, t.candidate = signal.At(theta), noPeak()
	}
	t.past = t.best.past(SlopeMargin)
	t.steepening = !t.past && !math.IsNaN(t.best.time)
	// A top long before the progress Unburnt will not count.
	t.flat = t.steepening && 4*t.progress > Unburnt && slope[0] > (1-FlatTop)*t.best.height
	if t.Kind == Plateau {
		t.findPlateau(step, signal, slope)
	}
}

func (t *Tracker) findPlateau(step *Step, signal, slope Cubic) {
	t.followLevel(step, signal.scaled(-t.baseline, 1))
	if level := BurnTail * t.best.height; math.IsNaN(t.candidate.time) && slope.At(1) < level {
		theta := slope.scaled(0, -1).crossing(-level)
		t.candidate.time, t.candidate.height, t.onset = step.timeAt(theta), signal.At(theta), t.crossed
	}
	t.past = !math.IsNaN(t.candidate.time)
}

func (t *Tracker) findMinimum(step *Step, signal Cubic) (certain bool) {
	t.level = max(t.level, signal[0])
	fall, noise := signal.scaled(-t.level, -1), t.peakMargin()*t.level+MinSignal
	t.candidate.update(step, fall, noise, 0, false)
	if fall.At(1) < t.candidate.height-noise {
		t.best, t.past = t.candidate, true
	}
	t.level = max(t.level, signal.At(signal.argmax()))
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

// Result is the answer from the steps so far.
func (t *Tracker) Result() EventResult {
	found := EventResult{t.best.time, t.first, t.atBest}
	switch t.Kind {
	case Plateau:
		found.Delay, found.Peak = t.candidate.time, t.candidate.height-t.baseline
	case Extrapolated, FallExtrapolated:
		found.Delay -= (t.atBest - t.baseline) / t.best.height
	}
	if (t.Kind == PeakHeight || t.Kind == Plateau) && t.level != 0 {
		found.Delay = t.onset
	}
	if !(found.Delay > 0) || t.Kind != Rise && t.Kind != Change && !t.found() {
		return EventResult{math.NaN(), math.NaN(), math.NaN()}
	}
	return found
}
