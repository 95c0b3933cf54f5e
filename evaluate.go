package exp4

import (
	"context"
	"math"
	"slices"

	"github.com/exp4/exp4/internal/engine"
)

// MaxEvaluatedValues bounds the numbers that one call of Evaluate or Jacobian returns.
const MaxEvaluatedValues = 1<<31 - 1

// Evaluate gives a row of quantities for each system. The rates follow all multipliers, of the
// options and of the batch. A system whose T is NaN, as is a sample that was not reached, gives a
// row of NaN. Rates that overflow are not finite, and leave the other quantities alone.
//
// It works on the CPU's cores whatever the device, and waits for no integration, so a callback may call it.
func (s *Solver) Evaluate(ctx context.Context, b Batch, quantities []Quantity) ([]float64, error) {
	formulas, err := s.formulas(quantities)
	if err != nil {
		return nil, err
	}
	return s.onHost(b, len(quantities), func(j *engine.Job, rows []float64) error {
		j.Quantities, j.Values = formulas, rows
		return s.device.host.Evaluate(ctx, j)
	})
}

func (s *Solver) formulas(quantities []Quantity) ([]engine.Quantity, error) {
	formulas := make([]engine.Quantity, len(quantities))
	for i, q := range quantities {
		if formulas[i] = q.formula; q.shape != s.shape() {
			return nil, engine.InputErrorf("the quantity %q was not made for the solver's mechanism", q.Name)
		}
	}
	return formulas, nil
}

// Jacobian gives the analytic ∂(T′, Y′)/∂(T, Y) of the solver's reactor. For n species, each system has
// (n+1)² entries, by rows: entry i·(n+1) + j is the derivative of the rate of change of variable i by
// variable j. Variable 0 is T, and variable k+1 the mass fraction of species k. The equations are
//
//	Y′[k] = W[k]·wdot[k]/ρ
//	T′    = −Σ e[k]·Y′[k] / Σ c[k]·Y[k], or 0 if the reactor is isothermal
//
// with the concentrations ρ·Y[k]/W[k]. At constant pressure, e and c are each species' h and cp per
// mass, P is held, and ρ = P/(R T Σ Y[k]/W[k]). At constant volume they are u and cv, and ρ is held.
//
// The derivatives are taken at the state whose Y has been divided by its sum and repaired. There, every
// mass fraction varies alone: none is eliminated, and the sum is not brought back to 1. A power of a
// concentration below the first counts as flat at zero.
//
// Other reactors are refused. Multipliers, NaN and the device
// are as in [Solver.Evaluate].
func (s *Solver) Jacobian(ctx context.Context, b Batch) ([]float64, error) {
	if r := s.settings.Reactor; r.HasClock() || r.Forced() {
		return nil, engine.InputErrorf("the Jacobian needs a closed reactor at constant pressure or volume, without heat loss or sources")
	}
	size := s.tables.Species + 1
	return s.onHost(b, size*size, func(j *engine.Job, rows []float64) error { return s.device.host.Jacobian(ctx, j, rows) })
}

// onHost checks a batch, and has a row of some width filled in for each system.
func (s *Solver) onHost(b Batch, width int, fill func(j *engine.Job, rows []float64) error) ([]float64, error) {
	if s.closed.Load() {
		return nil, errClosed
	}
	if most := MaxEvaluatedValues / max(width, 1); b.Len() > most {
		return nil, engine.InputErrorf("with %d numbers for each system, one call takes at most %d systems, not %d", width, most, b.Len())
	}
	j := s.newJob(withStandIns(b, s.tables.Species), 0)
	if err := j.Check(s.shape()); err != nil {
		return nil, err
	}
	rows := make([]float64, b.Len()*width)
	if err := fill(j, rows); err != nil {
		return nil, err
	}
	for i, temperature := range b.T {
		for k := 0; math.IsNaN(temperature) && k < width; k++ {
			rows[i*width+k] = math.NaN()
		}
	}
	return rows, nil
}

// withStandIns gives each system whose T is NaN a valid state, in a copy of the batch.
func withStandIns(b Batch, species int) Batch {
	if !slices.ContainsFunc(b.T, math.IsNaN) || len(b.P) != b.Len() || len(b.Y) != b.Len()*species {
		return b
	}
	b.T, b.P, b.Y = slices.Clone(b.T), slices.Clone(b.P), slices.Clone(b.Y)
	for i, temperature := range b.T {
		if y := b.Y[i*species:][:species]; math.IsNaN(temperature) {
			clear(y)
			b.T[i], b.P[i], y[0] = 1000, 1e5, 1
		}
	}
	return b
}
