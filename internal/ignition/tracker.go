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

	level      float64 // of a crossing, or the highest signal so far for a Trough
	driven     bool    // the volume has moved
	compressed bool    // compression alone has reached the level
	volume     float64 // when the burn was last under way

	best     summit  // of the signal or its slope, or the time of a crossing
	mark     summit  // the Crest after best, or a Trough that no rise has followed yet
	baseline float64 // the signal at t = 0, or T or P as the burn begins
	atBest   float64 // the signal at best
	past     bool    // the signal has left best behind
}

// NewTracker starts at t = 0. level is that of a LastCrossing.
func NewTracker(w *Watch, start Mixture, level float64) Tracker {
	t := Tracker{stages: newStages(1), start: start, level: level, best: noSummit(), mark: noSummit()}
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
	t.driven = t.driven || w.Driven && step.Volume[1] != 0
	burnt := t.progressIn(step)
	if t.observe(w, step, burnt) && t.best.time < t.troughTime && w.Kind != Trough {
		t.best.stale = true
	}
	if w.Kind == Rise {
		return t.findRise(w, step, burnt)
	}
	signal := t.watched(w, step, burnt)
	switch w.Kind {
	case Change:
		t.level = t.baseline * (1 + math.Abs(w.Rise))
		return t.baseline > 0 && t.findCrossing(step, signal)
	case LastCrossing:
		if w.Signal.OfState() {
			signal = signal.scaled(-t.baseline, 1)
		}
		if signal[0] < t.level {
			t.findCrossing(step, signal)
		}
		return false
	case Peak, Height:
		certain = t.findPeak(w, step, signal)
	case Trough:
		certain = t.findTrough(w, step, signal)
	default:
		certain = t.findSlope(w, step, signal)
	}
	return t.driven && t.squeezed(step) || certain
}

// watched keeps the baseline, and mirrors the signal in it if a fall is wanted.
func (t *Tracker) watched(w *Watch, step *Step, burnt Cubic) Cubic {
	signal := step.signal(w.Signal)
	switch {
	case w.Signal.OfState() && w.Kind != MaxSlope && burnt[0] < Unburnt:
		t.baseline = signal.At(t.burnStart(burnt))
	case step.Start == 0:
		t.baseline = signal[0]
	}
	if w.falls() {
		return signal.scaled(-2*t.baseline, -1)
	}
	return signal
}

// burnStart is the θ up to which a step that starts unburnt stays so.
func (t *Tracker) burnStart(burnt Cubic) float64 {
	if t.unburnt() {
		return 1
	}
	return burnt.crossing(Unburnt)
}

// progressIn is the share of the reserve that is burnt. Without a reserve only
// a thermal runaway, as of a monopropellant, is progress.
func (t *Tracker) progressIn(step *Step) Cubic {
	if t.reserve > 0 {
		return step.Oxidiser.scaled(-t.start.Oxidiser, -1/t.reserve)
	}
	if t.driven {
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
	if t.driven && burnt[0] < Unburnt {
		temperature := step.Temperature.At(t.burnStart(burnt))
		if t.compressed = t.compressed || temperature >= t.level; t.compressed {
			t.level = temperature + w.Rise
		}
	}
	return (!t.driven || !t.unburnt()) && t.findCrossing(step, step.Temperature)
}

func (t *Tracker) findPeak(w *Watch, step *Step, signal Cubic) (certain bool) {
	t.best.climb(step, signal, t.baseline+w.noise(PeakNoise*w.RTol, t.baseline), t.unburnt())
	t.atBest = t.best.height
	t.past = signal.At(1) < t.best.height-w.noise(PeakNoise*w.RTol, t.best.height) ||
		w.Kind == Height && signal.Change(1)*step.timeAt(1) < Flat*t.best.height*step.H
	return t.found() && t.over(Tail)
}

func (t *Tracker) findSlope(w *Watch, step *Step, signal Cubic) (certain bool) {
	slope, noise := signal.slope(step.H), w.noise(SlopeNoise, signal[0])+PeakNoise*w.RTol*max(t.baseline-signal[0], 0)
	if theta := t.best.climb(step, slope, noise/step.timeAt(1), t.unburnt()); !math.IsNaN(theta) {
		t.atBest, t.mark = signal.At(theta), noSummit()
	}
	t.past = slope.At(1) < SlopeFall*t.best.height
	if w.Kind == Crest {
		t.markCrest(step, signal, slope)
	}
	return t.found() && (t.over(SlopeTail) && slope.At(1) < SlopeTail*t.best.height || t.over(Tail*Tail))
}

func (t *Tracker) markCrest(step *Step, signal, slope Cubic) {
	if level := Tail * t.best.height; math.IsNaN(t.mark.time) && slope.At(1) < level {
		theta := slope.scaled(0, -1).crossing(-level)
		t.mark = summit{time: step.timeAt(theta), height: signal.At(theta)}
	}
	t.past = !math.IsNaN(t.mark.time)
}

func (t *Tracker) findTrough(w *Watch, step *Step, signal Cubic) (certain bool) {
	t.level = max(t.level, signal[0])
	fall, noise := signal.scaled(-t.level, -1), w.noise(PeakNoise*w.RTol, t.level)
	t.mark.climb(step, fall, noise, false)
	if fall.At(1) < t.mark.height-noise {
		t.best, t.past = t.mark, true
	}
	t.level = max(t.level, signal.At(signal.top()))
	return t.found() && t.over(Tail)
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
func (t *Tracker) found() bool {
	return t.main && t.past && t.best.height > 0 && (!t.driven || !t.best.stale)
}

// Finding is the answer from the steps so far.
func (t *Tracker) Finding(w *Watch) Finding {
	crossing := w.Kind == Rise || w.Kind == LastCrossing || w.Kind == Change
	if math.IsNaN(t.best.time) || !crossing && !t.found() {
		return Finding{math.NaN(), math.NaN(), math.NaN()}
	}
	switch w.Kind {
	case Crest:
		return Finding{t.mark.time, t.first, t.mark.height - t.baseline}
	case Extrapolated, FallExtrapolated:
		return Finding{max(t.best.time-(t.atBest-t.baseline)/t.best.height, 0), t.first, t.atBest}
	}
	return Finding{t.best.time, t.first, t.atBest}
}
