package study

import (
	"cmp"
	"errors"
	"math"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/mixture"
)

// leastVolume is the first point of a history that has it, where a compression ends.
func (p *planner) leastVolume(history []exp4.VolumePoint) exp4.VolumePoint {
	least, known := p.least[&history[0]]
	if !known {
		least.V = history[0].V
		for _, point := range history {
			if point.V < least.V {
				least = point
			}
		}
		p.least[&history[0]] = least
	}
	return least
}

// setReactor sets where a case starts, how its volume moves and when its clock starts. An error
// says why the case is unsupported.
func (p *planner) setReactor(c *Case) error {
	point := c.Point
	given := State{point.CompressedT.Value, point.CompressedP.Value}
	if len(point.History) > 0 {
		c.volume.History, c.origin = point.History, point.CompressionTime
		// A shock tube's history is its pressure rise, whose least volume comes last.
		if !p.file.ShockTube {
			end := p.leastVolume(point.History)
			ideal := p.compress(c.Start, c.Y, point.History[0].V/end.V)
			c.origin, c.Compressed = cmp.Or(c.origin, end.Time), State{cmp.Or(given.T, ideal.T), cmp.Or(given.P, ideal.P)}
		}
		return nil
	}
	if c.volume.PressureRise = point.PressureRise; given != (State{}) {
		compressed, found := p.complete(given, c.Start, c.Y)
		if !found {
			return errors.New("no compression leads from its initial state to its compressed temperature or pressure")
		}
		c.Start, c.Compressed = compressed, compressed
	}
	if c.volume.Validate(p.until()) != nil {
		return kindErrorf(ErrPressureRise, "its pressure-rise of %g/s cannot last for %g s", point.PressureRise, p.until())
	}
	return nil
}

// complete fills in the T or the P that a compressed state lacks, as an adiabatic core has it.
func (p *planner) complete(given, from State, y []float64) (_ State, found bool) {
	if given.T > 0 && given.P > 0 {
		return given, true
	}
	known := func(s State) float64 { return s.P }
	if given.T > 0 {
		known = func(s State) float64 { return s.T }
	}
	// The logarithms of T and P are nearly in proportion to that of the ratio.
	want, logRatio := math.Log(known(given)/known(from)), 1.0
	for range 50 {
		at := p.compress(from, y, math.Exp(logRatio))
		reached := math.Log(known(at) / known(from))
		if math.Abs(reached-want) < 1e-9 {
			return State{cmp.Or(given.T, at.T), cmp.Or(given.P, at.P)}, want > 0 && at.T > from.T && at.P < math.MaxFloat64
		}
		logRatio *= want / reached
	}
	return State{}, false
}

// compress takes the unreacted mixture isentropically to its volume over a ratio.
func (p *planner) compress(from State, y []float64, ratio float64) State {
	temperature := mixture.CompressedTemperature(p.Mechanism, from.T, y, ratio)
	return State{temperature, from.P * ratio * temperature / from.T}
}
