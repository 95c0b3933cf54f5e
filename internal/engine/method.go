package engine

import (
	"slices"

	"github.com/exp4/exp4/internal/engine/phi"
)

// Method is an integration method.
type Method struct {
	Name string
	// Order is that of a step, and so the power of h in its error estimate. DenseOrder is
	// that of the dense output, and its degree in θ.
	Order, DenseOrder int
	// LastStepMargin, if not 0, is added to the last step's error as a share of it. exp4's
	// estimate is low for a mode with hλ near −10, whose error only a later step would damp.
	LastStepMargin float64
	// Tableau is nil for exp4, which has a stepper of its own.
	Tableau *Tableau
}

// Methods lists them by the numbers that exp4.Method and exp4.h give them.
var Methods = []*Method{Exp4, Rodas4, Rodas5P}

// Exp4 is the exponential method of Hochbruck, Lubich and Selhofer, SIAM J. Sci. Comput. 19 (1998).
var Exp4 = &Method{Name: "exp4", Order: 4, DenseOrder: 3, LastStepMargin: 1}

// Gamma is that of the matrix I − γhA which the method factors.
func (m *Method) Gamma() float64 {
	if m.Tableau == nil {
		return phi.Gamma
	}
	return m.Tableau.Gamma
}

// DampingSolves is the even number of solves with I − γhA that an error estimate is passed through.
// They damp its stiff modes less than the DampingTime does the error itself.
func (m *Method) DampingSolves() int { return min(4, 2*int(0.5/m.Gamma())) }

// DampingTime is a share of the step, of at most 1.
func (m *Method) DampingTime() float64 { return float64(m.DampingSolves()) * m.Gamma() }

// Tableau is a stiffly accurate Rosenbrock method, in the form of Hairer and Wanner. Stage s solves
//
//	(1/(Gamma·h) − J) kₛ = f(y0 + Σ A[s][j] kⱼ) + Σ C[s][j] kⱼ/h,   over j < s.
//
// The last stage's argument is the embedded solution, and y1 is that plus the last k.
type Tableau struct {
	Gamma float64
	A, C  [][]float64
	// Dense has DenseOrder − 1 rows of weights, for y(θ) = (1−θ) y0 + θ y1 + θ(1−θ) Σ θⁱ Dense[i][j] kⱼ.
	Dense [][]float64
}

// Stages is the number of linear solves in a step.
func (t *Tableau) Stages() int { return len(t.A) }

// Powers gives the dense output by powers of θ: y(θ) = y0 + Σ θⁱ⁺¹ Powers[i][j] kⱼ.
func (t *Tableau) Powers() [][]float64 {
	powers := [][]float64{append(slices.Clone(t.A[t.Stages()-1]), 1)}
	for i, row := range t.Dense {
		powers = append(powers, make([]float64, t.Stages()))
		for j, weight := range row {
			powers[i][j] += weight
			powers[i+1][j] -= weight
		}
	}
	return powers
}
