package ignition

import "math"

const (
	// LeastReserve is the mole fraction of fuel or oxidiser that counts as any.
	LeastReserve = 1e-6
	// RunawayHeating, in K, is full progress for a mixture that lacks either.
	RunawayHeating = 2000.0
	// PeakNoise is the rise and fall, in rtol, that tell a peak from the error of a plateau.
	PeakNoise = 20.0
	// Flat is the d ln(signal)/d ln(t) of a plateau, and SlopeNoise the least that
	// is a rise at all. rtol adds to that only for what the signal has fallen, or
	// it would hide the heat of a dilute mixture, whose T is far within rtol.
	Flat, SlopeNoise = 1e-3, 4e-6
	// SlopeFall is the share of its summit below which a slope has passed it.
	SlopeFall = 0.98
	// SlopeTail is the share of their summits to which a slope and the burn's
	// rate must fall to end the integration early.
	SlopeTail = 0.1
	// Squeeze is the share of the volume at the burn's end below which the signal
	// tells of compression, and no longer of ignition.
	Squeeze = 0.95
)

// Tracker follows one system.
type Tracker struct {
	stages
	start   Mixture
	reserve float64 // what the scarcer of fuel and oxidiser can oxidise

	level      float64 // of a crossing
	compressed bool    // compression alone has reached the level
	volume     float64 // when the burn was last under way

	best     summit  // of the signal or its slope, or the time of a crossing
	baseline float64 // the signal at t = 0
	atBest   float64 // the signal at best
	past     bool    // the signal has left best behind
}

// NewTracker starts at t = 0. level is that of a LastCrossing.
func NewTracker(w *Watch, start Mixture, level float64) Tracker {
	t := Tracker{stages: newStages(1), start: start, level: level, best: noSummit()}
	if reserve := min(start.Fuel, start.Oxidiser); reserve > LeastReserve*start.Moles {
		t.stages, t.reserve = newStages(start.Fuel/reserve), reserve
	}
	if w.Kind == Rise {
		t.level = start.Temperature + w.Rise
	}
	return t
}

// Observe takes the next step, and reports whether the Finding is now certain.
func (t *Tracker) Observe(w *Watch, step *Step) (certain bool) {
	burnt := t.progressIn(w, step)
	if t.observe(w, step, burnt) && t.best.time < t.troughTime {
		t.best.stale = true
	}
	signal := step.signal(w.Signal)
	if step.Start == 0 {
		t.baseline = signal[0]
	}
	switch w.Kind {
	case Rise:
		return t.findRise(w, step, burnt)
	case LastCrossing:
		if signal[0] < t.level {
			t.findCrossing(step, signal)
		}
		return false
	case Peak, Height:
		certain = t.findPeak(w, step, signal)
	default:
		certain = t.findSlope(w, step, signal)
	}
	return w.Driven && t.squeezed(step) || certain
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
	t.best.time = step.timeAt(theta)
	return true
}

// findRise measures from where the burn begins if compression alone has reached
// the level by then.
func (t *Tracker) findRise(w *Watch, step *Step, burnt Cubic) bool {
	if w.Driven && burnt[0] < Unburnt {
		theta := 1.0
		if !t.unburnt() {
			theta = burnt.crossing(Unburnt)
		}
		temperature := step.Temperature.At(theta)
		if t.compressed = t.compressed || temperature >= t.level; t.compressed {
			t.level = temperature + w.Rise
		}
	}
	return (!w.Driven || !t.unburnt()) && t.findCrossing(step, step.Temperature)
}

func (t *Tracker) findPeak(w *Watch, step *Step, signal Cubic) (certain bool) {
	t.best.climb(step, signal, t.baseline+w.noise(PeakNoise*w.RTol, t.baseline), t.unburnt())
	t.atBest = t.best.height
	t.past = signal.At(1) < t.best.height-w.noise(PeakNoise*w.RTol, t.best.height) ||
		w.Kind == Height && signal.Change(1)*step.timeAt(1) < Flat*t.best.height*step.H
	return t.found(w) && t.over(Tail)
}

func (t *Tracker) findSlope(w *Watch, step *Step, signal Cubic) (certain bool) {
	slope, noise := signal.slope(step.H), w.noise(SlopeNoise, signal[0])+PeakNoise*w.RTol*max(t.baseline-signal[0], 0)
	if theta := t.best.climb(step, slope, noise/step.timeAt(1), t.unburnt()); !math.IsNaN(theta) {
		t.atBest = signal.At(theta)
	}
	t.past = slope.At(1) < SlopeFall*t.best.height
	return t.found(w) && (t.over(SlopeTail) && slope.At(1) < SlopeTail*t.best.height || t.over(Tail*Tail))
}

// squeezed reports whether compression has gone on well past the end of the burn.
func (t *Tracker) squeezed(step *Step) bool {
	if !t.over(Tail) {
		t.volume = step.Volume.At(1)
	}
	return step.Volume.At(1) < Squeeze*t.volume
}

// found reports whether best is a summit of an ignition. A stale one stands in
// for a signal without another, unless compression may have made it.
func (t *Tracker) found(w *Watch) bool {
	return t.main && t.past && t.best.height > 0 && (!w.Driven || !t.best.stale)
}

// Finding is the answer from the steps so far.
func (t *Tracker) Finding(w *Watch) Finding {
	crossing := w.Kind == Rise || w.Kind == LastCrossing
	if math.IsNaN(t.best.time) || !crossing && !t.found(w) {
		return Finding{math.NaN(), math.NaN(), math.NaN()}
	}
	delay := t.best.time
	if w.Kind == Extrapolated {
		delay = max(delay-(t.atBest-t.baseline)/t.best.height, 0)
	}
	return Finding{delay, t.first, t.atBest}
}
