package table

import (
	"fmt"
	"math"
	"slices"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mixture"
)

// Fractions may add up to within sumTolerance of 1, and go down to notableFraction, without a warning.
const sumTolerance, notableFraction = 1e-3, -1e-6

// parseRow turns cells into the state of row i.
func (r *StateReader) parseRow(p *piece, row cells, states *States, i int) (err error) {
	l, line, y := r.layout, states.Lines[i], RowOf(states.Y, i, states.Len())
	T, P := &l.columns[0], &l.columns[1]
	if states.T[i], err = T.check(row.number(T)); err != nil {
		return err
	}
	if states.P[i], err = P.check(row.number(P)); err != nil {
		return err
	}
	for k := 2; k < len(l.columns); k++ {
		c := &l.columns[k]
		if y[c.species], err = row.number(c); err != nil {
			return err
		}
	}
	if l.duration != nil {
		if states.Durations[i], err = readChecked(row, l.duration, engine.CheckDuration); err != nil {
			return err
		}
	}
	if l.residenceTime != nil {
		if states.ResidenceTimes[i], err = readChecked(row, l.residenceTime, engine.CheckResidenceTime); err != nil {
			return err
		}
	}
	if err := l.readSources(row, states, i); err != nil {
		return err
	}
	if r.options.Conditions {
		condition := append(RowOf(states.Conditions, i, states.Len())[:0], states.T[i], states.P[i])
		for _, c := range l.fractions() {
			condition = append(condition, max(y[c.species], 0))
		}
	}
	if err := r.toMassFractions(p, y, line); err != nil {
		return err
	}
	if l.byDensity {
		states.P[i] = mixture.Pressure(r.mech, states.T[i], states.P[i], y)
		if !positive(states.P[i]) {
			return fmt.Errorf("the density gives a pressure of %g Pa", states.P[i])
		}
	}
	return nil
}

// readChecked reads a number that the solver would check too, though without naming its line and column.
func readChecked(row cells, c *column, check func(float64) error) (float64, error) {
	x, err := row.number(c)
	if err != nil {
		return 0, err
	}
	if err := check(x); err != nil {
		return 0, fmt.Errorf("column %s: %w", c.heading, err)
	}
	return x, nil
}

// toMassFractions checks the fractions of a row. Mass fractions that add up to
// about 1 keep their bits, since the solver divides by the sum itself.
func (r *StateReader) toMassFractions(p *piece, y []float64, line int) error {
	sum := 0.0
	for _, c := range r.layout.fractions() {
		if y[c.species] < exp4.LowestFraction {
			return fmt.Errorf("column %s: %g is below the lowest fraction allowed, %g", c.heading, y[c.species], exp4.LowestFraction)
		}
		sum += y[c.species]
	}
	if !positive(sum) {
		return fmt.Errorf("the fractions add up to %g", sum)
	}
	if math.Abs(sum-1) > sumTolerance {
		p.add(Repairs{Rescaled: Rescaled{1, line, sum}})
		mixture.Normalize(y)
		for _, c := range r.layout.fractions() {
			if y[c.species] < exp4.LowestFraction {
				return fmt.Errorf("column %s: divided by the sum, %g, the fraction is below %g", c.heading, sum, exp4.LowestFraction)
			}
		}
	}
	if lowest := slices.Min(y); lowest < notableFraction {
		p.add(Repairs{Negative: Negative{1, line, lowest}})
	}
	if r.layout.prefix == "X_" {
		mixture.MolesToMass(r.mech, y)
		for k := range y {
			// A heavy species' mass fraction may pass the bound that its mole fraction kept.
			y[k] = max(y[k], exp4.LowestFraction)
		}
	}
	return nil
}

func positive(x float64) bool { return x > 0 && !math.IsInf(x, 0) }
