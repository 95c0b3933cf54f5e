package kinetics

import (
	"math"
	"slices"

	"github.com/exp4/exp4/mechanism"
)

const (
	// RoundingDrift is the drift in mass fractions that is left to rounding.
	RoundingDrift = 1e-14
	// Restoring elements takes at most MaxRestorations rounds, and ends with the first
	// that leaves more than the share Unrestorable of the drift.
	MaxRestorations, Unrestorable = 12, 0.9
)

// addElements leaves out those that no species has.
func (t *Tables) addElements(m *mechanism.Mechanism) {
	for e, element := range m.Elements {
		shares := make([]float64, t.Species)
		for k, species := range m.Species {
			shares[k] = species.Atoms[e] * element.Weight / species.Weight
		}
		if slices.ContainsFunc(shares, func(share float64) bool { return share != 0 }) {
			t.ElementShares = append(t.ElementShares, shares)
		}
	}
}

// balances reports whether a reaction's net coefficients conserve every element.
func (t *Tables) balances(net []Term) bool {
	return !slices.ContainsFunc(t.ElementShares, func(shares []float64) bool {
		leak, moved := 0.0, 0.0
		for _, term := range net {
			mass := term.Value * t.Weights[term.Index] * shares[term.Index]
			leak, moved = leak+mass, moved+math.Abs(mass)
		}
		return math.Abs(leak) > RoundingDrift*moved
	})
}

// ElementDrifts sets each element's mass fraction in y less that in start, which it divides by its sum.
func (t *Tables) ElementDrifts(drifts, y, start []float64) {
	scale := 1 / sum(start)
	for e, shares := range t.ElementShares {
		drifts[e] = 0
		for k, share := range shares {
			drifts[e] += share * (y[k] - scale*start[k])
		}
	}
}

// Repair makes mass fractions physical: it sets negative ones to zero, and gives y the elements
// of start by the least relative change of the others. y must have added up to 1 before
// any was set to zero. repair in elements.cuh is its twin.
//
// Species k changes by the share Σ λ[e]·ElementShares[e][k], where λ solves a system of the size of
// the elements. The drift damps that system, as in the method of Levenberg and Marquardt, so no
// species turns negative, and a trace is not blown up to make up for what the others cannot.
func (t *Tables) Repair(y, start []float64) {
	for k, fraction := range y {
		y[k] = max(fraction, 0)
	}
	if math.Abs(sum(y)-1) <= RoundingDrift {
		return
	}
	n, last := len(t.ElementShares), math.Inf(1)
	scratch := make([]float64, n+n*n)
	multipliers, matrix := scratch[:n], scratch[n:]
	for range MaxRestorations {
		t.ElementDrifts(multipliers, y, start)
		drift := 0.0
		for _, x := range multipliers {
			drift += math.Abs(x)
		}
		if drift <= RoundingDrift || drift > Unrestorable*last {
			break
		}
		t.setElementMatrix(matrix, y, drift)
		solveSymmetric(matrix, multipliers)
		for k := range y {
			factor := 1.0
			for e, shares := range t.ElementShares {
				factor -= shares[k] * multipliers[e]
			}
			y[k] *= max(factor, 0)
		}
		last = drift
	}
	scale := 1 / sum(y)
	for k := range y {
		y[k] *= scale
	}
}

// setElementMatrix sets the upper triangle.
func (t *Tables) setElementMatrix(matrix, y []float64, damping float64) {
	n := len(t.ElementShares)
	for e, row := range t.ElementShares {
		for f := e; f < n; f++ {
			entry := 0.0
			for k, share := range t.ElementShares[f] {
				entry += row[k] * share * y[k]
			}
			matrix[e*n+f] = entry
		}
		matrix[e*n+e] += damping
	}
}

// solveSymmetric replaces x by the solution, for the upper triangle of a positive definite matrix.
func solveSymmetric(matrix, x []float64) {
	n := len(x)
	for e := range n {
		for f := e + 1; f < n; f++ {
			factor := matrix[e*n+f] / matrix[e*n+e]
			for g := f; g < n; g++ {
				matrix[f*n+g] -= factor * matrix[e*n+g]
			}
			x[f] -= factor * x[e]
		}
	}
	for e := n - 1; e >= 0; e-- {
		for f := e + 1; f < n; f++ {
			x[e] -= matrix[e*n+f] * x[f]
		}
		x[e] /= matrix[e*n+e]
	}
}

// sum adds in order. The rounding of floats.Sum depends on where a row lies in memory.
func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}
