// Package elementary is what the assembly has in place of some functions of math and lanes.
package elementary

import "math"

const bias = 1023

// Width is lanes.Width.
const Width = 8

// SubtractProduct is that of package lanes as a loop.
func SubtractProduct(from, a, x *[Width]float64) {
	for l := range Width {
		from[l] -= a[l] * x[l]
	}
}

// Exp2 has a relative error below 1.2e-15 from −1022 to 1023.4. It reaches 0 and +Inf
// slightly before math.Exp2 does.
func Exp2(x float64) float64 {
	const rounder = 0x1.8p52 + bias // leaves the biased exponent in the low bits
	bounded := min(max(x, -bias), bias+1)
	shifted := bounded + rounder
	r := bounded - (shifted - rounder)
	// The Taylor series of (2ʳ − 1)/r, economised by Chebyshev polynomials for |r| ≤ ½.
	tail := 0.00015403530441760976 + r*(1.525267290359609e-05+r*(1.3215442572943686e-06+r*(1.0205910195101104e-07+r*7.0725889115071654e-09)))
	series := 0.6931471805599463 + r*(0.24022650695910097+r*(0.055504108664651546+r*(0.009618129107606874+r*(0.0013333558200823658+r*tail))))
	return (1 + r*series) * math.Float64frombits(math.Float64bits(shifted)<<52)
}

// Exp adds an error of the order of what the rounding of x causes.
func Exp(x float64) float64 { return Exp2(x * math.Log2E) }

// Log is within three units in the last place, and has the special cases of math.Log.
// Like that on amd64, it gives about −709 for every subnormal number.
func Log(x float64) float64 {
	const rootHalf, one, mantissa = 0x3fe6a09e667f3bcd, bias << 52, 1<<52 - 1
	const two52, minusInf, nan = (bias + 52) << 52, 0xfff << 52, 0x7ff8 << 48
	// x = 2ᵏ m with m between √½ and √2, and ln m = 2 artanh u.
	bits := math.Float64bits(x) + (one - rootHalf)
	k, m := math.Float64frombits(bits>>52|two52)-(0x1p52+bias), math.Float64frombits(bits&mantissa+rootHalf)
	u := (m - 1) / (m + 1)
	s := u * u
	q := s * s
	series := 2./3 + q*(2./7+q*(2./11+q*(2./15+q*(2./19)))) + s*(2./5+q*(2./9+q*(2./13+q*(2./17))))
	result := k*math.Ln2 + u*(2+s*series)
	if x != x || x > math.MaxFloat64 {
		result = x
	}
	if x <= 0 {
		result = math.Float64frombits(nan)
	}
	if x == 0 {
		result = math.Float64frombits(minusInf)
	}
	return result
}
