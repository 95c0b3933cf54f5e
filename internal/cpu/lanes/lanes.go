// Package lanes has the vector primitives of the CPU back end. A Vec holds one
// number for each of eight systems, and no operation mixes them.
//
// A method marked //lanes:kernel, here or elsewhere, is plain Go that the
// generator translates to assembly. Call it by the name in the mark. The assembly
// checks no bounds: the caller gives slices that are long enough.
package lanes

import "math"

// Width is the number of systems that are integrated in lockstep.
const Width = 8

// Vec is one value per lane.
type Vec = [Width]float64

// Packed is a vector that only kernels read and write. Narrow ones leave no room in it for
// the lanes that they skip, so that it stays in the cache.
type Packed []Vec

// Place is an index in the form that costs an instruction least: the offset in floats.
type Place int32

// PlaceOf converts an index.
func PlaceOf[T int | int32](index T) Place { return Place(index * Width) }

// Index converts back.
func (p Place) Index() int { return int(uint32(p) / Width) }

// In is the entry of x at that place.
func (p Place) In(x []Vec) *Vec { return &x[p.Index()] }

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

// SubtractProduct takes a·x from each lane. It is the inner loop of the LU, and is spelled
// out because Go unrolls no loop. The assembly has its namesake in generate/elementary.
func SubtractProduct(from, a, x *Vec) {
	from[0], from[1] = from[0]-a[0]*x[0], from[1]-a[1]*x[1]
	from[2], from[3] = from[2]-a[2]*x[2], from[3]-a[3]*x[3]
	from[4], from[5] = from[4]-a[4]*x[4], from[5]-a[5]*x[5]
	from[6], from[7] = from[6]-a[6]*x[6], from[7]-a[7]*x[7]
}

// sum is Σ x[i].
//
//lanes:kernel Sum
func (unit *Unit) sum(x []Vec) (total Vec) {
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
func (unit *Unit) norm(x, weights []Vec) (total Vec) {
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

// dot is Σ x[i]·y[i].
//
//lanes:kernel Dot
func (unit *Unit) dot(x, y []Vec) (total Vec) {
	for i := range x {
		a, b := &x[i], &y[i]
		for l := range Width {
			total[l] += a[l] * b[l]
		}
	}
	return total
}

// scaleTo sets dst[i] = a·x[i].
//
//lanes:kernel ScaleTo
func (unit *Unit) scaleTo(dst []Vec, a Vec, x []Vec) {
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
func (unit *Unit) multiply(x, factors []Vec) {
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
func (unit *Unit) axpyTo(dst []Vec, a Vec, x, y []Vec) {
	factor := a
	for i := range dst {
		to, scaled, added := &dst[i], &x[i], &y[i]
		for l := range Width {
			to[l] = factor[l]*scaled[l] + added[l]
		}
	}
}

// combine sets dst = Σ weights[j]·vectors[j], for at least one j. Only the first vector may be dst.
//
//lanes:kernel Combine
func (unit *Unit) combine(dst []Vec, weights []float64, vectors ...[]Vec) {
	j := 2 - len(weights)&1
	a, b, u, v := weights[0], weights[j-1], vectors[0], vectors[j-1]
	for i := range dst {
		to, x, y := &dst[i], &u[i], &v[i]
		for l := range Width {
			total := a * x[l]
			if j == 2 {
				total += b * y[l]
			}
			to[l] = total
		}
	}
	for ; j < len(weights); j += 2 {
		a, b, u, v := weights[j], weights[j+1], vectors[j], vectors[j+1]
		for i := range dst {
			to, x, y := &dst[i], &u[i], &v[i]
			for l := range Width {
				to[l] = to[l] + a*x[l] + b*y[l]
			}
		}
	}
}

// accumulate adds Σ weights[j]·vectors[j] to dst, in the order of j.
//
//lanes:kernel Accumulate
func (unit *Unit) accumulate(dst, weights []Vec, vectors [][]Vec) {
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
	if j+1 < len(weights) {
		a, b, u, v := weights[j], weights[j+1], vectors[j], vectors[j+1]
		for i := range dst {
			to, x, y := &dst[i], &u[i], &v[i]
			for l := range Width {
				to[l] = to[l] + a[l]*x[l] + b[l]*y[l]
			}
		}
	} else if j < len(weights) {
		unit.axpyTo(dst, weights[j], vectors[j], dst)
	}
}
