// Package lanes has the vector primitives of the CPU back end. A Vec holds one
// number for each of eight systems, and no operation mixes them.
//
// The hot loops spell out their lanes, because the compiler does not unroll.
package lanes

// Width is the number of systems that are integrated in lockstep.
const Width = 8

// Vec is one value per lane.
type Vec = [Width]float64

// Splat puts x in every lane.
func Splat(x float64) Vec { return Vec{x, x, x, x, x, x, x, x} }

// Mul is a·b.
func Mul(a, b *Vec) Vec {
	return Vec{a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3], a[4] * b[4], a[5] * b[5], a[6] * b[6], a[7] * b[7]}
}

// Sum is Σ x[i].
func Sum(x []Vec) (sum Vec) {
	for i := range x {
		for l := range sum {
			sum[l] += x[i][l]
		}
	}
	return sum
}

// Dot is Σ x[i]·y[i].
func Dot(x, y []Vec) Vec {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	y = y[:len(x)]
	for i := range x {
		a, b := &x[i], &y[i]
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
		s4, s5, s6, s7 = s4+a[4]*b[4], s5+a[5]*b[5], s6+a[6]*b[6], s7+a[7]*b[7]
	}
	return Vec{s0, s1, s2, s3, s4, s5, s6, s7}
}

// SquaredNorm is Σ weights[i]·x[i]².
func SquaredNorm(x, weights []Vec) (sum Vec) {
	for i := range x {
		a, w := &x[i], &weights[i]
		for l := range sum {
			sum[l] += w[l] * a[l] * a[l]
		}
	}
	return sum
}

// MulTo sets dst[i] = x[i]·y[i].
func MulTo(dst, x, y []Vec) {
	for i := range dst {
		dst[i] = Mul(&x[i], &y[i])
	}
}

// ScaleTo sets dst[i] = a·x[i].
func ScaleTo(dst []Vec, a Vec, x []Vec) {
	for i := range dst {
		dst[i] = Mul(&a, &x[i])
	}
}

// Axpy adds a·x[i] to y[i].
func Axpy(y []Vec, a Vec, x []Vec) {
	x = x[:len(y)]
	for i := range y {
		s, b := &y[i], &x[i]
		s[0], s[1], s[2], s[3] = s[0]+a[0]*b[0], s[1]+a[1]*b[1], s[2]+a[2]*b[2], s[3]+a[3]*b[3]
		s[4], s[5], s[6], s[7] = s[4]+a[4]*b[4], s[5]+a[5]*b[5], s[6]+a[6]*b[6], s[7]+a[7]*b[7]
	}
}

// Combine sets dst = Σ weights[j]·vectors[j]. dst must be none of the vectors.
func Combine(dst []Vec, weights []float64, vectors ...[]Vec) {
	ScaleTo(dst, Splat(weights[0]), vectors[0])
	for j := 1; j < len(vectors); j++ {
		Axpy(dst, Splat(weights[j]), vectors[j])
	}
}

// GatherSub subtracts Σ values[i]·x[index[i]] from dst.
func GatherSub(dst *Vec, values, x []Vec, index []int32) {
	s0, s1, s2, s3, s4, s5, s6, s7 := dst[0], dst[1], dst[2], dst[3], dst[4], dst[5], dst[6], dst[7]
	values = values[:len(index)]
	for i, j := range index {
		a, b := &values[i], &x[j]
		s0, s1, s2, s3 = s0-a[0]*b[0], s1-a[1]*b[1], s2-a[2]*b[2], s3-a[3]*b[3]
		s4, s5, s6, s7 = s4-a[4]*b[4], s5-a[5]*b[5], s6-a[6]*b[6], s7-a[7]*b[7]
	}
	*dst = Vec{s0, s1, s2, s3, s4, s5, s6, s7}
}

// ScatterSub subtracts factor·values[i] from each y[index[i]].
func ScatterSub(y []Vec, index []int32, factor *Vec, values []Vec) {
	a := *factor
	values = values[:len(index)]
	for i, j := range index {
		s, b := &y[j], &values[i]
		s[0], s[1], s[2], s[3] = s[0]-a[0]*b[0], s[1]-a[1]*b[1], s[2]-a[2]*b[2], s[3]-a[3]*b[3]
		s[4], s[5], s[6], s[7] = s[4]-a[4]*b[4], s[5]-a[5]*b[5], s[6]-a[6]*b[6], s[7]-a[7]*b[7]
	}
}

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
