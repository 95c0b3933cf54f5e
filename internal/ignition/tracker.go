package ignition

import "math"

const (
	// Noise is the fall, in tolerances, that tells a peak from the error of a plateau.
	Noise = 20.0
	// SlopeTail and SlopeFall are the shares of its summit to which a slope must
	// fall to end the integration early, and to count as past at all.
	SlopeTail, SlopeFall = 0.25, 0.9
)

// Tracker follows one system.
type Tracker struct {
	stages
	start   Mixture
	reserve float64 // what the scarcer of fuel and oxidiser can oxidise

	level    float64 // of a crossing
	rebased  bool    // compression alone has reached the level
	baseline float64 // the signal at t = 0

	best     summit  // of the signal or its slope; its time is NaN without one
	bestBase float64 // the signal at best
	stale    bool    // best is from before the main ignition
	latest   float64 // the signal or its slope at the end of the last step
}

// NewTracker starts at t = 0. level is that of a LastCrossing.
func NewTracker(w *Watch, start Mixture, level float64) Tracker {
	t := Tracker{stages: newStages(), start: start, level: level, baseline: math.NaN(), best: summit{time: math.NaN()}}
	if reserve := min(start.Fuel, start.Oxidiser); reserve > LeastReserve*start.Moles {
		t.reserve = reserve
	}
	if w.Kind == Rise {
		t.level = start.Temperature + w.Rise
	}
	return t
}

// Observe takes the next step, and reports whether the Finding is now certain.
func (t *Tracker) Observe(w *Watch, step *Step) (certain bool) {
	if t.observe(w, step, t.progressIn(w, step)) && t.best.time < t.troughTime {
		t.stale = true
	}
	signal := step.signal(w.Signal)
	switch w.Kind {
	case Rise:
		return t.findRise(w, step)
	case LastCrossing:
		if signal[0] < t.level {
			t.findCrossing(step, signal)
		}
		return false
	}
	t.followSummit(w, step, signal)
	if w.Kind == Peak {
		return t.over(Tail) && t.past(w)
	}
	return t.past(w) && (t.over(Tail) && t.latest < SlopeTail*t.best.height || t.over(Tail*Tail))
}

// progressIn is the share of the reserve that is burnt. Without a reserve only
// a thermal runaway, as of a monopropellant, is progress.
func (t *Tracker) progressIn(w *Watch, step *Step) Cubic {
	if t.reserve > 0 {
		return step.Oxidiser.scaled(-t.start.Oxidiser, -1/t.reserve)
	}
	if w.Driven {
		return Cubic{}
	}
	return step.Temperature.scaled(-t.start.Temperature, 1/RunawayHeating)
}

func (t *Tracker) findCrossing(step *Step, signal Cubic) bool {
	theta := signal.crossing(t.level)
	if math.IsNaN(theta) {
		return false
	}
	t.best.time = step.Start + theta*step.H
	return true
}

// findRise measures from the compressed state once compression alone has
// reached the level.
func (t *Tracker) findRise(w *Watch, step *Step) bool {
	if !w.Driven || t.progress >= Unburnt {
		return t.findCrossing(step, step.Temperature)
	}
	temperature := step.Temperature.At(1)
	if t.rebased = t.rebased || temperature >= t.level; t.rebased {
		t.level = temperature + w.Rise
	}
	return false
}

func (t *Tracker) followSummit(w *Watch, step *Step, signal Cubic) {
	if math.IsNaN(t.baseline) {
		t.baseline = signal[0]
	}
	feature := signal
	if w.Kind != Peak {
		feature = signal.slope(step.H)
	}
	theta := feature.top()
	height := feature.At(theta)
	t.latest = feature.At(1)
	rising := theta > 0
	if w.Kind != Peak {
		rising = height*step.H > w.RTol/Noise*math.Abs(signal[0])
	}
	if rising && (height > t.best.height || t.stale) {
		t.best, t.bestBase = summit{step.Start + theta*step.H, height}, signal.At(theta)
		t.stale = w.Driven && t.progress < Unburnt
	}
}

// past reports whether there is a summit, after t = 0, that the signal has left behind.
func (t *Tracker) past(w *Watch) bool {
	if w.Kind == Peak {
		return t.best.time > 0 && t.latest < t.best.height-Noise*(w.RTol*t.best.height+w.ATol)
	}
	return t.best.time > 0 && t.latest < SlopeFall*t.best.height
}

// Finding is the answer from the steps so far.
func (t *Tracker) Finding(w *Watch) Finding {
	found := Finding{Delay: t.best.time, FirstStage: t.first, Peak: t.bestBase}
	if w.Kind == Rise || w.Kind == LastCrossing {
		return found
	}
	if !t.main || !t.past(w) {
		found.Delay = math.NaN()
	} else if w.Kind == Extrapolated {
		found.Delay -= (t.bestBase - t.baseline) / t.best.height
	}
	return found
}
