// Package elementary is what the assembly has in place of math.Exp and math.Log.
package elementary

import "math"

const bias = 1023

// Exp has a relative error below (1.2 + |x|/30)·1e-15 from −708 to 709.4, which is of
// the order of what the rounding of x causes. It reaches 0 and +Inf slightly before
// math.Exp does.
func Exp(x float64) float64 {
	const rounder = 0x1.8p52 + bias // leaves the biased exponent in the low bits
	bounded := min(max(x, -709), 710)
	shifted := bounded*math.Log2E + rounder
	r := bounded - (shifted-rounder)*math.Ln2
	// The Taylor series of (eʳ − 1)/r, economised by Chebyshev polynomials for |r| ≤ 0.3466.
	s := r * r
	even := 1.0000000000000013 + s*(0.1666666666661561+s*(0.008333333367329769+s*(0.0001984119061989548+s*2.7632653620967225e-06)))
	odd := 0.5000000000000006 + s*(0.04166666666657308+s*(0.0013888888932511072+s*(2.4801504318888373e-05+s*2.7626368812298987e-07)))
	return (1 + r*(even+r*odd)) * math.Float64frombits(math.Float64bits(shifted)<<52)
}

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
