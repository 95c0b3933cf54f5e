// Package study finds how ignition delays respond to a mechanism's rates, by igniting many
// variants of each condition. A condition's result does not depend on the other conditions.
package study

import (
	"context"
	"math"

	"github.com/exp4/exp4"
)

// Solver is what a study needs of an exp4.Solver.
type Solver interface {
	Ignite(ctx context.Context, b exp4.Batch, definition exp4.Ignition, until float64) (exp4.Results, error)
	BatchSize() int
	Close() error
}

// Study says what is ignited, and how.
type Study struct {
	Solver     Solver
	Reactions  int
	Definition exp4.Ignition
	Until      float64
	// Tighten, unless nil, opens a solver like Solver but for its tolerances.
	Tighten func(rtol, atol float64) (Solver, error)
}

// Account sums up the systems of one condition.
type Account struct {
	Systems, Failed int
	// NoIgnition counts the results without a delay, of which NoEvent have reacted.
	NoIgnition, NoEvent int
	// Failure is the outcome of the first system that failed.
	Failure exp4.Outcome
}

// add counts system i, and returns its delay: +Inf if it has none so far, and NaN if it failed.
func (a *Account) add(results exp4.Results, i int) float64 {
	a.Systems++
	switch outcome := results.Outcomes[i]; {
	case outcome.Status.NoDelay():
		if a.NoIgnition++; outcome.Status == exp4.NoEvent {
			a.NoEvent++
		}
		return math.Inf(1)
	case outcome.Status.Failed():
		if a.Failed++; a.Failed == 1 {
			a.Failure = outcome
		}
		return math.NaN()
	}
	return results.Delays[i].Main
}

// variants are the systems that stand for each condition.
type variants struct {
	count   int
	perCall int // the most systems in one call of the solver
	until   float64
	// vary gives a batch its rates. Its system i is variant (first + i) mod count.
	vary func(b *exp4.Batch, first int)
}

// ignite returns the delays of every variant of the conditions that have an account, as
// Account.add gives them. A call of the solver spans conditions, so that it fills the device.
func (s Study) ignite(ctx context.Context, conditions exp4.Batch, accounts []*Account, v variants) ([][]float64, error) {
	delays := make([][]float64, len(accounts))
	var chosen []int
	for c, account := range accounts {
		if account != nil {
			chosen, delays[c] = append(chosen, c), make([]float64, v.count)
		}
	}
	systems := len(chosen) * v.count
	var b exp4.Batch
	for first, calls := 0, (systems+v.perCall-1)/v.perCall; calls > 0; first, calls = first+b.Len(), calls-1 {
		b.T, b.P, b.Y = b.T[:0], b.P[:0], b.Y[:0]
		for i := range (systems - first) / calls {
			appendSystem(&b, conditions, chosen[(first+i)/v.count])
		}
		v.vary(&b, first)
		results, err := s.Solver.Ignite(ctx, b, s.Definition, v.until)
		if err != nil {
			return nil, err
		}
		for i := range b.Len() {
			c := chosen[(first+i)/v.count]
			delays[c][(first+i)%v.count] = accounts[c].add(results, i)
		}
	}
	return delays, nil
}

func appendSystem(to *exp4.Batch, from exp4.Batch, i int) {
	species := len(from.Y) / from.Len()
	to.T, to.P = append(to.T, from.T[i]), append(to.P, from.P[i])
	to.Y = append(to.Y, from.Y[i*species:(i+1)*species]...)
}

func finiteOrNaN(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.NaN()
	}
	return x
}
