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
	// MinStage is the progress of the weakest first stage.
	MinStage = 5e-3
	// Up to Undissociated kelvin, a mixture has reacted once CoolFuel of its fuel is oxidised
	// or the progress is past CoolProgress, which no cool flame achieves. Dissociation lowers
	// that progress to HotProgress at Dissociated kelvin.
	CoolFuel, CoolProgress, Undissociated = 0.45, 0.8, 1200.0
	HotProgress, Dissociated              = 0.05, 2500.0
	// CoolFlame is the T, in K, below which a cool flame is fastest.
	CoolFlame = 1000.0
	// StageDip is the share by which the burn slows, and then speeds up, between stages.
	StageDip = 0.1
	// BurnTail is the share of its highest rate at which a burn has died down.
	BurnTail = 0.01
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
	fastestHeating         peak
	// pending becomes first if the burn picks up again.
	pending, first float64
}

func newStages(start Mixture) stages {
	s := stages{coolProgress: HotProgress, fastestHeating: noPeak(), pending: math.NaN(), first: math.NaN()}
	if limiting := start.LimitingReactant(); limiting > 0 {
		s.coolProgress = min(CoolFuel*start.Fuel/limiting, CoolProgress)
	}
	return s
}

// observe reports whether the step shows that a later stage follows a cool flame.
func (s *stages) observe(step *Step, isothermal bool) (afterCoolFlame bool) {
	temperature := step.Temperature.At(1)
	s.progress, s.rate = step.Progress.At(1), step.Progress.Change(1)/step.H
	hotness := min(max((temperature-Undissociated)/(Dissociated-Undissociated), 0), 1)
	// The slow oxidation after a cool flame is no ignition.
	smoulders := s.cool && s.slowing && s.troughRate <= BurnTail*s.peakRate && s.progress < BurntOut
	s.reacted = s.reacted || !smoulders && s.progress >= s.coolProgress+hotness*(HotProgress-s.coolProgress)
	if s.rate > s.peakRate && !s.slowing {
		s.cool = temperature < CoolFlame
	}
	s.peakRate = max(s.peakRate, s.rate)
	heating := step.Temperature
	if isothermal {
		heating = step.Progress
	}
	s.fastestHeating.update(step, heating.slope(step.H), 0, SlopeMargin, s.preliminary(step, !isothermal))

	switch {
	case !s.slowing && s.rate < (1-StageDip)*s.peakRate, s.slowing && s.rate < s.troughRate:
		s.slowing, s.early = true, !s.reacted
		s.troughTime, s.troughRate, s.pending = step.timeAt(1), s.rate, math.NaN()
		if s.cool && s.progress >= MinStage && !s.fastestHeating.preliminary && s.fastestHeating.time < step.Start {
			s.pending = s.fastestHeating.time
		}
	case s.slowing && s.early && s.rate > (1+StageDip)*s.troughRate && s.rate*step.timeAt(1) > Unburnt:
		if math.IsNaN(s.first) {
			s.first = s.pending
		}
		afterCoolFlame = s.cool
		s.slowing, s.peakRate, s.cool, s.fastestHeating.preliminary = false, s.rate, temperature < CoolFlame, true
	}
	return afterCoolFlame
}

// preliminary reports whether a step belongs to the first build-up of radicals or, for
// a quantity that compression or a hot wall moves, to those.
func (s *stages) preliminary(step *Step, compressible bool) bool {
	return s.progress < Unburnt || compressible && step.heatedFromOutside()
}

// diedDown reports whether the mixture has reacted, and the burn has all but stopped.
func (s *stages) diedDown() bool { return s.reacted && s.rate <= BurnTail*s.peakRate }
