package cpu

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// tolerances weigh changes of state by the rules of package engine.
type tolerances struct {
	// errorMetric gives the mean square of an error over its tolerance. metric,
	// for inner products, has the tolerance to the first power only.
	metric, errorMetric []vec
	floors              []vec
	lowest              []vec // 0, or −Inf for a species that may be negative
	dampedError         []vec
	undampedShare       float64
	units               []float64 // turn z into Y, and leave T as it is
	atol                vec
	lastATol            vec // that of the last attempt, which the next one's Krylov spaces aim at
	traceRTols          []float64
	rtol                float64
	temperatureRTol     float64
	share               float64 // of each component in the mean
}

func newTolerances(t *kinetics.Tables, s *engine.Settings, active int) tolerances {
	tol := tolerances{
		units: append(slices.Clone(t.Weights), 1), share: 1 / float64(t.Species+1),
		atol: lanes.Splat(s.ATol), lastATol: lanes.Splat(s.ATol), rtol: s.RTol, temperatureRTol: s.TemperatureRTol(),
		undampedShare: s.UndampedShare(),
	}
	tol.traceRTols = make([]float64, t.Species)
	for k, sublinear := range t.Sublinear {
		if sublinear {
			tol.traceRTols[k] = s.TraceRTol()
		}
	}
	allocate(active, &tol.metric, &tol.errorMetric, &tol.floors, &tol.lowest)
	tol.dampedError = make([]vec, active, active+1)
	return tol
}

// setFloors sets a lane's floors. signal is a species, or negative.
func (s *stepper) setFloors(l, signal int) {
	for i, k := range s.linear.active[:s.linear.reacting] {
		s.floors[i][l] = s.atol[l]
		if int(k) == signal || s.reactor.Sublinear[k] {
			s.floors[i][l] = engine.TraceFloor
		}
	}
}

// allowOverdrafts lets the species that a system's sources take from be negative in a lane.
func (s *stepper) allowOverdrafts(l int, j *engine.Job, system int) {
	for i := 0; s.reactor.kind.Has(engine.Sources) && i < s.linear.reacting; i++ {
		if s.lowest[i][l] = 0; j.Source(system, int(s.linear.active[i]), s.reactor.Species) < 0 {
			s.lowest[i][l] = math.Inf(-1)
		}
	}
}

// allowAllNegative is for the rest of a system in which one such species has been negative.
func (s *stepper) allowAllNegative(l int) {
	for i := range s.linear.reacting {
		s.lowest[i][l] = math.Inf(-1)
	}
}

// estimateError completes the results, from an estimate of the error times a factor.
// The solution has no negative species, so those of y1 add to the error.
func (s *stepper) estimateError(factor *vec, estimate []vec) {
	change, negative := s.setWeights(s.y1, &s.atol, false)
	for l := range s.Width() {
		s.lastATol[l] = s.settings.ATolAt(change[l])
	}
	if !slices.Equal(s.lastATol[:s.Width()], s.atol[:s.Width()]) {
		_, negative = s.setWeights(s.y1, &s.lastATol, false)
	}
	if slices.Contains(s.damped[:s.Width()], true) {
		from := estimate
		for range s.settings.Method.DampingSolves() {
			s.linear.apply(s.dampedError, from, &one)
			from = s.dampedError
		}
	}
	shares := one
	for l, damped := range &s.damped {
		if damped && s.read[l] {
			shares[l] = max(s.undampedShare, engine.ReadShare)
		} else if damped {
			shares[l] = s.undampedShare
		}
	}
	for l, norm := range s.errorNorm(estimate, &shares) {
		e := &s.results[l]
		norm *= factor[l]
		e.Error, e.Change = e.Error+math.Sqrt(norm*norm+negative[l]), change[l]
		e.Require(!math.IsNaN(e.Error) && (!s.unstable[l] || e.Change == 0)) // nothing grows out of a state at rest
	}
}

// checkDenseOutput holds the lanes that are read to engine.MaxTransient. A fast transient
// hardly shrinks with h, so a step that has too large a one gives no estimate for the next.
func (s *stepper) checkDenseOutput(slopeError []vec) {
	scale := lanes.Splat(s.settings.Method.Gamma() / engine.MaxTransient)
	s.linear.apply(s.dampedError, slopeError, &scale)
	for l, transient := range s.Norm(s.dampedError, s.errorMetric) {
		if e := &s.results[l]; s.read[l] {
			e.Error = max(e.Error, transient)
			e.Require(transient <= 1)
		}
	}
}

// errorNormGo weighs what later steps leave of an error, and at least a share of it. With a
// share of 1, and for a species whose traces matter, it takes the error as it is.
//
//lanes:kernel errorNorm
func (s *stepper) errorNormGo(estimate []vec, shares *vec) (norm vec) {
	for i := range estimate {
		whole, damped, floor, metric := &estimate[i], &s.dampedError[i], &s.floors[i], &s.errorMetric[i]
		for l := range lanes.Width {
			e := max(math.Abs(damped[l]), shares[l]*math.Abs(whole[l]))
			if shares[l] == 1 || floor[l] == engine.TraceFloor {
				e = whole[l]
			}
			norm[l] += metric[l] * e * e
		}
	}
	for l := range lanes.Width {
		norm[l] = math.Sqrt(norm[l])
	}
	return norm
}

// setWeightsGo sets errorMetric, and with both metric too. A species counts as the larger of y0 and y,
// but as no more than 1 kmol/kg, or a wild step would set its own tolerance. It returns the
// weighted norm of the species' change from y0 to y, and the squared one of those that are negative.
//
//lanes:kernel setWeights
func (s *stepper) setWeightsGo(y []vec, atol *vec, both bool) (change, negative vec) {
	rtol, share, absolute := s.rtol, s.share, *atol
	for i, k := range s.linear.active[:s.linear.reacting] {
		unit, traceRTol := s.units[k], s.traceRTols[k]
		first, last, floor, errorMetric, metric := &s.y0[k], &y[k], &s.floors[i], &s.errorMetric[i], &s.metric[i]
		lowest := &s.lowest[i]
		for l := range lanes.Width {
			size := unit * min(max(first[l], last[l]), 1)
			weight := unit / (rtol*size + min(absolute[l], traceRTol*size+floor[l]))
			square := share * weight * weight
			errorMetric[l] = square
			if both {
				metric[l] = unit * weight
			} else {
				x := last[l] - first[l]
				change[l] += square * x * x
				x = min(last[l]-lowest[l], 0)
				negative[l] += square * x * x
			}
		}
	}
	temperature, errorMetric, metric := &s.y0[len(s.units)-1], &s.errorMetric[s.linear.reacting], &s.metric[s.linear.reacting]
	for l := range lanes.Width {
		weight := 1 / (s.temperatureRTol*temperature[l] + absolute[l])
		errorMetric[l], metric[l] = share*weight*weight, weight
		change[l] = math.Sqrt(change[l])
	}
	return change, negative
}
