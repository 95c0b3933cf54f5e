package mechanism

import (
	"math"
	"slices"
)

// temperatureRange is in K.
type temperatureRange struct{ low, high float64 }

var (
	checkedRange = temperatureRange{300, 5000}
	// Every fit for combustion is meant to hold here, while many stray outside it.
	burningRange = temperatureRange{700, 2000}
)

// checkPlogSums judges the pressures of every Plog in a rate at which ln k does not exist.
func (b *builder) checkPlogSums(at place, equation string, rate Rate) {
	switch r := rate.(type) {
	case Plog:
		for _, level := range r {
			T, share := leastShare(level.Rates, checkedRange)
			if share > 0 {
				continue
			}
			atm := level.Pressure / ReferencePressure
			if T, share := leastShare(level.Rates, burningRange); !(share >= 0) {
				b.refuse(at, "%s: the PLOG rates at %.6g atm do not have a positive sum at %.0f K", quote(equation), atm, T)
				return
			}
			if share == 0 {
				b.warn(at, "%s: the PLOG rate at %.6g atm is zero, and so is next to zero up to the neighbouring pressures", quote(equation), atm)
			} else {
				b.warn(at, "%s: the PLOG rates at %.6g atm have a negative sum around %.0f K, where it counts as zero", quote(equation), atm, T)
			}
		}
	case LinearBurke:
		b.checkPlogSums(at, equation, r.Reference)
		for _, c := range r.Colliders {
			b.checkPlogSums(at, equation, c.Rate)
		}
	}
}

// leastShare finds where the sum of rates is smallest against their magnitudes. It
// narrows a grid around its lowest point, to find a dip between points.
func leastShare(rates []Arrhenius, within temperatureRange) (T, share float64) {
	low, high := within.low, within.high
	if !slices.ContainsFunc(rates, func(r Arrhenius) bool { return r.A < 0 }) {
		return low, netShare(rates, low)
	}
	T, share = low, math.Inf(1)
	for _, intervals := range []float64{128, 16, 16} {
		ratio := math.Pow(high/low, 1/intervals)
		for i := 0.0; i <= intervals; i++ {
			t := low * math.Pow(ratio, i)
			if s := netShare(rates, t); s < share {
				T, share = t, s
			}
		}
		low, high = max(T/ratio, within.low), min(T*ratio, within.high)
	}
	return T, share
}

// netShare is Σk/Σ|k|, with the exponentials scaled so that they do not all underflow.
func netShare(rates []Arrhenius, T float64) float64 {
	logT := math.Log(T)
	logK := func(r Arrhenius) float64 { return r.B*logT - r.Ta/T }
	largest := math.Inf(-1)
	for _, r := range rates {
		if r.A != 0 {
			largest = max(largest, logK(r))
		}
	}
	if !finite(largest) {
		return 0
	}
	var net, gross float64
	for _, r := range rates {
		k := r.A * math.Exp(min(logK(r)-largest, 0))
		net, gross = net+k, gross+math.Abs(k)
	}
	return net / gross
}
