package mechanism

import "math"

// nasa7Fit takes the seven coefficients of a NASA polynomial.
func nasa7Fit(tMin, tMax float64, a []float64) ThermoFit {
	fit := ThermoFit{TMin: tMin, TMax: tMax}
	copy(fit.A[2:], a)
	return fit
}

// nasa9Fit takes the nine coefficients of a NASA polynomial.
func nasa9Fit(tMin, tMax float64, a []float64) ThermoFit {
	return ThermoFit{tMin, tMax, [9]float64(a)}
}

// giveBoundariesToUpperFits follows the rule for NASA-9, where a boundary belongs to the fit above it.
func giveBoundariesToUpperFits(fits []ThermoFit) {
	for i := 1; i < len(fits); i++ {
		fits[i-1].TMax = math.Nextafter(fits[i].TMin, 0)
	}
}

// shomateFit takes the NIST coefficients A to G, which are in J/mol/K and kJ/mol with
// the temperature in kK.
func shomateFit(tMin, tMax float64, c []float64) ThermoFit {
	a := [9]float64{c[4] * 1e6, 0, c[0], c[1] / 1e3, c[2] / 1e6, c[3] / 1e9, 0, c[5] * 1e3, c[6] - c[0]*math.Log(1e3)}
	for i := range a {
		a[i] *= 1e3 / GasConstant
	}
	return ThermoFit{tMin, tMax, a}
}

// constantCpFit takes the molar enthalpy and entropy at t0.
func constantCpFit(tMin, tMax, t0, h0, s0, cp float64) ThermoFit {
	return ThermoFit{tMin, tMax, [9]float64{
		2: cp / GasConstant,
		7: (h0 - cp*t0) / GasConstant,
		8: (s0 - cp*math.Log(t0)) / GasConstant,
	}}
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

// Properties returns the species' cp/R, h/RT and s/R at a temperature and the reference pressure.
func (s Species) Properties(T float64) (cp, h, entropy float64) {
	fits := s.Thermo
	for len(fits) > 1 && T > fits[0].TMax {
		fits = fits[1:]
	}
	return fits[0].properties(T)
}

// properties returns cp/R, h/RT and s/R.
func (f ThermoFit) properties(T float64) (cp, h, s float64) {
	a := f.A
	cp = (a[0]/T+a[1])/T + a[2] + T*(a[3]+T*(a[4]+T*(a[5]+T*a[6])))
	h = (-a[0]/T+a[1]*math.Log(T)+a[7])/T + a[2] + T*(a[3]/2+T*(a[4]/3+T*(a[5]/4+T*a[6]/5)))
	s = -(a[0]/(2*T)+a[1])/T + a[2]*math.Log(T) + a[8] + T*(a[3]+T*(a[4]/2+T*(a[5]/3+T*a[6]/4)))
	return cp, h, s
}
