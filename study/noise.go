package study

import (
	"context"
	"math"
	"slices"

	"github.com/exp4/exp4"
)

// NoiseGoal is the noise in a sensitivity above which a condition gets tighter tolerances.
const NoiseGoal = 1e-3

// tighter are the tolerances that follow the default ones. A sharp ignition needs none of them,
// and a mild one, which takes few steps, may need all.
var tighter = []struct{ rtol, atol float64 }{{1e-8, 1e-13}, {1e-9, 1e-14}, {1e-10, 1e-15}, {1e-11, 1e-17}}

// The probes of a condition differ a little in temperature and much in their first step, so
// that their steps fall differently around the event. The middle one is the condition itself.
const (
	probes         = 16
	middleProbe    = probes / 2
	probeSpacing   = 2e-4 // of the temperature
	leastFirstStep = 1e-14
	firstStepRatio = 1.4
)

// atLevel is the study with the tolerances of a level. Level 0 has the model's own.
func (s rateStudy) atLevel(level int) rateStudy {
	if level > 0 {
		s.Model = s.withTolerances(tighter[level-1].rtol, tighter[level-1].atol)
	}
	return s
}

// chooseLevels finds out which conditions ignite, and for each the first level that meets
// NoiseGoal, or else the quietest.
func (s rateStudy) chooseLevels(ctx context.Context, found []Sensitivity, step float64) error {
	pending, last := indices(len(found)), len(tighter)
	if s.Options.RTol != 0 || s.Options.ATol != 0 {
		last = 0
	}
	for level := range last + 1 {
		delays := make([][probes]float64, len(found))
		v := variants{count: probes, until: s.extendedTime(), vary: makeProbes}
		v.take = func(c, probe int, outcome exp4.Outcome, delay float64) {
			if delays[c][probe] = delay; level == 0 && probe == middleProbe {
				found[c].addUnchanged(outcome, delay, s.until())
			} else {
				found[c].Systems++
			}
		}
		if err := s.atLevel(level).ignite(ctx, pending, v); err != nil {
			return err
		}
		pending = slices.DeleteFunc(pending, func(c int) bool {
			// Three standard deviations of the difference of two delays.
			f, noise := &found[c], 3*math.Sqrt2*scatter(delays[c][:])/(2*step)
			if level == 0 || noise < f.Noise {
				f.Noise, f.level, f.Value = noise, level, delays[c][middleProbe]
			}
			if !f.Ignites {
				f.Value = math.NaN()
			}
			return !(f.Ignites && noise > NoiseGoal)
		})
	}
	return nil
}

func makeProbes(b *exp4.Batch, first int) {
	firstSteps := [probes]float64{leastFirstStep}
	for probe := 1; probe < probes; probe++ {
		firstSteps[probe] = firstSteps[probe-1] * firstStepRatio
	}
	firstSteps[middleProbe] = 0
	for i := range b.T {
		probe := (first + i) % probes
		b.T[i] *= 1 + float64(probe-middleProbe)*probeSpacing
		b.StepSizes = append(b.StepSizes, firstSteps[probe])
	}
}

// addUnchanged counts the condition itself, which had more time than until.
func (s *Sensitivity) addUnchanged(outcome exp4.Outcome, delay, until float64) {
	if outcome.Status == exp4.OK && delay > until {
		outcome.Status = exp4.NoIgnition
	}
	s.Ignites, s.until = s.add(outcome, delay) <= until, until
}

// scatter estimates the standard deviation of ln(delay) about a smooth curve from its fourth
// differences, as in Moré and Wild's ECnoise. It is NaN if a delay is missing.
func scatter(delays []float64) float64 {
	weights := [...]float64{1, -4, 6, -4, 1}
	const squaredWeights = 70
	differences, sum := len(delays)-len(weights)+1, 0.0
	for first := range differences {
		difference := 0.0
		for i, weight := range weights {
			difference += weight * math.Log(delays[first+i])
		}
		sum += difference * difference
	}
	return math.Sqrt(sum / squaredWeights / float64(differences))
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
