package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// plog is a rate whose logarithm is linear in ln P between some of the program's levels.
type plog struct {
	slot
	first, end int
}

// level is ln k at one pressure: a blend if it has one, and otherwise logA plus the exponent.
type level struct {
	logPressure, perLogPressure float64 // the latter is over the step from the level below
	logA                        float64
	exponent
	blend int
}

func (c *compiler) addPlog(s slot, levels []kinetics.PlogLevel) {
	c.plogs = append(c.plogs, plog{s, len(c.levels), len(c.levels) + len(levels)})
	for i, from := range levels {
		to := level{logPressure: from.LogPressure, blend: none}
		if i > 0 {
			to.perLogPressure = 1 / (from.LogPressure - levels[i-1].LogPressure)
		}
		if rates := kinetics.Select(c.PlogRates, from.Rates); len(rates) == 0 {
			to.logA, to.exponent = from.LogA, exponent{b: from.B, activation: from.Ta}
		} else {
			var sum []lanes.Term
			for _, rate := range rates {
				sum = append(sum, c.term(rate.A, exponentOf(rate)))
			}
			to.blend, c.blends = len(c.blends), append(c.blends, sum)
		}
		c.levels = append(c.levels, to)
	}
}

// plogRatesGo sets k.
//
//lanes:kernel plogRates
func (c *chemistry) plogRatesGo(derivatives bool) {
	for i := range c.plogs {
		p := &c.plogs[i]
		levels, k := c.levels[p.first:p.end], &c.coefficients[len(c.exponents)+p.index]
		c.setLogPressure(&p.slot)
		logK, byLogP := c.interpolate(levels, false)
		for l := range lanes.Width {
			k[l] = math.Exp(logK[l])
		}
		if derivatives {
			c.byCollider[p.index] = byLogP // out of the registers
			byT, _ := c.interpolate(levels, true)
			c.setPressureSlopes(&p.slot, byT, c.byCollider[p.index])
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
