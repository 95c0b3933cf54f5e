package kinetics

import (
	"math"

	"github.com/exp4/exp4/mechanism"
)

// vanishing stands for 1/0 in exp(−T/T0), where a T0 of zero drops the term.
const vanishing = 1e200

// addCoefficient flattens a row's rate coefficient and its collider.
func (t *Tables) addCoefficient(row *Row, rate mechanism.Rate, collider *mechanism.Collider) Extra {
	extra := Extra{DefaultEfficiency: 1}
	if collider != nil {
		extra.DefaultEfficiency = collider.Default
		extra.Efficiencies = t.addFactors(excessEfficiencies(collider))
	}
	switch rate := rate.(type) {
	case mechanism.Arrhenius:
		row.Rate = rate
		if collider != nil {
			extra.Rate.Form = ThreeBody
		}
	case mechanism.LinearBurke:
		extra.Rate = t.addRate(rate.Reference)
		extra.Burke = t.addBurkeColliders(rate.Colliders)
	default:
		extra.Rate = t.addRate(rate)
	}
	return extra
}

func excessEfficiencies(collider *mechanism.Collider) []Term {
	var terms []Term
	for _, efficiency := range convert(collider.Efficiencies) {
		if efficiency.Value -= collider.Default; efficiency.Value != 0 {
			terms = append(terms, efficiency)
		}
	}
	return terms
}

// addRate flattens a pressure-dependent rate; nil gives the zero Rate.
func (t *Tables) addRate(rate mechanism.Rate) Rate {
	switch rate := rate.(type) {
	case mechanism.Falloff:
		return Rate{FalloffForm, extend(&t.Falloffs, newFalloff(rate)).First}
	case mechanism.Plog:
		return Rate{PlogForm, extend(&t.Plogs, t.addPlogLevels(rate)).First}
	case mechanism.Chebyshev:
		return Rate{ChebyshevForm, extend(&t.Chebyshevs, t.newChebyshev(rate)).First}
	}
	return Rate{}
}

func newFalloff(rate mechanism.Falloff) Falloff {
	f := Falloff{Low: rate.Low, High: rate.High}
	if rate.Activated {
		f.Activated = 1
	}
	switch b := rate.Broadening.(type) {
	case mechanism.Troe:
		f.Broadening, f.Parameters = Troe, [5]float64{1 - b.A, decay(b.T3), b.A, decay(b.T1), b.T2}
	case mechanism.Tsang:
		f.Broadening, f.Parameters = Tsang, [5]float64{b.A, b.B}
	case mechanism.SRI:
		f.Broadening, f.Parameters = SRI, [5]float64{b.A, b.B, decay(b.C)}
		for _, limit := range []*Arrhenius{&f.Low, &f.High} { // a factor D Tᴱ in both leaves Pr as it is
			limit.A, limit.B = limit.A*b.D, limit.B+b.E
		}
	}
	return f
}

func decay(temperature float64) float64 {
	if math.Abs(temperature) < 1/vanishing {
		return vanishing
	}
	return 1 / temperature
}

func (t *Tables) addPlogLevels(rate mechanism.Plog) Span {
	levels := make([]PlogLevel, len(rate))
	for i, level := range rate {
		levels[i].LogPressure = math.Log(level.Pressure)
		if k := level.Rates[0]; len(level.Rates) == 1 && k.A > 0 {
			levels[i].LogA, levels[i].B, levels[i].Ta = math.Log(k.A), k.B, k.Ta
		} else {
			levels[i].Rates = extend(&t.PlogRates, level.Rates...)
		}
	}
	return extend(&t.PlogLevels, levels...)
}

func (t *Tables) newChebyshev(rate mechanism.Chebyshev) Chebyshev {
	var coefficients []float64
	for _, row := range rate.Coefficients {
		for _, value := range row {
			coefficients = append(coefficients, value*math.Ln10)
		}
	}
	c := Chebyshev{Coefficients: extend(&t.Coefficients, coefficients...), Columns: int32(len(rate.Coefficients[0]))}
	c.TScale, c.TShift = toUnitInterval(1/rate.TMin, 1/rate.TMax)
	c.PScale, c.PShift = toUnitInterval(math.Log(rate.PMin), math.Log(rate.PMax))
	return c
}

// toUnitInterval gives the linear map of from to −1 and of to to 1.
func toUnitInterval(from, to float64) (scale, shift float64) {
	return 2 / (to - from), -(to + from) / (to - from)
}

func (t *Tables) addBurkeColliders(colliders []mechanism.BurkeCollider) Span {
	flat := make([]BurkeCollider, len(colliders))
	for i, c := range colliders {
		flat[i] = BurkeCollider{Efficiency: c.Efficiency, Rate: t.addRate(c.Rate), Species: int32(c.Species)}
		t.PartialSpecies = append(t.PartialSpecies, int32(c.Species))
	}
	return extend(&t.BurkeColliders, flat...)
}
