// Package elementary is what the assembly has in place of math.Exp and math.Log.
package elementary

import "math"

const (
	// ln2High has few enough bits for its product with any exponent to be exact.
	ln2High = 0x1.62e42fep-1
	ln2Low  = math.Ln2 - ln2High
	bias    = 1023
)

// Exp is within two units in the last place from −708 to 709.4. It reaches 0 and
// +Inf slightly before math.Exp does.
func Exp(x float64) float64 {
	const rounder = 0x1.8p52 + bias // leaves the biased exponent in the low bits
	bounded := min(max(x, -709), 710)
	shifted := bounded*math.Log2E + rounder
	k := shifted - rounder
	r := bounded - k*ln2High - k*ln2Low
	s := r * r
	even := 1./2 + s*(1./24+s*(1./720+s*(1./40320+s*(1./3628800+s*(1./479001600)))))
	odd := 1 + s*(1./6+s*(1./120+s*(1./5040+s*(1./362880+s*(1./39916800)))))
	return (1 + r*(odd+r*even)) * math.Float64frombits(math.Float64bits(shifted)<<52)
}

// Log is within three units in the last place, and has the special cases of math.Log.
func Log(x float64) float64 {
	const rootHalf, one, mantissa = 0x3fe6a09e667f3bcd, bias << 52, 1<<52 - 1
	const two52, minusInf, nan = (bias + 52) << 52, 0xfff << 52, 0x7ff8 << 48
	normal, offset := x, 0x1p52+bias
	if x < 0x1p-1022 {
		normal, offset = x*0x1p54, 0x1p52+bias+54
	}
	// x = 2ᵏ m with m between √½ and √2, and ln m = 2 artanh u.
	bits := math.Float64bits(normal) + (one - rootHalf)
	k, m := math.Float64frombits(bits>>52|two52)-offset, math.Float64frombits(bits&mantissa+rootHalf)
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
