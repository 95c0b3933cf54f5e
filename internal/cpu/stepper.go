package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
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
	reactor reactor
	linear  linearisation

	y0, f0, y1 []vec
	h          vec
	verdicts   [lanes.Width]verdict
	// errorMetric gives the mean square of an error over its tolerance. metric,
	// for inner products, has the tolerance to the first power only.
	metric, errorMetric []vec
}

func newStepper(t *kinetics.Tables, j *kinetics.Jacobian, settings *job.Settings) *stepper {
	s := &stepper{reactor: newReactor(t, settings), linear: newLinearisation(j)}
	allocate(j.Size, &s.y0, &s.f0, &s.y1, &s.metric, &s.errorMetric)
	return s
}

// linearise evaluates f0 and A at y0, and returns the weighted norm of f0.
func (s *stepper) linearise() (speed vec) {
	s.reactor.derive(s.f0, s.y0, true)
	s.linear.assemble(&s.reactor, s.y0, s.f0)
	s.weigh(s.y0, s.metric)
	n := s.reactor.Species + 1
	for l, square := range lanes.SquaredNorm(s.f0[:n], s.errorMetric) {
		speed[l] = math.Sqrt(square)
	}
	return speed
}

// weighErrors lets the tolerance follow the larger of y0 and y1.
func (s *stepper) weighErrors() { s.weigh(s.y1, nil) }

func (s *stepper) weigh(y, metric []vec) {
	settings, species := s.reactor.settings, s.reactor.Species
	share := 1 / float64(species+1)
	for i := range species + 1 {
		unit := 1.0
		if i < species {
			unit = s.reactor.Weights[i]
		}
		for l := range lanes.Width {
			weight := unit / (settings.ATol + settings.RTol*unit*max(math.Abs(s.y0[i][l]), math.Abs(y[i][l])))
			s.errorMetric[i][l] = share * weight * weight
			if metric != nil {
				metric[i][l] = unit * weight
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
		clock := s.reactor.Species + 1
		for l, h := range s.h { // the clock is measured against the step
			s.metric[clock][l] = 1 / (settings.RTol * h * h)
			s.errorMetric[clock][l] = s.metric[clock][l] / (settings.RTol * float64(clock))
		}
	}
}
