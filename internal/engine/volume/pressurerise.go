package volume

import (
	"math"

	"github.com/exp4/exp4/internal/engine/kinetics"
)

// PressureRise builds the volume that takes a frozen mixture isentropically to
// P0 (1 + Rate·t), as Hermite cubics between pressures in a geometric series.
type PressureRise struct {
	tables      *kinetics.Tables
	rate, until float64
	ratio       float64 // of one knot's pressure to the last
	mixture     []kinetics.Term
}

// NewPressureRise prepares paths that last until a time at which 1 + rate·t is
// still positive. They err by less than rtol, or by 1e-10 where that is more.
func NewPressureRise(tables *kinetics.Tables, rate, until, rtol float64) *PressureRise {
	// A cubic over a relative width w errs by about w⁴/30.
	ratio := 1 + min(max(math.Pow(3*rtol, 0.25), 0.005), 0.05)
	if rate < 0 {
		ratio = 1 / ratio
	}
	return &PressureRise{tables: tables, rate: rate, until: until, ratio: ratio}
}

// knot is the frozen mixture at one pressure.
type knot struct{ time, temperature, v, slope float64 }

// AppendPath adds the path of the mixture z at a temperature. Where extrapolated
// thermo data leave no isentrope, the heat capacity of the last knot carries on.
func (p *PressureRise) AppendPath(segments []Segment, temperature float64, z []float64) []Segment {
	p.setMixture(z)
	capacity := p.heatCapacity(temperature)
	from := knot{0, temperature, 1, (1/capacity - 1) * p.rate}
	for pressure := p.ratio; from.time < p.until; pressure *= p.ratio {
		to := knot{time: (pressure - 1) / p.rate}
		to.temperature, capacity = p.compress(from.temperature, capacity)
		to.v = to.temperature / (temperature * pressure)
		to.slope = to.v * (1/capacity - 1) * p.rate / pressure
		segments = append(segments, hermite(from, to))
		from = to
	}
	return append(segments, Constant(from.time, from.v))
}

func (p *PressureRise) setMixture(z []float64) {
	total := 0.0
	for _, moles := range z {
		total += moles
	}
	p.mixture = p.mixture[:0]
	for k, moles := range z {
		if moles != 0 {
			p.mixture = append(p.mixture, kinetics.Term{Index: int32(k), Value: moles / total})
		}
	}
}

// heatCapacity is the mixture's molar cp/R.
func (p *PressureRise) heatCapacity(temperature float64) (sum float64) {
	for _, x := range p.mixture {
		cp, _, _ := p.tables.Thermo[x.Index].Properties(temperature)
		sum += x.Value * cp
	}
	return sum
}

// compress takes one classical Runge–Kutta step of d ln T / d ln P = R/cp. That
// follows the heat capacity, as the reactor does, and not the entropy, whose
// fits may jump.
func (p *PressureRise) compress(temperature, capacity float64) (next, nextCapacity float64) {
	const minCapacity = 2 // an atom has 2.5
	at := func(rise float64) float64 {
		if c := p.heatCapacity(temperature * math.Exp(rise)); c >= minCapacity {
			return c
		}
		return capacity
	}
	h := math.Log(p.ratio)
	k1 := h / capacity
	k2 := h / at(k1/2)
	k3 := h / at(k2/2)
	rise := (k1 + 2*k2 + 2*k3 + h/at(k3)) / 6
	return temperature * math.Exp(rise), at(rise)
}

func hermite(from, to knot) Segment {
	h := to.time - from.time
	chord := (to.v - from.v) / h
	return Segment{from.time, to.time, [4]float64{
		from.v, from.slope, (3*chord - 2*from.slope - to.slope) / h, (from.slope + to.slope - 2*chord) / (h * h),
	}}
}
