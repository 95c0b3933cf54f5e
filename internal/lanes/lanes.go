// Package lanes has the vector primitives of the CPU back end. A Vec holds one
// number for each of eight systems, and no operation mixes them.
//
// A function marked //lanes:kernel, here or elsewhere, is plain Go that the
// generator translates to assembly. Call it by the name in the mark. The assembly
// checks no bounds: the caller gives slices that are long enough.
package lanes

import "math"

// Width is the number of systems that are integrated in lockstep.
const Width = 8

// Vec is one value per lane.
type Vec = [Width]float64

// Splat puts x in every lane.
func Splat(x float64) Vec { return Vec{x, x, x, x, x, x, x, x} }

// Extract copies one lane of x to dst.
func Extract(dst []float64, x []Vec, lane int) {
	for i := range x {
		dst[i] = x[i][lane]
	}
}

// Insert copies src to one lane of x.
func Insert(x []Vec, lane int, src []float64) {
	for i := range x {
		x[i][lane] = src[i]
	}
}

// sum is Σ x[i].
//
//lanes:kernel Sum
func sum(x []Vec) (total Vec) {
	for i := range x {
		a := &x[i]
		for l := range Width {
			total[l] += a[l]
		}
	}
	return total
}

// norm is √Σ weights[i]·x[i]².
//
//lanes:kernel Norm
func norm(x, weights []Vec) (total Vec) {
	for i := range x {
		a, w := &x[i], &weights[i]
		for l := range Width {
			total[l] += w[l] * a[l] * a[l]
		}
	}
	for l := range Width {
		total[l] = math.Sqrt(total[l])
	}
	return total
}

// scaleTo sets dst[i] = a·x[i].
//
//lanes:kernel ScaleTo
func scaleTo(dst []Vec, a Vec, x []Vec) {
	factor := a
	for i := range dst {
		to, from := &dst[i], &x[i]
		for l := range Width {
			to[l] = factor[l] * from[l]
		}
	}
}

// multiply sets x[i] = x[i]·factors[i].
//
//lanes:kernel Multiply
func multiply(x, factors []Vec) {
	for i := range x {
		to, factor := &x[i], &factors[i]
		for l := range Width {
			to[l] *= factor[l]
		}
	}
}

// axpyTo sets dst[i] = a·x[i] + y[i].
//
//lanes:kernel AxpyTo
func axpyTo(dst []Vec, a Vec, x, y []Vec) {
	factor := a
	for i := range dst {
		to, scaled, added := &dst[i], &x[i], &y[i]
		for l := range Width {
			to[l] = factor[l]*scaled[l] + added[l]
		}
	}
}

// copyWhere sets dst[i] = x[i] in the lanes where chosen is not 0.
//
//lanes:kernel CopyWhere
func copyWhere(dst []Vec, chosen Vec, x []Vec) {
	for i := range dst {
		to, from := &dst[i], &x[i]
		for l := range Width {
			if chosen[l] != 0 {
				to[l] = from[l]
			}
		}
	}
}

// combine sets dst = Σ weights[j]·vectors[j].
//
//lanes:kernel Combine
func combine(dst []Vec, weights []float64, vectors ...[]Vec) {
	for i := range dst {
		var total Vec
		for j, weight := range weights {
			x := &vectors[j][i]
			for l := range Width {
				total[l] += weight * x[l]
			}
		}
		dst[i] = total
	}
}

// accumulate adds Σ weights[j]·vectors[j] to dst, in the order of j.
//
//lanes:kernel Accumulate
func accumulate(dst, weights []Vec, vectors [][]Vec) {
	j := 0
	for ; j+2 < len(weights); j += 3 {
		a, b, c := weights[j], weights[j+1], weights[j+2]
		u, v, w := vectors[j], vectors[j+1], vectors[j+2]
		for i := range dst {
			to, x, y, z := &dst[i], &u[i], &v[i], &w[i]
			for l := range Width {
				to[l] = to[l] + a[l]*x[l] + b[l]*y[l] + c[l]*z[l]
			}
		}
	}
	for ; j < len(weights); j++ {
		axpyTo(dst, weights[j], vectors[j], dst)
	}
}
