package study

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/exp4/exp4"
)

// These are the defaults and the limits of UncertaintyOptions.
const (
	DefaultFactor  = 2
	MaxFactor      = 1e6 // keeps every draw far from overflow
	DefaultSamples = 1000
	DefaultSeed    = 1          // of the command and of Python; here, 0 is a seed too
	MaxSamples     = 10_000_000 // bounds the delays that a condition holds for its quantiles
)

// mostFactors bounds the factors of one call of the solver, to 128 MiB.
const mostFactors = 1 << 24

// probabilities are those of the quantiles.
var probabilities = [5]float64{0.025, 0.16, 0.5, 0.84, 0.975}

// UncertaintyOptions configures [Model.Uncertainty].
type UncertaintyOptions struct {
	// Factors holds the uncertainty factor F of every reaction, from 1, for a certain rate, to
	// MaxFactor. A rate is drawn log-normally, and lies between k/F and k·F, which are two
	// standard deviations, in 95% of the samples. With nil, each has DefaultFactor.
	Factors []float64
	// Samples is the number for each condition, or 0 for DefaultSamples. A larger one keeps the earlier samples.
	Samples int
	// Seed picks the samples, which are the same on every machine and device.
	Seed uint64
}

// UniformFactors gives every reaction one uncertainty factor. A factor of 0 stands for DefaultFactor or,
// if some reactions are to get their own, for 1: the rates that a list leaves out are certain.
func UniformFactors(reactions int, factor float64, someListed bool) []float64 {
	if someListed {
		factor = cmp.Or(factor, 1)
	}
	return slices.Repeat([]float64{cmp.Or(factor, DefaultFactor)}, reactions)
}

// Uncertainty is the spread of one condition's delay.
type Uncertainty struct {
	// Quantiles are the delays at 2.5, 16, 50, 84 and 97.5%: the median, and about one and two standard
	// deviations to each side. They leave out the samples that failed, and are NaN if all did.
	// One that lies among the samples without a delay is +Inf.
	Quantiles [5]float64
	Counts
}

// Uncertainty ignites each condition with the same random samples of the rates. A condition's
// result does not depend on the others.
func (m Model) Uncertainty(ctx context.Context, conditions exp4.Batch, o UncertaintyOptions) ([]Uncertainty, error) {
	s, err := newRateStudy(m, conditions)
	if err != nil {
		return nil, err
	}
	if o.Samples = cmp.Or(o.Samples, DefaultSamples); o.Factors == nil {
		o.Factors = UniformFactors(s.reactions, DefaultFactor, false)
	}
	if err := o.check(s.reactions); err != nil {
		return nil, err
	}
	found, delays := make([]Uncertainty, conditions.Len()), make([]float64, o.Samples)
	v := s.samples(newSampler(o.Seed, o.Factors), o.Samples)
	v.take = func(c, sample int, outcome exp4.Outcome, delay float64) {
		if delays[sample] = found[c].add(outcome, delay); sample == o.Samples-1 {
			slices.Sort(delays) // puts the NaNs of the failures first
			for i, level := range probabilities {
				found[c].Quantiles[i] = quantile(delays[found[c].Failed:], level)
			}
		}
	}
	return found, s.ignite(ctx, indices(len(found)), v)
}

func (o UncertaintyOptions) check(reactions int) error {
	switch bad := slices.IndexFunc(o.Factors, func(f float64) bool { return !(f >= 1 && f <= MaxFactor) }); {
	case o.Samples < 1 || o.Samples > MaxSamples:
		return inputErrorf("the number of samples, %d, is not between 1 and %d", o.Samples, MaxSamples)
	case len(o.Factors) != reactions:
		return inputErrorf("there are %d uncertainty factors for %d reactions", len(o.Factors), reactions)
	case bad >= 0:
		return inputErrorf("the uncertainty factor of reaction %d is %g, and not a ratio of rates from 1 to %g", bad+1, o.Factors[bad], MaxFactor)
	}
	return nil
}

func (s rateStudy) samples(rates sampler, count int) variants {
	var factors []float64 // one array serves all calls
	return variants{count: count, perCall: max(mostFactors/s.reactions, 1), until: s.until(), vary: func(b *exp4.Batch, first int) {
		factors = slices.Grow(factors, b.Len()*s.reactions)
		b.Factors = factors[:b.Len()*s.reactions]
		var group sync.WaitGroup
		shares := runtime.GOMAXPROCS(0)
		for share := range shares {
			group.Go(func() {
				for i := b.Len() * share / shares; i < b.Len()*(share+1)/shares; i++ {
					rates.draw((first+i)%count, b.Factors[i*s.reactions:])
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
