package ignition

import "math"

// What the progress says about a system. The GPU's copy of this package is compiled
// with these constants.
const (
	// Unburnt is the progress below which only compression, or the first
	// build-up of radicals, can have acted.
	Unburnt = 1e-3
	// BurntOut is the progress that leaves too little for a later stage.
	BurntOut = 0.9
	// LeastStage is the progress of the weakest first stage.
	LeastStage = 5e-3
	// Up to Undissociated kelvin, a mixture has reacted once CoolFuel of its fuel is oxidised
	// or the progress is past CoolProgress, which no cool flame achieves. Dissociation lowers
	// that progress to HotProgress at Dissociated kelvin.
	CoolFuel, CoolProgress, Undissociated = 0.45, 0.8, 1200.0
	HotProgress, Dissociated              = 0.05, 2500.0
	// CoolFlame is the T, in K, below which a cool flame is fastest.
	CoolFlame = 1000.0
	// Dip is the share by which the burn slows, and then speeds up, between stages.
	Dip = 0.1
	// Tail is the share of its highest rate at which a burn has died down.
	Tail = 0.01
)

// stages splits a burn at the troughs of its rate.
type stages struct {
	coolProgress   float64 // the progress that no cool flame reaches
	progress, rate float64 // at the end of the last step, and its mean in it
	peakRate       float64
	cool           bool // the stage was fastest below CoolFlame
	reacted        bool
	slowing        bool

	troughTime, troughRate float64
	early                  bool // the stage ended before the mixture had reacted
	warmest                peak
	// pending becomes first if the burn picks up again.
	pending, first float64
}

func newStages(start Mixture) stages {
	s := stages{coolProgress: HotProgress, warmest: noPeak(), pending: math.NaN(), first: math.NaN()}
	if reserve := start.Reserve(); reserve > 0 {
		s.coolProgress = min(CoolFuel*start.Fuel/reserve, CoolProgress)
	}
	return s
}

// observe reports whether the step shows that a later stage follows a cool flame.
func (s *stages) observe(w *Watch, step *Step) (afterCoolFlame bool) {
	temperature := step.Temperature.At(1)
	s.progress, s.rate = step.Progress.At(1), step.Progress.Change(1)/step.H
	hotness := min(max((temperature-Undissociated)/(Dissociated-Undissociated), 0), 1)
	// The slow oxidation after a cool flame is no ignition.
	smoulders := s.cool && s.slowing && s.troughRate <= Tail*s.peakRate && s.progress < BurntOut
	s.reacted = s.reacted || !smoulders && s.progress >= s.coolProgress+hotness*(HotProgress-s.coolProgress)
	if s.rate > s.peakRate && !s.slowing {
		s.cool = temperature < CoolFlame
	}
	s.peakRate = max(s.peakRate, s.rate)
	heating := step.Temperature
	if w.Isothermal {
		heating = step.Progress
	}
	s.warmest.climb(step, heating.slope(step.H), 0, SlopeMargin, s.preliminary(step, !w.Isothermal))

	switch {
	case !s.slowing && s.rate < (1-Dip)*s.peakRate, s.slowing && s.rate < s.troughRate:
		s.slowing, s.early = true, !s.reacted
		s.troughTime, s.troughRate, s.pending = step.timeAt(1), s.rate, math.NaN()
		if s.cool && s.progress >= LeastStage && !s.warmest.preliminary && s.warmest.time < step.Start {
			s.pending = s.warmest.time
		}
	case s.slowing && s.early && s.rate > (1+Dip)*s.troughRate && s.rate*step.timeAt(1) > Unburnt:
		if math.IsNaN(s.first) {
			s.first = s.pending
		}
		afterCoolFlame = s.cool
		s.slowing, s.peakRate, s.cool, s.warmest.preliminary = false, s.rate, temperature < CoolFlame, true
	}
	return afterCoolFlame
}

// preliminary reports whether a step belongs to the first build-up of radicals or, for
// a quantity that compression moves, to that.
func (s *stages) preliminary(step *Step, compressible bool) bool {
	return s.progress < Unburnt || compressible && step.compresses()
}

// diedDown reports whether the mixture has reacted, and the burn has all but stopped.
func (s *stages) diedDown() bool { return s.reacted && s.rate <= Tail*s.peakRate }
