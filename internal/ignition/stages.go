package ignition

import "math"

// What the burn's progress, from 0 to 1, says about a system. The GPU's copy of
// this package is compiled with these constants.
const (
	// Unburnt is the progress below which only compression, or the first
	// build-up of radicals, can have acted.
	Unburnt = 1e-3
	// LeastStage is the progress of the weakest first stage.
	LeastStage = 5e-3
	// Up to CoolFlame kelvin, a stage is the main one if it oxidises CoolFuel of
	// the fuel or takes the progress past CoolMain. Dissociation lowers that
	// progress to HotMain at Dissociated kelvin.
	CoolFuel, CoolMain, CoolFlame = 0.45, 0.8, 1200.0
	HotMain, Dissociated          = 0.05, 2500.0
	// Dip is the share by which the burn slows, and then speeds up, between stages.
	Dip = 0.1
	// Tail is the share of its highest rate at which a burn is over.
	Tail = 0.01
)

// stages splits a burn at the troughs of its rate.
type stages struct {
	coolMain       float64 // the progress that no cool flame reaches
	progress, rate float64 // at the end of the last step, and its mean in it
	peakRate       float64
	main           bool // the progress has been that of a main ignition
	slowing        bool

	troughTime, troughRate float64
	troughIsEarly          bool // before the main ignition
	warmest                summit
	// pending becomes first if the burn picks up again.
	pending, first float64
}

// newStages takes the fuel as a multiple of what can be burnt.
func newStages(fuel float64) stages {
	return stages{coolMain: min(CoolFuel*fuel, CoolMain), warmest: noSummit(), pending: math.NaN(), first: math.NaN()}
}

func (s *stages) mainProgress(temperature float64) float64 {
	hotness := min(max((temperature-CoolFlame)/(Dissociated-CoolFlame), 0), 1)
	return s.coolMain + hotness*(HotMain-s.coolMain)
}

// observe reports whether the step shows that all before the last trough was preliminary.
func (s *stages) observe(w *Watch, step *Step, burnt Cubic) (restarted bool) {
	temperature := step.Temperature.At(1)
	s.progress, s.rate = burnt.At(1), burnt.Change(1)/step.H
	// A stage that has died down is not made the main one by the slow oxidation after it.
	diedDown := s.slowing && s.troughRate <= Tail*s.peakRate
	s.main = s.main || !diedDown && s.progress >= s.mainProgress(temperature)
	s.peakRate = max(s.peakRate, s.rate)
	heating := step.Temperature
	if w.Isothermal {
		heating = burnt
	}
	s.warmest.climb(step, heating.slope(step.H), 0, s.unburnt())

	switch {
	case !s.slowing && s.rate < (1-Dip)*s.peakRate, s.slowing && s.rate < s.troughRate:
		s.slowing, s.troughIsEarly = true, !s.main
		s.troughTime, s.troughRate = step.timeAt(1), s.rate
		s.pending = math.NaN()
		if s.progress >= LeastStage && temperature < CoolFlame && !s.warmest.stale && s.warmest.time < step.Start {
			s.pending = s.warmest.time
		}
	case s.slowing && s.troughIsEarly && s.rate > (1+Dip)*max(s.troughRate, 0):
		if math.IsNaN(s.first) {
			s.first = s.pending
		}
		s.slowing, s.peakRate, s.warmest.stale = false, s.rate, true
		return true
	}
	return false
}

func (s *stages) unburnt() bool { return s.progress < Unburnt }

// over reports whether the main ignition has slowed to a share of its peak rate.
func (s *stages) over(share float64) bool { return s.main && s.rate <= share*s.peakRate }
