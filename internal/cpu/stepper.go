package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// method takes steps for a stepper.
type method interface {
	// attempt sets y1 and the results, once the stepper is linearised and has its h.
	attempt()
	// interpolate sets the dense output of the last attempt.
	interpolate()
	// slopeError gives the slope of that by θ at its start, less h·f0. The vector is the method's own.
	slopeError() []vec
}

func newMethod(s *stepper, m *engine.Method) method {
	if m.Tableau != nil {
		return newRosenbrock(s, m.Tableau)
	}
	return newExp4(s)
}

// stepper is what every method works on: a reactor per lane, linearised at y0.
type stepper struct {
	*lanes.Unit
	reactor  *reactor
	linear   linearisation
	settings *engine.Settings

	y0, y1   []vec // states; all other vectors are changes
	f0       []vec
	h        vec
	excess   vec               // what T has gained by error in the attempt
	damped   [lanes.Width]bool // the step's error is only reported once it has been damped
	read     [lanes.Width]bool // the species are read within the step
	unstable [lanes.Width]bool // a mode grows too fast for h
	results  [lanes.Width]engine.StepResult
	dense    [][]vec // the dense output, by power of θ; the first is y0
	origin   []vec   // the state of all zeros
	tolerances
}

func newStepper(p *program, j *structure, settings *engine.Settings) *stepper {
	s := &stepper{settings: settings, reactor: newReactor(p, settings.Reactor, kinetics.PowerFloor)}
	s.Unit, s.linear = s.reactor.Unit, newLinearisation(s.reactor.Unit, j)
	s.tolerances = newTolerances(p.Tables, settings, len(j.active))
	allocate(j.Size, &s.y0, &s.y1, &s.origin)
	allocate(len(j.active), &s.f0)
	s.dense = [][]vec{s.y0}
	for range settings.Method.DenseOrder {
		s.dense = append(s.dense, make([]vec, j.Size))
	}
	return s
}

// linearise evaluates f0 and A at y0, and returns the weighted norm of f0.
func (s *stepper) linearise() (speed vec) {
	copy(s.y1, s.y0) // for the species that do not move
	s.reactor.rightHandSide(&s.linear.structure, s.f0, s.y0, true)
	s.linear.assemble(s.reactor, s.f0)
	s.setWeights(s.y0, &s.lastATol, true)
	return s.Norm(s.f0[:s.linear.reacting+1], s.errorMetric)
}

// rightHandSideAtY1 sets f = y′ there.
func (s *stepper) rightHandSideAtY1(f []vec) {
	s.reactor.rightHandSide(&s.linear.structure, f, s.y1, false)
}

// moveGo sets dst = from + factor·change, but for the species that do not move.
//
//lanes:kernel move
func (s *stepper) moveGo(dst, from []vec, factor *vec, change []vec) {
	a := *factor
	for i, k := range s.linear.active {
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
	for i, k := range s.linear.active {
		to, from, lowest := &s.y0[k], &s.y1[k], &s.lowest[i]
		for l := range lanes.Width {
			if accepted[l] != 0 {
				to[l] = max(from[l], lowest[l]-engine.Reflection*from[l])
			}
		}
	}
}

// factor prepares to solve with I − gamma·hA, and resets the results.
func (s *stepper) factor() {
	var shift vec
	gamma := s.settings.Method.Gamma()
	for l, h := range s.h {
		shift[l] = 1 / (gamma * h)
	}
	s.unstable = s.linear.factor(shift)
	for l := range s.results {
		s.results[l] = engine.StepResult{GrowthLimit: engine.MaxGrowth}
	}
	if s.reactor.hasClock {
		clock := s.linear.reacting + 1
		for l, h := range s.h { // the clock is measured against the step
			s.metric[clock][l] = 1 / (s.rtol * h * h)
			s.errorMetric[clock][l] = s.metric[clock][l] / (s.rtol * float64(len(s.units)))
		}
	}
}
