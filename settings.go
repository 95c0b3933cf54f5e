package exp4

import (
	"cmp"
	"math"
	"slices"

	"github.com/exp4/exp4/gpu"
	"github.com/exp4/exp4/internal/job"
)

// The tolerances that double precision and the method can honour.
const (
	leastRTol, mostRTol = 1e-13, 0.1
	leastATol, mostATol = 1e-40, 0.1
	mostThreads         = 4096
)

// settings checks the options and fills in their defaults.
func (o Options) settings() (job.Settings, error) {
	s := job.Settings{
		Method: job.Method(o.Method), Isothermal: o.Isothermal, Driven: o.Reactor == DrivenVolume || len(o.VolumeHistory) > 0 || o.PressureRise != 0,
		RTol: cmp.Or(o.RTol, DefaultRTol), ATol: cmp.Or(o.ATol, DefaultATol), MaxSteps: o.MaxSteps,
	}
	s.ConstantVolume = s.Driven || o.Reactor == ConstantVolume
	switch {
	case o.Method != MethodExp4 && o.Method != MethodRodas4:
		return s, inputErrorf("unknown method %d", o.Method)
	case o.Reactor < ConstantPressure || o.Reactor > DrivenVolume:
		return s, inputErrorf("unknown reactor %d", o.Reactor)
	case !(s.RTol >= leastRTol && s.RTol <= mostRTol):
		return s, inputErrorf("rtol %g is not between %g and %g", s.RTol, leastRTol, mostRTol)
	case !(s.ATol >= leastATol && s.ATol <= mostATol):
		return s, inputErrorf("atol %g is not between %g and %g", s.ATol, leastATol, mostATol)
	case s.MaxSteps < 0 || s.MaxSteps > job.MostSteps:
		return s, inputErrorf("the step limit %d is not between 1 and %d", s.MaxSteps, job.MostSteps)
	case o.Threads < 0 || o.Threads > mostThreads:
		return s, inputErrorf("the thread count %d is not between 1 and %d", o.Threads, mostThreads)
	case o.Team != 0 && !slices.Contains(gpu.Teams(), o.Team):
		return s, inputErrorf("the team size %d is not one of %v", o.Team, gpu.Teams())
	case math.IsNaN(o.PressureRise) || math.IsInf(o.PressureRise, 0):
		return s, inputErrorf("the pressure rise is %g", o.PressureRise)
	case len(o.VolumeHistory) > 0 && o.PressureRise != 0:
		return s, inputErrorf("a volume history and a pressure rise cannot both drive the volume")
	}
	s.RTol, s.ATol = min(s.RTol, job.LoosestRTol), min(s.ATol, job.LoosestATol)
	return s, checkHistory(o.VolumeHistory)
}
