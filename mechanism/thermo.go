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

// yieldBoundaries gives each boundary to the fit above it, as is the rule for NASA-9.
func yieldBoundaries(fits []ThermoFit) {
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
