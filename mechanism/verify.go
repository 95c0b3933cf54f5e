package mechanism

import (
	"fmt"
	"math"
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
