package cpu

import (
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
)

// method takes steps for a stepper.
type method interface {
	// attempt sets y1 and the estimates, once the stepper is linearised and has its h.
	attempt()
	// interpolate sets the coefficients of θ, θ² and θ³ over the last attempt.
	interpolate(cubic *[4][]vec)
}

var methods = map[job.Method]func(*stepper) method{
	job.Exp4:   func(s *stepper) method { return newExp4(s) },
	job.Rodas4: func(s *stepper) method { return newRodas4(s) },
}

// stepper is what every method works on: a reactor per lane, linearised at y0.
type stepper struct {
	*lanes.Unit
	reactor reactor
	linear  linearisation

	y0, y1    []vec // states; all other vectors are changes
	f0        []vec
	h         vec
	unstable  [lanes.Width]bool // a mode grows too fast for h
	estimates [lanes.Width]job.Estimate
	origin    []vec // the state of all zeros
	tolerances
}

func newStepper(p *program, j *structure, settings *job.Settings) *stepper {
	s := &stepper{reactor: newReactor(p, settings, kinetics.PowerFloor)}
	s.Unit, s.linear = s.reactor.Unit, newLinearisation(s.reactor.Unit, j)
	s.tolerances = newTolerances(p.Tables, settings, len(j.moving))
	allocate(j.Size, &s.y0, &s.y1, &s.origin)
	allocate(len(j.moving), &s.f0)
	return s
}

// linearise evaluates f0 and A at y0, and returns the weighted norm of f0.
func (s *stepper) linearise() (speed vec) {
	copy(s.y1, s.y0) // for the species that do not move
	s.reactor.derive(&s.linear.structure, s.f0, s.y0, true)
	s.linear.assemble(&s.reactor, s.f0)
	s.weigh(s.y0, &s.lastATol, true)
	return s.Norm(s.f0[:s.linear.heat+1], s.errorMetric)
}

// deriveAtY1 sets f = y′ there.
func (s *stepper) deriveAtY1(f []vec) { s.reactor.derive(&s.linear.structure, f, s.y1, false) }

// moveGo sets dst = from + factor·change, but for the species that do not move.
//
//lanes:kernel move
func (s *stepper) moveGo(dst, from []vec, factor *vec, change []vec) {
	a := *factor
	for i, k := range s.linear.moving {
		to, start, x := &dst[k], &from[k], &change[i]
		for l := range lanes.Width {
			to[l] = start[l] + a[l]*x[l]
		}
	}
}

// acceptGo makes y1 the next y0 in the chosen lanes, with no species below zero. Chain
// branching would multiply a negative pool of radicals, and no error estimate would see it.
//
//lanes:kernel accept
func (s *stepper) acceptGo(chosen *vec) {
	accepted := *chosen
	for _, k := range s.linear.moving {
		to, from := &s.y0[k], &s.y1[k]
		for l := range lanes.Width {
			if accepted[l] != 0 {
				to[l] = max(from[l], -job.Rebound*from[l])
			}
		}
	}
}

// factor prepares to solve with I − gamma·hA, and opens the estimates.
func (s *stepper) factor(gamma float64) {
	var shift vec
	for l, h := range s.h {
		shift[l] = 1 / (gamma * h)
	}
	s.unstable = s.linear.factor(shift)
	for l := range s.estimates {
		s.estimates[l] = job.Estimate{Growth: job.MostGrowth}
	}
	if settings := s.reactor.settings; settings.Driven {
		clock := s.linear.heat + 1
		for l, h := range s.h { // the clock is measured against the step
			s.metric[clock][l] = 1 / (settings.RTol * h * h)
			s.errorMetric[clock][l] = s.metric[clock][l] / (settings.RTol * float64(len(s.units)))
		}
	}
}
