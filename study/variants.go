package study

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4"
)

// Counts says how the systems that were ignited for one condition ended.
type Counts struct {
	Systems int
	// Failed counts the systems without a result. The others count those with the
	// status of that name. No system is in more than one of the four.
	Failed, NoIgnition, NoEvent, Oscillating int
	// FirstFailure is the outcome of the first system that failed.
	FirstFailure exp4.Outcome
}

// NoDelay is the number of systems that did not fail, but have no delay.
func (c Counts) NoDelay() int { return c.NoIgnition + c.NoEvent }

// add counts a system, and returns its delay: +Inf if it has none so far, and NaN if it failed.
func (c *Counts) add(outcome exp4.Outcome, delay float64) float64 {
	c.Systems++
	switch outcome.Status {
	case exp4.OK:
		return delay
	case exp4.NoIgnition:
		c.NoIgnition++
	case exp4.NoEvent:
		c.NoEvent++
	case exp4.Oscillating:
		c.Oscillating++
	default:
		if c.Failed++; c.Failed == 1 {
			c.FirstFailure = outcome
		}
		return math.NaN()
	}
	return math.Inf(1)
}

// rateStudy ignites variants of some conditions, which differ in their rates.
type rateStudy struct {
	Model
	conditions exp4.Batch
	definition exp4.Ignition
	reactions  int
}

func newRateStudy(m Model, conditions exp4.Batch) (rateStudy, error) {
	definition, err := m.check()
	if err != nil {
		return rateStudy{}, err
	}
	conditions.StepSizes = nil // the first steps are the study's to choose
	s := rateStudy{m, conditions, definition, len(m.Mechanism.Reactions)}
	return s, s.checkConditions()
}

// checkConditions comes before the solver's checks, which would number a variant and not its condition.
func (s rateStudy) checkConditions() error {
	b, n, species := s.conditions, s.conditions.Len(), len(s.Mechanism.Species)
	switch {
	case s.reactions == 0:
		return inputErrorf("the mechanism has no reactions")
	case len(b.P) != n || len(b.Y) != n*species || b.Volumes != nil && len(b.Volumes) != n:
		return inputErrorf("each of the %d conditions needs a pressure, %d mass fractions and, if any has one, a volume", n, species)
	case b.Multipliers != nil || b.Factors != nil:
		return inputErrorf("the conditions cannot have rates of their own; Options.Multipliers scales those of all")
	}
	for i := range n {
		y := b.Y[i*species : (i+1)*species]
		if sum := floats.Sum(y); !(min(b.T[i], b.P[i], sum) > 0) || math.IsInf(max(b.T[i], b.P[i], sum), 1) || floats.Min(y) < exp4.LowestFraction {
			return inputErrorf("condition %d is not a physical state: it has %g K, %g Pa and mass fractions from %g that add up to %g",
				b.Offset+i+1, b.T[i], b.P[i], floats.Min(y), sum)
		}
		if b.Volumes == nil {
			continue
		}
		if err := b.Volumes[i].Validate(s.until()); err != nil {
			return inputErrorf("condition %d: %v", b.Offset+i+1, err)
		}
	}
	return nil
}

// variants are the systems that stand for each condition.
type variants struct {
	count   int
	perCall int // the most systems that memory allows in one call of the solver, or 0
	until   float64
	// vary turns copies of the conditions into variants. System i becomes variant (first + i) mod count.
	vary func(b *exp4.Batch, first int)
	// take gets the results in order, condition by condition.
	take func(condition, variant int, outcome exp4.Outcome, delay float64)
}

// ignite solves every variant of the chosen conditions. A call of the solver spans conditions, so that it fills the device.
func (s rateStudy) ignite(ctx context.Context, chosen []int, v variants) error {
	if len(chosen) == 0 {
		return nil
	}
	return s.useSolver(func(opened *exp4.Solver) error {
		var solver Igniter = opened
		if s.Wrap != nil {
			solver = s.Wrap(opened)
		}
		systems, perCall := len(chosen)*v.count, min(cmp.Or(v.perCall, math.MaxInt), solver.BatchSize())
		for first, calls := 0, (systems+perCall-1)/perCall; calls > 0; calls-- {
			conditions := make([]int, (systems-first)/calls)
			for i := range conditions {
				conditions[i] = chosen[(first+i)/v.count]
			}
			b := s.conditions.Select(conditions...)
			v.vary(&b, first)
			results, err := solver.Ignite(ctx, b, s.definition, v.until)
			if err != nil {
				return err
			}
			for i, c := range conditions {
				v.take(c, (first+i)%v.count, results.Outcomes[i], results.Delays[i].Main)
			}
			first += b.Len()
		}
		return nil
	})
}
