package ignition

import "math"

// What the burn's progress, from 0 to 1, says about a system. The GPU's copy of
// this package is compiled with these constants.
const (
	// Unburnt is the progress below which only compression can have acted.
	Unburnt = 1e-3
	// LeastStage is the progress of the weakest first stage.
	LeastStage = 5e-3
	// A stage is the main one if it takes the progress past CoolMain at CoolFlame
	// kelvin or less. Dissociation lowers that to HotMain at Dissociated kelvin.
	CoolMain, CoolFlame  = 0.45, 1200.0
	HotMain, Dissociated = 0.05, 2500.0
	// Dip is the share by which the burn slows, and then speeds up, between stages.
	Dip = 0.1
	// Tail is the share of its highest rate at which a burn is over.
	Tail = 0.01
	// LeastReserve is the mole fraction of fuel or oxidiser that counts as any.
	LeastReserve = 1e-6
	// RunawayHeating, in K, is full progress for a mixture that lacks either.
	RunawayHeating = 2000.0
)

// summit is the highest point so far of some quantity.
type summit struct{ time, height float64 }

// stages splits a burn at the troughs of its rate.
type stages struct {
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

func newStages() stages { return stages{pending: math.NaN(), first: math.NaN()} }

func mainProgress(temperature float64) float64 {
	hotness := min(max((temperature-CoolFlame)/(Dissociated-CoolFlame), 0), 1)
	return CoolMain + hotness*(HotMain-CoolMain)
}

// observe reports whether the step shows that all before the last trough was preliminary.
func (s *stages) observe(w *Watch, step *Step, progress Cubic) (restarted bool) {
	temperature := step.Temperature.At(1)
	s.progress, s.rate = progress.At(1), progress.Change(1)/step.H
	s.main = s.main || s.progress >= mainProgress(temperature)
	s.peakRate = max(s.peakRate, s.rate)
	s.followHeating(w, step, progress)

	switch {
	case !s.slowing && s.rate < (1-Dip)*s.peakRate, s.slowing && s.rate < s.troughRate:
		s.slowing, s.troughIsEarly = true, !s.main
		s.troughTime, s.troughRate = step.Start+step.H, s.rate
		s.pending = math.NaN()
		if !s.main && s.progress >= LeastStage && temperature < CoolFlame && s.warmest.height > 0 && s.warmest.time < step.Start {
			s.pending = s.warmest.time
		}
	case s.slowing && s.troughIsEarly && s.rate > (1+Dip)*max(s.troughRate, 0):
		if math.IsNaN(s.first) {
			s.first = s.pending
		}
		s.slowing, s.peakRate, s.warmest = false, s.rate, summit{}
		return true
	}
	return false
}

// followHeating times a stage by its steepest rise in T, or in progress if T is held.
func (s *stages) followHeating(w *Watch, step *Step, progress Cubic) {
	heating := step.Temperature.slope(step.H)
	if w.Isothermal {
		heating = progress.slope(step.H)
	}
	theta := heating.top()
	if height := heating.At(theta); height > s.warmest.height || s.progress < Unburnt {
		s.warmest = summit{step.Start + theta*step.H, height}
	}
}

// over reports whether the main ignition has slowed to a share of its peak rate.
func (s *stages) over(share float64) bool { return s.main && s.rate <= share*s.peakRate }
