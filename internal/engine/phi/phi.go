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
	// LastWeight is that of the third space's product in the step. It may err by as much more.
	LastWeight = 1. / 6
	// Relative is the error, over its own size, that the first product of a step
	// aims at too. Radicals far below atol still decide when a mixture ignites.
	// A clock or a forced T can be nearly all of that product, so only the species' share of it then
	// counts as its size, but no less than MinShare.
	Relative, MinShare = 3e-5, 1e-6
)

// A Probe looks for a mode that grows faster than some hλ. Shift is the eigenvalue of B
// there, and GrowthLimit the factor by which h may grow if a mode is past it, but not past the probe before.
type Probe struct{ Shift, GrowthLimit float64 }

// GrowthProbes are at hλ = 2, 1 and 0.4. The approximant fails silently on a
// mode that grows faster than the first, so no step may hold one.
var GrowthProbes = [Probes]Probe{{1 / (1 - 2*Gamma), 0}, {1 / (1 - Gamma), 1}, {1 / (1 - 0.4*Gamma), 2}}

// sampled are the values of τλ at which the error is estimated.
var sampled = [Samples]float64{0, -8}

// Complex is a complex number as the kernels read it.
type Complex struct{ Re, Im float64 }

func split(z complex128) Complex { return Complex{real(z), imag(z)} }

// Pole is one conjugate pair, for one τ. It is laid out as in tables.cuh.
type Pole struct {
	Shift  Complex // σ
	Weight Complex // 2r/(a − p)
	// Error turns the pair's residual into its error at each sampled eigenvalue.
	Error [Samples]Complex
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
			pole := Pole{Shift: split(a / (a - p)), Weight: split(r / (a - p))}
			for i, z := range sampled {
				pole.Error[i] = split(r / (complex(z, 0) - p))
			}
			table[third][j] = pole
		}
	}
	return &table
})
