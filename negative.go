package exp4

import (
	"context"
	"slices"

	"github.com/exp4/exp4/internal/job"
)

// Chain branching multiplies a negative pool of radicals as it does a positive one: with
// Y_H = −1e-10, hydrogen in air at 1000 K cools and ends at Y = −0.02 instead of igniting.
// The equations are solved correctly, so no error estimate sees it.

// runaway is below what rounding, or dividing by a sum near 1, makes of LowestFraction.
const runaway = 1.002 * LowestFraction

// row is the mass fractions of system i.
func (b Batch) row(i int) []float64 { return rowOf(b.Y, i, b.Len()) }

// isNegative passes over the rounding noise in a result that is fed back, which
// any initiation reaction outweighs.
func isNegative(fraction float64) bool { return fraction < -1e-30 }

// negativeSystems lists the systems with a negative fraction.
func (b Batch) negativeSystems() (systems []int) {
	for i := range b.Len() {
		if slices.ContainsFunc(b.row(i), isNegative) {
			systems = append(systems, i)
		}
	}
	return systems
}

// clipped is b with its negative fractions set to zero, in a copy if it has any.
func (b Batch) clipped() Batch {
	systems := b.negativeSystems()
	if len(systems) > 0 {
		b.Y = slices.Clone(b.Y)
	}
	for _, i := range systems {
		y := b.row(i)
		for k := range y {
			if isNegative(y[k]) {
				y[k] = 0
			}
		}
	}
	return b
}

// advanceWithNegatives integrates the states as they are, and then again those whose negative
// fractions have run away.
func (s *Solver) advanceWithNegatives(ctx context.Context, b Batch, dt float64) (Results, error) {
	suspects := b.negativeSystems()
	starts := b.subset(suspects)
	results, _, err := s.integrate(ctx, b, job.Job{Until: dt, Overwrite: true}, true)
	if err != nil {
		return Results{}, err
	}
	var systems, positions []int
	for position, i := range suspects {
		if results.Outcomes[i].Status.Failed() || slices.Min(b.row(i)) < runaway {
			systems, positions = append(systems, i), append(positions, position)
		}
	}
	if systems != nil {
		if err := s.advanceHoldingNegatives(ctx, starts.subset(positions), dt, systems, b, &results); err != nil {
			return Results{}, err
		}
	}
	for _, i := range suspects {
		for k, fraction := range b.row(i) {
			if runaway <= fraction && fraction < LowestFraction { // so that the result can be fed back
				b.row(i)[k] = LowestFraction
			}
		}
	}
	return results, nil
}

// advanceHoldingNegatives keeps the negative fractions of starts out of the chemistry, and
// replaces the given systems of b and results.
func (s *Solver) advanceHoldingNegatives(ctx context.Context, starts Batch, dt float64, systems []int, b Batch, results *Results) error {
	model := job.Job{Until: dt, Overwrite: true}
	if s.options.Diagnostics {
		model.Diagnostics = make([]job.Diagnostics, starts.Len())
	}
	ends := starts.clipped()
	second, _, err := s.integrate(ctx, ends, model, false)
	if err != nil {
		return err
	}
	for position, i := range systems {
		b.T[i], b.P[i], results.Outcomes[i] = ends.T[position], ends.P[position], second.Outcomes[position]
		copy(b.row(i), starts.row(position))
		if !results.Outcomes[i].Status.Failed() {
			addToNegatives(b.row(i), ends.row(position))
		}
		if s.options.Diagnostics {
			results.Diagnostics[i] = second.Diagnostics[position]
			results.Diagnostics[i].LowestY = min(second.Diagnostics[position].LowestY, slices.Min(b.row(i)))
		}
	}
	if s.options.Diagnostics {
		results.Worst = s.worst(*results)
	}
	return nil
}

// addToNegatives replaces the other fractions of y by their reacted selves, which add up
// to 1. The elements are conserved.
func addToNegatives(y, reacted []float64) {
	sum, reacting := 0.0, 0.0
	for k, fraction := range y {
		if sum += fraction; !isNegative(fraction) {
			reacting, y[k] = reacting+fraction, 0
		}
	}
	for k := range y {
		y[k] = (y[k] + reacting*reacted[k]) / sum
	}
}

func (s *Solver) worst(results Results) Diagnostics {
	worst := job.Flawless
	for i, d := range results.Diagnostics {
		if !results.Outcomes[i].Status.Failed() {
			worst = worst.Worse(job.Diagnostics(d))
		}
	}
	return s.publish(worst)
}
