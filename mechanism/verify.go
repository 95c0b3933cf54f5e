package mechanism

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// checkBalance compares the atoms on the two sides, to 1e-4 of all those of an element.
func (m *Mechanism) checkBalance(r Reaction) error {
	for e, element := range m.Elements {
		var sums [2]float64
		var scale float64
		for i, terms := range [2][]Term{r.Reactants, r.Products} {
			for _, t := range terms {
				atoms := m.Species[t.Species].Atoms
				if atoms == nil {
					return nil // the species has been refused already
				}
				sums[i] += t.Value * atoms[e]
				scale += math.Abs(t.Value * atoms[e])
			}
		}
		if !(math.Abs(sums[0]-sums[1]) <= 1e-4*scale) {
			return fmt.Errorf("element %s is out of balance, with %.6g on the left and %.6g on the right",
				element.Symbol, sums[0], sums[1])
		}
	}
	return nil
}

// checkPlogSums makes sure that ln k exists at every pressure of every Plog in a rate.
func checkPlogSums(rate Rate) error {
	switch r := rate.(type) {
	case Plog:
		for _, level := range r {
			if T, share := leastShare(level.Rates); !(share > 0) {
				return fmt.Errorf("the PLOG rates at %.6g atm do not have a positive sum at %.0f K",
					level.Pressure/ReferencePressure, T)
			}
		}
	case LinearBurke:
		err := checkPlogSums(r.Reference)
		for _, c := range r.Colliders {
			err = cmp.Or(err, checkPlogSums(c.Rate))
		}
		return err
	}
	return nil
}

// leastShare finds where in 300–5,000 K the sum of rates is smallest against their
// magnitudes. It narrows a grid around its lowest point, to find a dip between points.
func leastShare(rates []Arrhenius) (T, share float64) {
	const coldest, hottest = 300.0, 5000.0
	if !slices.ContainsFunc(rates, func(r Arrhenius) bool { return r.A < 0 }) {
		return coldest, netShare(rates, coldest)
	}
	low, high := coldest, hottest
	T, share = coldest, math.Inf(1)
	for _, intervals := range []float64{128, 16, 16} {
		ratio := math.Pow(high/low, 1/intervals)
		for i := 0.0; i <= intervals; i++ {
			t := low * math.Pow(ratio, i)
			if s := netShare(rates, t); s < share {
				T, share = t, s
			}
		}
		low, high = max(T/ratio, coldest), min(T*ratio, hottest)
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

// firstJump finds neighbouring fits that disagree where they meet, by more than
// Cantera lets pass without a warning.
func firstJump(fits []ThermoFit) (T float64, property string, found bool) {
	for i := 1; i < len(fits); i++ {
		T = fits[i-1].TMax
		cp0, h0, s0 := fits[i-1].properties(T)
		cp1, h1, s1 := fits[i].properties(T)
		switch {
		case math.Abs(cp1-cp0) > 1e-2*(math.Abs(cp0)+1e-4):
			return T, "heat capacity", true
		case math.Abs(h1-h0) > 1e-3*math.Abs(cp0):
			return T, "enthalpy", true
		case math.Abs(s1-s0) > 1e-3*(math.Abs(s0)+math.Abs(cp0)):
			return T, "entropy", true
		}
	}
	return 0, "", false
}

// properties returns cp/R, h/RT and s/R.
func (f ThermoFit) properties(T float64) (cp, h, s float64) {
	a := f.A
	cp = (a[0]/T+a[1])/T + a[2] + T*(a[3]+T*(a[4]+T*(a[5]+T*a[6])))
	h = (-a[0]/T+a[1]*math.Log(T)+a[7])/T + a[2] + T*(a[3]/2+T*(a[4]/3+T*(a[5]/4+T*a[6]/5)))
	s = -(a[0]/(2*T)+a[1])/T + a[2]*math.Log(T) + a[8] + T*(a[3]+T*(a[4]/2+T*(a[5]/3+T*a[6]/4)))
	return cp, h, s
}
