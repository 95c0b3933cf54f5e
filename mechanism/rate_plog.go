package mechanism

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// Plog interpolates ln k linearly in ln P between its levels, whose pressures
// rise strictly. Outside them the nearest level applies. A negative one, which
// lessens a duplicate, interpolates ln |k|; see Magnitude.
type Plog []PlogLevel

// PlogLevel is the sum of Rates at one pressure.
type PlogLevel struct {
	Pressure float64
	Rates    []Arrhenius
}

// newPlog sorts single rates by pressure and joins those at the same one.
func newPlog(entries []PlogLevel) (levels Plog) {
	slices.SortStableFunc(entries, func(a, b PlogLevel) int { return cmp.Compare(a.Pressure, b.Pressure) })
	for _, e := range entries {
		// Pressures in different units may agree only to rounding.
		if last := len(levels) - 1; last >= 0 && e.Pressure-levels[last].Pressure <= 1e-14*math.Abs(e.Pressure) {
			levels[last].Rates = append(levels[last].Rates, e.Rates...)
		} else {
			levels = append(levels, e)
		}
	}
	return levels
}

func (p Plog) validate(*Mechanism) error {
	if len(p) == 0 {
		return errors.New("a PLOG rate needs a pressure")
	}
	for i, level := range p {
		if !positive(level.Pressure) || i > 0 && level.Pressure <= p[i-1].Pressure {
			return errors.New("PLOG pressures must be positive and rise")
		}
		if len(level.Rates) == 0 {
			return errors.New("a PLOG pressure has no rate")
		}
		if err := validateArrhenius(level.Rates...); err != nil {
			return err
		}
	}
	return nil
}

func (p Plog) multiplied(factor float64) Rate {
	for _, level := range p {
		for i := range level.Rates {
			level.Rates[i].A *= factor
		}
	}
	return p
}

// Magnitude returns |k| and the sign of k. That is −1 if, at 1,000 K, the sum of rates
// is negative at some level and positive at none.
func (p Plog) Magnitude() (_ Plog, sign float64) {
	someLevelHas := func(sign float64) bool {
		return slices.ContainsFunc(p, func(level PlogLevel) bool { return sign*netShare(level.Rates, 1000) > 0 })
	}
	if !someLevelHas(-1) || someLevelHas(1) {
		return p, 1
	}
	magnitude := make(Plog, len(p))
	for i, level := range p {
		magnitude[i] = PlogLevel{level.Pressure, slices.Clone(level.Rates)}
	}
	return magnitude.multiplied(-1).(Plog), -1
}

// magnitude is Magnitude for any form. A negative Plog means something only as a part of a duplicate's rate.
func magnitude(rate Rate) (_ Rate, sign float64) {
	if plog, ok := rate.(Plog); ok {
		return plog.Magnitude()
	}
	return rate, 1
}

// temperatureRange is in K.
type temperatureRange struct{ low, high float64 }

var (
	checkedRange = temperatureRange{300, 5000}
	// Every fit for combustion is meant to hold here, while many stray outside it.
	burningRange = temperatureRange{700, 2000}
)

// checkPlogSums reports the pressures of every Plog in a rate at which ln k does not exist.
func (b *builder) checkPlogSums(at place, equation string, rate Rate) {
	switch r := rate.(type) {
	case Plog:
		for _, level := range r {
			T, share := leastShare(level.Rates, checkedRange)
			if share > 0 {
				continue
			}
			atm := level.Pressure / ReferencePressure
			if T, share := leastShare(level.Rates, burningRange); !(share >= 0) {
				b.refuse(at, "%s: the PLOG rates at %.6g atm do not have a positive sum at %.0f K", quote(equation), atm, T)
				return
			}
			if share == 0 {
				b.warn(at, "%s: the PLOG rate at %.6g atm is zero, and so is next to zero up to the neighbouring pressures", quote(equation), atm)
			} else {
				b.warn(at, "%s: the PLOG rates at %.6g atm have a negative sum around %.0f K, where it counts as zero", quote(equation), atm, T)
			}
		}
	case LinearBurke:
		b.checkPlogSums(at, equation, r.Reference)
		for _, c := range r.Colliders {
			b.checkPlogSums(at, equation, c.Rate)
		}
	}
}

// leastShare finds where the sum of rates is smallest against their magnitudes. It
// narrows a grid around its lowest point, to find a dip between points.
func leastShare(rates []Arrhenius, within temperatureRange) (T, share float64) {
	low, high := within.low, within.high
	if !slices.ContainsFunc(rates, func(r Arrhenius) bool { return r.A < 0 }) {
		return low, netShare(rates, low)
	}
	T, share = low, math.Inf(1)
	for _, intervals := range []float64{128, 16, 16} {
		ratio := math.Pow(high/low, 1/intervals)
		for i := 0.0; i <= intervals; i++ {
			t := low * math.Pow(ratio, i)
			if s := netShare(rates, t); s < share {
				T, share = t, s
			}
		}
		low, high = max(T/ratio, within.low), min(T*ratio, within.high)
	}
	return T, share
}

// netShare is Σk/Σ|k|, with the exponentials scaled so that they do not all underflow.
func netShare(rates []Arrhenius, T float64) float64 {
	logT := math.Log(T)
	logK := func(r Arrhenius) float64 { return r.B*logT - r.Ta/T }
	largest := math.Inf(-1)
	for _, r := range rates {
		if r.A != 0 {
			largest = max(largest, logK(r))
		}
	}
	if !finite(largest) {
		return 0
	}
	var net, gross float64
	for _, r := range rates {
		k := r.A * math.Exp(min(logK(r)-largest, 0))
		net, gross = net+k, gross+math.Abs(k)
	}
	return net / gross
}
