package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
)

const logTiny = -300 * math.Ln10 // ln kinetics.Tiny

// setCoefficients leaves the derivatives undefined unless they are asked for.
func (c *chemistry) setCoefficients(derivatives bool) {
	c.exponentiate(derivatives)
	c.Apply(c.colliders, c.collider, c.concentration)
	c.Apply(c.blends, c.blended, c.coefficients)
	if derivatives {
		c.Apply(c.blends, c.blendSlopes, c.slopes)
	}
	c.takeLogarithms(derivatives)
	c.collide()
	c.fallOff(derivatives)
	c.interpolatePressures(derivatives)
	for _, d := range c.rare {
		c.rareForm(d)
	}
}

// logSlope is the derivative of an exponent by T.
func (e *exponent) logSlope(inverseT float64) float64 {
	return (e.b+e.activation*inverseT)*inverseT - e.decay
}

// exponentiateGo evaluates the exponents. Short passes let the processor work on several at once.
//
//lanes:kernel exponentiate
func (c *chemistry) exponentiateGo(derivatives bool) {
	g, exponents, values, slopes := c.gas, c.exponents, c.coefficients[:len(c.exponents)], c.slopes
	var t, logT, inverseT vec // for powers of 2
	for l := range lanes.Width {
		t[l], logT[l], inverseT[l] = g.temperature[l]*math.Log2E, g.logT[l]*math.Log2E, g.inverseT[l]*math.Log2E
	}
	for i := range exponents {
		e, value := &exponents[i], &values[i]
		b, activation, decay := e.b, e.activation, e.decay
		for l := range lanes.Width {
			value[l] = b*logT[l] - activation*inverseT[l] - decay*t[l]
		}
	}
	for i := range values {
		value := &values[i]
		for l := range lanes.Width {
			value[l] = math.Exp2(value[l])
		}
	}
	if derivatives {
		perT := g.inverseT
		for i := range exponents {
			e, value, slope := &exponents[i], &values[i], &slopes[i]
			for l := range lanes.Width {
				slope[l] = value[l] * e.logSlope(perT[l])
			}
		}
	}
}

// takeLogarithmsGo replaces each blend, which counts as kinetics.Tiny where it is less.
//
//lanes:kernel takeLogarithms
func (c *chemistry) takeLogarithmsGo(derivatives bool) {
	blended := c.blended
	if derivatives {
		for i := range blended {
			value, slope := &blended[i], &c.blendSlopes[i]
			for l := range lanes.Width {
				if slope[l] /= value[l]; value[l] < kinetics.Tiny {
					slope[l] = 0
				}
			}
		}
	}
	for i := range blended {
		value := &blended[i]
		for l := range lanes.Width {
			value[l] = math.Log(max(value[l], kinetics.Tiny))
		}
	}
}

// collideGo sets k for the three-body rows.
//
//lanes:kernel collide
func (c *chemistry) collideGo() {
	for i := range c.threeBodies {
		r := &c.threeBodies[i]
		scale, value, slope := r.rate.scale, &c.coefficients[r.rate.index], &c.slopes[r.rate.index]
		m := &c.collider[r.collider]
		var k, byT, byM vec
		for l := range lanes.Width {
			byM[l] = scale * value[l]
			k[l], byT[l] = byM[l]*m[l], scale*slope[l]*m[l]
		}
		c.coefficients[len(c.exponents)+r.dependent] = k
		c.setSlopes(r.dependent, m, byT, byM)
	}
}

// setSlopes takes the derivatives of a dependent row's k.
func (c *chemistry) setSlopes(d int, m *vec, byT, byM vec) {
	c.slopes[len(c.exponents)+d], c.byCollider[d] = byT, byM
	byDensity := &c.densitySlopes[d]
	for l := range lanes.Width {
		byDensity[l] = m[l] * byM[l]
	}
}

