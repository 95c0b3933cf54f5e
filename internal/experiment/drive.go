package experiment

import (
	"cmp"
	"fmt"
	"math"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemked"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/volume"
)

// stroke is a history as the solver takes it, with its first point of least volume.
type stroke struct {
	history []exp4.VolumePoint
	end     exp4.VolumePoint
}

func (p *planner) stroke(samples []chemked.Sample) stroke {
	s, known := p.strokes[&samples[0]]
	if !known {
		s.end = exp4.VolumePoint{V: samples[0].V}
		for _, sample := range samples {
			if s.history = append(s.history, exp4.VolumePoint(sample)); sample.V < s.end.V {
				s.end = exp4.VolumePoint(sample)
			}
		}
		p.strokes[&samples[0]] = s
	}
	return s
}

// drive sets where a trial starts, how its volume moves and when its clock starts. It returns any obstacle.
func (p *planner) drive(t *Trial) string {
	given := State{t.CompressedT.Value, t.CompressedP.Value}
	if t.History != nil {
		s := p.stroke(t.History)
		t.volume.History, t.origin = s.history, t.CompressionTime
		// A shock tube's history is its pressure rise, whose least volume comes last.
		if !p.file.ShockTube {
			ideal := p.compress(t.Start, t.Y, t.History[0].V/s.end.V)
			t.origin, t.Compressed = cmp.Or(t.origin, s.end.Time), State{cmp.Or(given.T, ideal.T), cmp.Or(given.P, ideal.P)}
		}
		return ""
	}
	if t.volume.PressureRise = t.PressureRise; given != (State{}) {
		compressed, found := p.complete(given, t.Start, t.Y)
		if !found {
			return "no compression leads from its initial state to its compressed temperature or pressure"
		}
		t.Start, t.Compressed = compressed, compressed
	}
	if !volume.Followable(t.PressureRise, p.Until) {
		return fmt.Sprintf("its pressure-rise of %g/s cannot last for %g s; shorten --time", t.PressureRise, p.Until)
	}
	return ""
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

// compress takes the unreacted mixture isentropically to its volume over a ratio,
// by the midpoint rule on d ln T / d ln V = −R/cv.
func (p *planner) compress(from State, y []float64, ratio float64) State {
	x := make([]float64, len(y))
	total := p.tables.Moles(x, y)
	capacity := func(temperature float64) (sum float64) {
		at := kinetics.Temperature{T: temperature, Inverse: 1 / temperature}
		for k, moles := range x {
			if moles > 0 {
				sum += moles / total * (p.tables.FitAt(k, temperature).HeatCapacity(at) - 1)
			}
		}
		return sum
	}
	const steps = 100
	temperature, h := from.T, math.Log(ratio)/steps
	for range steps {
		temperature *= math.Exp(h / capacity(temperature*math.Exp(h/2/capacity(temperature))))
	}
	return State{temperature, from.P * ratio * temperature / from.T}
}
