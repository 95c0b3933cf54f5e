package cpu

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
)

// tolerances weigh changes of state by the rules of package job.
type tolerances struct {
	// errorMetric gives the mean square of an error over its tolerance. metric,
	// for inner products, has the tolerance to the first power only.
	metric, errorMetric []vec
	floors              []vec
	units               []float64 // turn z into Y, and leave T as it is
	atol                vec
	lastATol            vec // that of the last attempt, which the next one's Krylov spaces aim at
	traceRTols          []float64
	rtol                float64
	temperatureRTol     float64
	share               float64 // of each component in the mean
}

func newTolerances(t *kinetics.Tables, s *job.Settings, moving int) tolerances {
	tol := tolerances{
		units: append(slices.Clone(t.Weights), 1), share: 1 / float64(t.Species+1),
		atol: lanes.Splat(s.ATol), lastATol: lanes.Splat(s.ATol), rtol: s.RTol, temperatureRTol: s.TemperatureRTol(),
	}
	tol.traceRTols = make([]float64, t.Species)
	for k, sublinear := range t.Sublinear {
		if sublinear {
			tol.traceRTols[k] = s.TraceRTol()
		}
	}
	allocate(moving, &tol.metric, &tol.errorMetric, &tol.floors)
	return tol
}

// resolve sets a lane's floors. signal is a species, or negative.
func (s *stepper) resolve(l, signal int) {
	for i, k := range s.linear.moving[:s.linear.heat] {
		s.floors[i][l] = s.atol[l]
		if int(k) == signal || s.reactor.Sublinear[k] {
			s.floors[i][l] = job.TraceFloor
		}
	}
}

// estimateError completes the estimates, from the least of some errors times a factor.
// The solution has no negative species, so those of y1 add to the error.
func (s *stepper) estimateError(factor *vec, errors ...[]vec) {
	motion, negative := s.weigh(s.y1, &s.atol, false)
	for l := range s.Width() {
		s.lastATol[l] = s.reactor.settings.ATolAt(motion[l])
	}
	if !slices.Equal(s.lastATol[:s.Width()], s.atol[:s.Width()]) {
		_, negative = s.weigh(s.y1, &s.lastATol, false)
	}
	least := s.Norm(errors[0], s.errorMetric)
	for _, other := range errors[1:] {
		for l, norm := range s.Norm(other, s.errorMetric) {
			least[l] = min(least[l], norm)
		}
	}
	for l := range s.estimates {
		e := &s.estimates[l]
		least[l] *= factor[l]
		e.Error, e.Motion = e.Error+math.Sqrt(least[l]*least[l]+negative[l]), motion[l]
		e.Require(!math.IsNaN(e.Error) && (!s.unstable[l] || e.Motion == 0)) // nothing grows out of a state at rest
	}
}

// weighGo sets errorMetric, and with both metric too. A species counts as the larger of y0 and y,
// but as no more than 1 kmol/kg, or a wild step would set its own tolerance. It returns the
// weighted norm of the species' change from y0 to y, and the squared one of those that are negative.
//
//lanes:kernel weigh
func (s *stepper) weighGo(y []vec, atol *vec, both bool) (motion, negative vec) {
	rtol, share, absolute := s.rtol, s.share, *atol
	for i, k := range s.linear.moving[:s.linear.heat] {
		unit, traceRTol := s.units[k], s.traceRTols[k]
		first, last, floor, errorMetric, metric := &s.y0[k], &y[k], &s.floors[i], &s.errorMetric[i], &s.metric[i]
		for l := range lanes.Width {
			size := unit * min(max(first[l], last[l]), 1)
			weight := unit / (rtol*size + min(absolute[l], traceRTol*size+floor[l]))
			square := share * weight * weight
			errorMetric[l] = square
			if both {
				metric[l] = unit * weight
			} else {
				change := last[l] - first[l]
				motion[l] += square * change * change
				change = min(last[l], 0)
				negative[l] += square * change * change
			}
		}
	}
	temperature, errorMetric, metric := &s.y0[len(s.units)-1], &s.errorMetric[s.linear.heat], &s.metric[s.linear.heat]
	for l := range lanes.Width {
		weight := 1 / (s.temperatureRTol*temperature[l] + absolute[l])
		errorMetric[l], metric[l] = share*weight*weight, weight
		motion[l] = math.Sqrt(motion[l])
	}
	return motion, negative
}
