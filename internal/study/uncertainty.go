package study

import (
	"context"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/exp4/exp4"
)

// MaxSamples bounds the delays that one condition holds for its quantiles.
const MaxSamples = 10_000_000

// mostFactors bounds the factors of one call of the solver, to 128 MiB.
const mostFactors = 1 << 24

// Levels are the probabilities of the quantiles: the median, and about one and two standard
// deviations to each side.
var Levels = [5]float64{0.025, 0.16, 0.5, 0.84, 0.975}

// Spread is the result for one condition.
type Spread struct {
	Account
	// Quantiles are over the samples that did not fail. One that lies among those that did not
	// ignite is +Inf, and all are NaN if every sample failed.
	Quantiles [len(Levels)]float64
}

// Spreads ignites each condition with the same samples of the rates.
func (s Study) Spreads(ctx context.Context, conditions exp4.Batch, sampler Sampler, samples int) ([]Spread, error) {
	found, accounts := make([]Spread, conditions.Len()), make([]*Account, conditions.Len())
	for c := range found {
		accounts[c] = &found[c].Account
	}
	delays, err := s.ignite(ctx, conditions, accounts, s.samples(sampler, samples))
	if err != nil {
		return nil, err
	}
	for c := range found {
		sorted := slices.DeleteFunc(delays[c], math.IsNaN)
		slices.Sort(sorted)
		for i, level := range Levels {
			found[c].Quantiles[i] = quantile(sorted, level)
		}
	}
	return found, nil
}

func (s Study) samples(sampler Sampler, count int) variants {
	perCall := min(s.Solver.BatchSize(), max(mostFactors/max(s.Reactions, 1), 1))
	return variants{count: count, perCall: perCall, until: s.Until, vary: func(b *exp4.Batch, first int) {
		b.Factors = slices.Grow(b.Factors[:0], b.Len()*s.Reactions)[:b.Len()*s.Reactions]
		var group sync.WaitGroup
		shares := runtime.GOMAXPROCS(0)
		for share := range shares {
			group.Go(func() {
				for i := b.Len() * share / shares; i < b.Len()*(share+1)/shares; i++ {
					sampler.Draw((first+i)%count, b.Factors[i*s.Reactions:])
				}
			})
		}
		group.Wait()
	}}
}

// quantile interpolates linearly between the two values around position level·(n − 1).
func quantile(sorted []float64, level float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	position := level * float64(len(sorted)-1)
	low, high := sorted[int(position)], sorted[int(math.Ceil(position))]
	if math.IsInf(high, 1) {
		return high
	}
	return low + (position-math.Floor(position))*(high-low)
}
