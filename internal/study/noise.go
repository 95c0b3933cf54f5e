package study

import (
	"context"
	"math"

	"github.com/exp4/exp4"
)

// NoiseGoal is the noise in a sensitivity above which a condition gets tighter tolerances.
const NoiseGoal = 1e-3

// tighter are the tolerances that follow the solver's own. A sharp ignition needs none of them,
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

// at does some work with the tolerances of a level. Level 0 is the study's own solver.
func (s Study) at(level int, work func(Study) error) error {
	if level == 0 {
		return work(s)
	}
	solver, err := s.Tighten(tighter[level-1].rtol, tighter[level-1].atol)
	if err != nil {
		return err
	}
	defer func() { _ = solver.Close() }()
	s.Solver = solver
	return work(s)
}

// chooseLevels finds out which conditions ignite, and for each the first level that meets
// NoiseGoal, or else the quietest.
func (s Study) chooseLevels(ctx context.Context, conditions exp4.Batch, found []Sensitivity, step float64) error {
	pending := indices(len(found))
	for level := 0; len(pending) > 0 && level <= len(tighter) && (level == 0 || s.Tighten != nil); level++ {
		var results exp4.Results
		err := s.at(level, func(s Study) (err error) {
			results, err = s.Solver.Ignite(ctx, probeBatch(conditions, pending), s.Definition, s.patience())
			return err
		})
		if err != nil {
			return err
		}
		var noisy []int
		for n, c := range pending {
			own := exp4.Results{Outcomes: results.Outcomes[n*probes:][:probes], Delays: results.Delays[n*probes:][:probes]}
			if found[c].weigh(own, level, step, s.Until) {
				noisy = append(noisy, c)
			}
		}
		pending = noisy
	}
	return nil
}

func probeBatch(conditions exp4.Batch, chosen []int) (b exp4.Batch) {
	for _, c := range chosen {
		firstStep := leastFirstStep
		for probe := range probes {
			appendSystem(&b, conditions, c)
			b.T[b.Len()-1] *= 1 + float64(probe-middleProbe)*probeSpacing
			b.StepSizes = append(b.StepSizes, firstStep)
			firstStep *= firstStepRatio
		}
		b.StepSizes[b.Len()-probes+middleProbe] = 0
	}
	return b
}

// weigh takes in a condition's probes at one level, and reports whether to try the next.
func (s *Sensitivity) weigh(probed exp4.Results, level int, step, until float64) bool {
	// Three standard deviations of the difference of two delays.
	noise := 3 * math.Sqrt2 * scatter(probed.Delays) / (2 * step)
	s.Systems += probes
	if level == 0 {
		s.Systems--
		delay := s.add(probed, middleProbe)
		if delay > until && !math.IsInf(delay, 1) {
			s.NoIgnition++
		}
		s.Ignites = delay <= until
	}
	if level == 0 || noise < s.Noise {
		s.Noise, s.level, s.delay = noise, level, probed.Delays[middleProbe].Main
	}
	return s.Ignites && noise > NoiseGoal
}

// scatter estimates the standard deviation of ln(delay) about a smooth curve from its fourth
// differences, as in Moré and Wild's ECnoise. It is NaN if a delay is missing.
func scatter(delays []exp4.Delay) float64 {
	weights := [...]float64{1, -4, 6, -4, 1}
	const squaredWeights = 70
	differences, sum := len(delays)-len(weights)+1, 0.0
	for first := range differences {
		difference := 0.0
		for i, weight := range weights {
			difference += weight * math.Log(delays[first+i].Main)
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