// fallOffGo sets k = low·M·F/(1 + Pr). Short passes let the processor work on several rows at once.
//
//lanes:kernel fallOff
func (c *chemistry) fallOffGo(derivatives bool) {
	for _, i := range c.falloffColliders {
		m, logM := &c.collider[i], &c.logCollider[i]
		for l := range lanes.Width {
			logM[l] = math.Log(max(m[l], kinetics.Tiny))
			if m[l] <= 0 {
				logM[l] = -math.MaxFloat64 // puts Pr at its floor, whatever the limits
			}
		}
	}
	c.broaden()
	values, slopes := c.coefficients[len(c.exponents):], c.slopes[len(c.exponents):]
	for i := range c.falloffs {
		f := &c.falloffs[i]
		d := f.dependent
		perM, share := c.coefficients[f.low.index], c.coefficients[f.high.index]
		k, m := &values[d], &c.collider[f.collider]
		for l := range lanes.Width {
			perM[l], share[l] = f.low.scale*perM[l], f.high.scale*share[l]+kinetics.Tiny
			share[l] /= share[l] + perM[l]*m[l]
			perM[l] *= share[l] * math.Exp(k[l])
			k[l] = perM[l] * m[l]
		}
		if derivatives {
			byT, byM := slopes[d], c.byCollider[d]
			for l := range lanes.Width {
				order, r := byM[l]+share[l], c.inverseT[l] // the first is d ln k / d ln M
				byT[l] = k[l] * (f.lowExponent.logSlope(r) + (order-1)*f.ratio.logSlope(r) + byT[l]*c.blendSlopes[f.centre][l])
				byM[l] = perM[l] * order
			}
			c.setSlopes(d, m, byT, byM)
		}
	}
}

// broaden leaves ln F in each falloff row's k, and its derivatives by ln Fcent and ln Pr in those of k.
func (c *chemistry) broaden() {
	g := c.gas
	for i := range c.falloffs {
		f := &c.falloffs[i]
		var decades vec // of Pr
		logM, b, activation := &c.logCollider[f.collider], f.ratio.b, f.ratio.activation
		for l := range lanes.Width {
			decades[l] = max(f.logRatio+logM[l]+b*g.logT[l]-activation*g.inverseT[l], logTiny) * math.Log10E
		}
		index := len(c.exponents) + f.dependent
		centre, k, byCentre, byLogP := &c.blended[f.centre], &c.coefficients[index], &c.slopes[index], &c.byCollider[f.dependent]
		for l := range lanes.Width {
			k[l], byCentre[l], byLogP[l] = kinetics.TroeBroadening(centre[l], decades[l])
		}
	}
}

// interpolatePressuresGo sets k for the PLOG rows.
//
//lanes:kernel interpolatePressures
func (c *chemistry) interpolatePressuresGo(derivatives bool) {
	g := c.gas
	for i := range c.plogs {
		p := &c.plogs[i]
		levels, k := c.levels[p.first:p.end], &c.coefficients[len(c.exponents)+p.dependent]
		logK, byLogP := c.interpolate(levels, false)
		for l := range lanes.Width {
			k[l] = math.Exp(logK[l])
		}
		if derivatives {
			byM := &c.byCollider[p.dependent]
			*byM = byLogP
			byT, _ := c.interpolate(levels, true)
			m := &c.collider[p.collider]
			for l := range lanes.Width {
				byT[l] = k[l] * (byT[l] + byM[l]*g.inverseT[l])
				byM[l] *= k[l] / m[l]
			}
			c.setSlopes(p.dependent, m, byT, *byM)
		}
	}
}

// interpolate gives ln k, or with slope its derivative by T, and the derivative of
// either by ln P. Each level takes over in the lanes that have reached the one below.
func (c *chemistry) interpolate(levels []level, slope bool) (value, byLogP vec) {
	g, low := c.gas, c.atLevel(&levels[0], slope)
	value = low
	for i := range len(levels) - 1 {
		next := &levels[i+1]
		high, from, to, per := c.atLevel(next, slope), levels[i].logPressure, next.logPressure, next.perLogPressure
		for l := range lanes.Width {
			if g.logPressure[l] >= from {
				byLogP[l] = (high[l] - low[l]) * per
				value[l] = low[l] + (g.logPressure[l]-from)*byLogP[l]
			}
			if g.logPressure[l] >= to {
				value[l], byLogP[l] = high[l], 0
			}
		}
		low = high
	}
	return value, byLogP
}

func (c *chemistry) atLevel(at *level, slope bool) (value vec) {
	if g := c.gas; at.blend == none {
		for l := range lanes.Width {
			if slope {
				value[l] = at.logSlope(g.inverseT[l])
			} else {
				value[l] = max(at.logA+at.b*g.logT[l]-at.activation*g.inverseT[l], logTiny)
			}
		}
	} else if slope {
		value = c.blendSlopes[at.blend]
	} else {
		value = c.blended[at.blend]
	}
	return value
}
