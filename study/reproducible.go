package study

import "math"

// The last bit of math.Exp and math.Log differs between architectures, and may between releases.
// These two use only operations that IEEE 754 fixes, and convert each product, which forbids
// the compiler to fuse it with a sum.

// reproducibleLog is ln x for a positive x, from ln m = 2 artanh((m−1)/(m+1)).
func reproducibleLog(x float64) float64 {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	s := (m - 1) / (m + 1)
	return float64(float64(exponent)*math.Ln2) + float64(2*s*polynomial(artanhSeries, s*s))
}

// reproducibleExp is eˣ, with a relative error of about (1 + |x|) 2⁻⁵².
func reproducibleExp(x float64) float64 {
	doublings := math.Round(x / math.Ln2)
	return math.Ldexp(polynomial(expSeries, x-float64(doublings*math.Ln2)), int(doublings))
}

// The series start with their highest term.
var (
	artanhSeries = []float64{1. / 21, 1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1}
	expSeries    = []float64{
		1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040,
		1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1,
	}
)

func polynomial(coefficients []float64, x float64) (sum float64) {
	for _, c := range coefficients {
		sum = float64(sum*x) + c
	}
	return sum
}
