package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// falloff is k = low·F/(1 + Pr), times M unless it is chemically activated. Pr is low·M/high.
type falloff struct {
	slot
	low, high          scaled
	lowExponent, ratio exponent
	logRatio           float64 // with ratio, low/high
	// centre is the blend of Troe's Fcent, of which Lindemann's and Tsang's are cases, or of the base of SRI's F.
	centre         int
	sri, activated bool
}

func (c *compiler) addFalloff(s slot, f *kinetics.Falloff) {
	var centre []lanes.Term
	switch p := &f.Parameters; f.Broadening {
	case kinetics.Troe:
		centre = []lanes.Term{c.term(p[0], exponent{decay: p[1]}), c.term(p[2], exponent{decay: p[3]})}
		if p[4] != 0 {
			centre = append(centre, c.term(1, exponent{activation: p[4]}))
		}
	case kinetics.Tsang:
		centre = []lanes.Term{c.term(p[0], exponent{}), c.term(p[1], exponent{b: 1})}
	case kinetics.SRI:
		centre = []lanes.Term{c.term(p[0], exponent{activation: p[1]}), c.term(1, exponent{decay: p[2]})}
	default:
		centre = []lanes.Term{c.term(1, exponent{})}
	}
	logSize := func(a float64) float64 { return math.Log(max(math.Abs(a), kinetics.Tiny)) }
	c.falloffs = append(c.falloffs, falloff{
		slot: s, low: c.arrhenius(f.Low), high: c.arrhenius(f.High),
		lowExponent: exponentOf(f.Low), ratio: exponent{b: f.Low.B - f.High.B, activation: f.Low.Ta - f.High.Ta},
		logRatio: logSize(f.Low.A) - logSize(f.High.A),
		centre:   len(c.blends), sri: f.Broadening == kinetics.SRI, activated: f.Activated != 0,
	})
	c.blends = append(c.blends, centre)
}

// falloffRatesGo sets k. Short passes let the processor work on several rows at once.
//
//lanes:kernel falloffRates
func (c *chemistry) falloffRatesGo(derivatives bool) {
	c.broaden()
	values, slopes := c.coefficients[len(c.exponents):], c.slopes[len(c.exponents):]
	for i := range c.falloffs {
		f := &c.falloffs[i]
		perM, share := c.coefficients[f.low.index], c.coefficients[f.high.index]
		k, m := &values[f.index], &c.collider[f.collider]
		for l := range lanes.Width {
			perM[l], share[l] = f.low.scale*perM[l], f.high.scale*share[l]+kinetics.Tiny
			share[l] /= share[l] + perM[l]*m[l]
			perM[l] *= share[l] * math.Exp(k[l])
			k[l] = perM[l] * m[l]
		}
		if f.activated {
			*k = perM
		}
		if derivatives {
			byT, byM := slopes[f.index], c.byCollider[f.index]
			for l := range lanes.Width {
				order, r := byM[l]+share[l], c.inverseT[l] // the first is d ln(perM·M) / d ln M
				byT[l] = k[l] * (f.lowExponent.logSlope(r) + (order-1)*f.ratio.logSlope(r) + byT[l]*c.blendSlopes[f.centre][l])
				byM[l] = perM[l] * order
				if f.activated {
					if byM[l] = perM[l] * (order - 1) / m[l]; m[l] < kinetics.TraceCollider*c.density[l]*c.moles[l] {
						byM[l] = 0
					}
				}
			}
			c.setSlopes(&f.slot, byT, byM)
		}
	}
}

// broaden leaves ln F in each falloff's k, and its derivatives by the logarithms of the centre and Pr in those of k.
func (c *chemistry) broaden() {
	g := c.gas
	for i := range c.falloffs {
		f := &c.falloffs[i]
		var decades vec // of Pr
		logM, b, activation := &c.logCollider[f.collider], f.ratio.b, f.ratio.activation
		for l := range lanes.Width {
			decades[l] = max(f.logRatio+logM[l]+b*g.logT[l]-activation*g.inverseT[l], logTiny) * math.Log10E
		}
		index := len(c.exponents) + f.index
		centre, k, byCentre, byLogP := &c.blended[f.centre], &c.coefficients[index], &c.slopes[index], &c.byCollider[f.index]
		for l := range lanes.Width {
			if f.sri {
				k[l], byCentre[l], byLogP[l] = sriBroadening(centre[l], decades[l])
			} else {
				k[l], byCentre[l], byLogP[l] = troeBroadening(centre[l], decades[l])
			}
		}
	}
}

// troeBroadening is ln F = ln Fcent / (1 + (u/d)²), with u = log₁₀ Pr + c and
// d = n − 0.14 u, and its derivatives by ln Fcent and ln Pr. reduced is log₁₀ Pr.
func troeBroadening(centre, reduced float64) (value, byCentre, byLogP float64) {
	decades := centre * math.Log10E
	u, n := reduced-0.4-0.67*decades, 0.75-1.27*decades
	d := n - 0.14*u
	scale := 1 / (d*d + u*u)
	shape, common := d*d*scale, 2*decades*u*d*scale*scale
	return centre * shape, shape + common*(0.67*n-1.27*u), -common * n
}

// sriBroadening is the same for ln F = ln(base) / (1 + log₁₀² Pr).
func sriBroadening(base, reduced float64) (value, byBase, byLogP float64) {
	x := 1 / (1 + reduced*reduced)
	return x * base, x, -2 * math.Log10E * reduced * x * x * base
}
