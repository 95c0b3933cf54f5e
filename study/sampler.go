package study

import (
	"math"
	"math/bits"
)

// sampler draws log-normal rate factors. A draw is a function of the seed, the sample, the
// reaction and that reaction's uncertainty alone, and has the same bits on every machine.
type sampler struct {
	key        [2]uint32
	deviations []float64 // of ln k
}

// newSampler takes each reaction's uncertainty factor, from 1 to MaxFactor, whose logarithm
// is two standard deviations of ln k.
func newSampler(seed uint64, uncertainties []float64) sampler {
	s := sampler{key: [2]uint32{uint32(seed), uint32(seed >> 32)}, deviations: make([]float64, len(uncertainties))}
	for r, factor := range uncertainties {
		s.deviations[r] = reproducibleLog(factor) / 2
	}
	return s
}

// draw fills in a sample's factor for every reaction. Samples count from 0.
func (s sampler) draw(sample int, factors []float64) {
	for r, deviation := range s.deviations {
		factors[r] = 1
		if deviation != 0 {
			factors[r] = reproducibleExp(float64(deviation * s.normal(sample, r)))
		}
	}
}

// normal is Marsaglia's polar method, which needs no function but the logarithm and the root.
func (s sampler) normal(sample, reaction int) float64 {
	for attempt := uint32(0); ; attempt++ {
		random := philox([4]uint32{uint32(sample), uint32(reaction), attempt}, s.key)
		u, v := signedUnit(random[0], random[1]), signedUnit(random[2], random[3])
		if square := float64(u*u) + float64(v*v); square > 0 && square < 1 {
			return u * math.Sqrt(-2*reproducibleLog(square)/square)
		}
	}
}

// signedUnit turns the top 53 bits into a number from −1 up to 1.
func signedUnit(high, low uint32) float64 {
	return float64(int64(uint64(high)<<32|uint64(low))>>11) / (1 << 52)
}

// philox is Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11), a keyed bijection of the counter.
func philox(counter [4]uint32, key [2]uint32) [4]uint32 {
	a, b, c, d, k0, k1 := counter[0], counter[1], counter[2], counter[3], key[0], key[1]
	for range 10 {
		highA, lowA := bits.Mul32(0xd2511f53, a)
		highC, lowC := bits.Mul32(0xcd9e8d57, c)
		a, b, c, d = highC^b^k0, lowC, highA^d^k1, lowA
		k0, k1 = k0+0x9e3779b9, k1+0xbb67ae85
	}
	return [4]uint32{a, b, c, d}
}
