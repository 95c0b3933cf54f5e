package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/kinetics"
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
	c.threeBodyRates()
	if len(c.burkes) > 0 {
		c.mixColliders()
	}
	c.logColliders()
	c.falloffRates(derivatives)
	if len(c.plogs) > 0 {
		c.plogRates(derivatives)
	}
	if len(c.chebyshevs) > 0 {
		c.chebyshevRates(derivatives)
	}
	c.burkeRates()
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

// threeBodyRatesGo sets k for the three-body rows.
//
//lanes:kernel threeBodyRates
func (c *chemistry) threeBodyRatesGo() {
	for i := range c.threeBodies {
		r := &c.threeBodies[i]
		scale, value, slope := r.rate.scale, &c.coefficients[r.rate.index], &c.slopes[r.rate.index]
		m := &c.collider[r.collider]
		var k, byT, byM vec
		for l := range lanes.Width {
			byM[l] = scale * value[l]
			k[l], byT[l] = byM[l]*m[l], scale*slope[l]*m[l]
		}
		c.coefficients[len(c.exponents)+r.index] = k
		c.setSlopes(&r.slot, byT, byM)
	}
}

// setSlopes takes the derivatives of a slot's k.
func (c *chemistry) setSlopes(s *slot, byT, byM vec) {
	d, m := s.index, &c.collider[s.collider]
	c.slopes[len(c.exponents)+d], c.byCollider[d] = byT, byM
	byDensity := &c.densitySlopes[d]
	for l := range lanes.Width {
		byDensity[l] = m[l] * byM[l]
	}
}

// logCollidersGo takes the logarithm of each M that a rate needs it of.
//
//lanes:kernel logColliders
func (c *chemistry) logCollidersGo() {
	for _, i := range c.loggedColliders {
		m, logM := &c.collider[i], &c.logCollider[i]
		for l := range lanes.Width {
			logM[l] = math.Log(max(m[l], kinetics.Tiny))
			if m[l] <= 0 {
				logM[l] = -math.MaxFloat64 // puts Pr at its floor, whatever the limits
			}
		}
	}
}

// setLogPressure sets the gas's ln P for a PLOG or Chebyshev rate, which takes P to be M R T.
func (c *chemistry) setLogPressure(s *slot) {
	g, logM := c.gas, &c.logCollider[s.collider]
	for l := range lanes.Width {
		g.logPressure[l] = logM[l] + g.logT[l] + c.logGasConstant
	}
}

// setPressureSlopes takes the derivatives of a slot's ln k by T and ln P, once its k is set.
func (c *chemistry) setPressureSlopes(s *slot, logByT, byLogP vec) {
	var byT, byM vec
	k, m := &c.coefficients[len(c.exponents)+s.index], &c.collider[s.collider]
	for l := range lanes.Width {
		byT[l], byM[l] = k[l]*(logByT[l]+byLogP[l]*c.inverseT[l]), k[l]*byLogP[l]/m[l]
	}
	c.setSlopes(s, byT, byM)
}
