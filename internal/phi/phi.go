// Package phi holds the constants of the shift-invert φ-products, which the
// krylov package and the GPU kernel share.
//
// A space is built on B = (I − Gamma·hA)⁻¹. With φ(z) ≈ Σ 2 Re r/(z − p) over the
// poles p, and a = τ/(Gamma·h),
//
//	φ(τA) b ≈ B Σ 2 Re r/(a − p) (B − σ)⁻¹ b,   σ = a/(a − p).
package phi

import (
	"sync"

	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/rational"
)

const (
	// Gamma places the pole of the shift-invert operator at hλ = 10.
	Gamma = 0.1
	// Poles is the number of conjugate pairs in the approximant.
	Poles = 7
	// MaxSize is the largest Krylov space. A step that needs more is rejected.
	MaxSize = 16
	// Samples is the number of eigenvalues at which the error is estimated.
	Samples = 2
	// Probes is the number of GrowthProbes.
	Probes = 3

	// Tolerance is the share of a step's tolerance that a φ-product may err by.
	Tolerance = 0.05
	// Relative is the error, over its own size, that the first product of a step
	// aims at too. Radicals far below atol still decide when a mixture ignites.
	Relative = 3e-5
)

// GrowthProbes are falling values of hλ. The approximant fails silently on a
// mode that grows faster than the first, so no step may hold one.
var GrowthProbes = [Probes]float64{2, 1, 0.4}

// sampled are the values of τλ at which the error is estimated.
var sampled = [Samples]float64{0, -8}

// Pole is one conjugate pair, for one τ. It is laid out as in krylov.cuh.
type Pole struct {
	Shift  complex128 // σ
	Weight complex128 // 2r/(a − p)
	// Error turns the pair's residual into its error at each sampled eigenvalue.
	Error [Samples]complex128
}

// Table has the poles for τ = h/3, 2h/3 and h.
type Table [3][Poles]Pole

// Approximant computes the Table once.
var Approximant = sync.OnceValue(func() *Table {
	poles, residues, err := rational.Exp(2 * Poles)
	if err != nil {
		panic(err) // the degree is a constant
	}
	var table Table
	for third := range table {
		a := complex(float64(third+1)/(3*Gamma), 0)
		for j, p := range poles {
			r := 2 * residues[j] / p
			pole := Pole{Shift: a / (a - p), Weight: r / (a - p)}
			for i, z := range sampled {
				pole.Error[i] = r / (complex(z, 0) - p)
			}
			table[third][j] = pole
		}
	}
	return &table
})

// ProbeShift is the eigenvalue of B that belongs to a growth probe.
func ProbeShift(probe int) float64 { return 1 / (1 - Gamma*GrowthProbes[probe]) }

// Headroom is the factor by which h may grow when a mode is past a growth probe,
// but not the one before.
func Headroom(probe int) float64 {
	if probe == 0 {
		return 0
	}
	return GrowthProbes[0] / GrowthProbes[probe-1]
}

// Operator is the linear part of a step, in each lane.
type Operator struct {
	*lanes.Unit
	// Apply sets dst = factor·B src. It may use one more entry of dst, beyond its length.
	Apply func(dst, src []lanes.Vec, factor *lanes.Vec)
	// Metric weighs the inner product, and ErrorMetric the squared norm of an error.
	Metric, ErrorMetric []lanes.Vec
}
