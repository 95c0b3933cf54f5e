package kinetics

import "math"

// evaluate gives k = Low·F/(1 + Pr), times M unless the reaction is chemically activated.
func (f *Falloff) evaluate(t Temperature, m float64) Coefficient {
	low, lowSlope := Evaluate(&f.Low, t)
	high, highSlope := Evaluate(&f.High, t)
	reduced := min(low*m/(high+Tiny), 1/Tiny)
	broadening := f.broadening(t, math.Log(max(reduced, Tiny))*math.Log10E)
	share := 1 / (1 + reduced)
	k := low * math.Exp(broadening.value) * share
	byLogM := broadening.byLogP - reduced*share
	byT := k * (lowSlope + byLogM*(lowSlope-highSlope) + broadening.byT)
	if f.Activated == 0 {
		return Coefficient{k * m, byT * m, k * (1 + byLogM)}
	}
	if m == 0 {
		return Coefficient{K: k, ByT: byT}
	}
	return Coefficient{k, byT, k * byLogM / m}
}

// broadening is ln F at log₁₀ Pr.
func (f *Falloff) broadening(t Temperature, reduced float64) logCoefficient {
	p := &f.Parameters
	switch f.Broadening {
	case Troe:
		first, second, third := p[0]*math.Exp(-t.T*p[1]), p[2]*math.Exp(-t.T*p[3]), 0.0
		if p[4] != 0 {
			third = math.Exp(-p[4] * t.Inverse)
		}
		return troe(logarithm(first+second+third, third*p[4]*t.Inverse*t.Inverse-first*p[1]-second*p[3]), reduced)
	case Tsang:
		return troe(logarithm(p[0]+p[1]*t.T, p[1]), reduced)
	case SRI:
		first, second := p[0]*math.Exp(-p[1]*t.Inverse), math.Exp(-t.T*p[2])
		base := logarithm(first+second, first*p[1]*t.Inverse*t.Inverse-second*p[2])
		x := 1 / (1 + reduced*reduced)
		return logCoefficient{
			x*base.value + math.Log(p[3]) + p[4]*t.Log, x*base.byT + p[4]*t.Inverse,
			-2 * math.Log10E * reduced * x * x * base.value,
		}
	}
	return logCoefficient{}
}

func troe(centre logCoefficient, reduced float64) logCoefficient {
	value, byCentre, byLogP := TroeBroadening(centre.value, reduced)
	return logCoefficient{value, centre.byT * byCentre, byLogP}
}

// TroeBroadening is ln F = ln Fcent / (1 + (u/d)²), with u = log₁₀ Pr + c and
// d = n − 0.14 u, and its derivatives by ln Fcent and ln Pr. reduced is log₁₀ Pr.
func TroeBroadening(centre, reduced float64) (value, byCentre, byLogP float64) {
	decades := centre * math.Log10E
	u, n := reduced-0.4-0.67*decades, 0.75-1.27*decades
	d := n - 0.14*u
	scale := 1 / (d*d + u*u)
	shape, common := d*d*scale, 2*decades*u*d*scale*scale
	return centre * shape, shape + common*(0.67*n-1.27*u), -common * n
}
