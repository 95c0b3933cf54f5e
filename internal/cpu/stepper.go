package cpu

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/lanes"
)

// method takes steps for a stepper.
type method interface {
	// attempt sets y1 and the verdicts, once the stepper is linearised and has its h.
	attempt()
	// interpolate sets the coefficients of θ, θ² and θ³ over the last attempt.
	interpolate(cubic *[4][]vec)
}

var methods = map[job.Method]func(*stepper) method{
	job.Exp4:   func(s *stepper) method { return newExp4(s) },
	job.Rodas4: func(s *stepper) method { return newRodas4(s) },
}

// verdict is what an attempt says about itself.
type verdict struct {
	err    float64 // over the tolerance; +Inf if the step is invalid
	growth float64 // the most that the next step may grow by
	krylov [3]int32
}

func (v *verdict) require(valid bool) {
	if !valid {
		v.err = math.Inf(1)
	}
}

func (v *verdict) estimate(err float64) {
	v.err = max(v.err, err)
	v.require(!math.IsNaN(err))
}

// stepper is what every method works on: a reactor per lane, linearised at y0.
type stepper struct {
	*lanes.Unit
	reactor reactor
	linear  linearisation

	y0, y1   []vec // states; all other vectors are changes
	f0       []vec
	h        vec
	verdicts [lanes.Width]verdict
	// errorMetric gives the mean square of an error over its tolerance. metric,
	// for inner products, has the tolerance to the first power only.
	metric, errorMetric []vec
	origin              []vec     // the state of all zeros
	units               []float64 // turn z into Y, and leave T as it is
}

func newStepper(p *program, j *structure, settings *job.Settings) *stepper {
	s := &stepper{reactor: newReactor(p, settings)}
	s.Unit, s.linear = s.reactor.Unit, newLinearisation(s.reactor.Unit, j)
	s.units = append(slices.Clone(p.Weights), 1)
	allocate(j.Size, &s.y0, &s.y1, &s.origin)
	allocate(len(j.moving), &s.f0, &s.metric, &s.errorMetric)
	return s
}

// linearise evaluates f0 and A at y0, and returns the weighted norm of f0.
func (s *stepper) linearise() (speed vec) {
	copy(s.y1, s.y0) // for the species that do not move
	s.reactor.derive(&s.linear.structure, s.f0, s.y0, true)
	s.linear.assemble(&s.reactor, s.f0)
	s.weigh(s.y0, true)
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

// weighErrors lets the tolerance follow the larger of y0 and y1.
func (s *stepper) weighErrors() { s.weigh(s.y1, false) }

func (s *stepper) weigh(y []vec, both bool) {
	s.setMetrics(y, s.reactor.settings.ATol, s.reactor.settings.RTol, 1/float64(len(s.units)), both)
}

// setMetricsGo sets errorMetric, in which each component has a share, and with both metric too.
//
//lanes:kernel setMetrics
func (s *stepper) setMetricsGo(y []vec, atol, rtol, share float64, both bool) {
	for i, k := range s.linear.moving[:s.linear.heat+1] {
		unit, first, last, errorMetric, metric := s.units[k], &s.y0[k], &y[k], &s.errorMetric[i], &s.metric[i]
		for l := range lanes.Width {
			weight := unit / (atol + rtol*unit*max(math.Abs(first[l]), math.Abs(last[l])))
			errorMetric[l] = share * weight * weight
			if both {
				metric[l] = unit * weight
			}
		}
	}
}

// factor prepares to solve with I − gamma·hA, and opens the verdicts.
func (s *stepper) factor(gamma float64) {
	var shift vec
	for l, h := range s.h {
		shift[l] = 1 / (gamma * h)
	}
	for l, beyond := range s.linear.factor(shift) {
		s.verdicts[l] = verdict{growth: job.MostGrowth}
		s.verdicts[l].require(!beyond)
	}
	if settings := s.reactor.settings; settings.Driven {
		clock := s.linear.heat + 1
		for l, h := range s.h { // the clock is measured against the step
			s.metric[clock][l] = 1 / (settings.RTol * h * h)
			s.errorMetric[clock][l] = s.metric[clock][l] / (settings.RTol * float64(len(s.units)))
		}
	}
}
