package mixture

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/mechanism"
)

// Pressure is that of an ideal gas, in Pa, at a temperature in K and a density in kg/m³. Its
// mass fractions y may have any sum.
func Pressure(m *mechanism.Mechanism, temperature, density float64, y []float64) float64 {
	moles := 0.0
	for k, fraction := range y {
		moles += fraction / m.Species[k].Weight
	}
	return density * mechanism.GasConstant * temperature * moles / floats.Sum(y)
}

// CompressedTemperature is what a gas with mass fractions y reaches when its volume is divided
// by ratio, isentropically and without reaction.
func CompressedTemperature(m *mechanism.Mechanism, temperature float64, y []float64, ratio float64) float64 {
	x := slices.Clone(y)
	MassToMoles(m, x)
	cv := func(temperature float64) (sum float64) { // over R
		for k, fraction := range x {
			if fraction > 0 {
				cp, _, _ := m.Species[k].Properties(temperature)
				sum += fraction * (cp - 1)
			}
		}
		return sum
	}
	// This is the midpoint rule on d ln T / d ln V = −R/cv.
	const steps = 100
	h := math.Log(ratio) / steps
	for range steps {
		temperature *= math.Exp(h / cv(temperature*math.Exp(h/2/cv(temperature))))
	}
	return temperature
}
