package exp4

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/internal/cpu"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/mechanism"
)

const (
	avogadro = 6.02214076e26 // per kmol
	// atomDiameter, in m, times the cube root of its number of atoms stands for a
	// molecule's diameter, since mechanisms are read without their transport data.
	atomDiameter = 2.7e-10
)

var (
	collisionTemperatures = []float64{300, 500, 750, 1000, 1500, 2000, 2500}
	collisionPressures    = []float64{mechanism.ReferencePressure, 100 * mechanism.ReferencePressure}
)

// CollisionExcess is the state at which one direction of a reaction is furthest above its limit.
type CollisionExcess struct {
	Reaction int // index into the mechanism's Reactions
	Reverse  bool
	T, P     float64
	Ratio    float64 // k over the limit
}

// CollisionExcesses compares every bimolecular direction with its limit, in an equimolar
// mixture from 300 to 2,500 K at 1 and 100 atm. They come in the order of the reactions.
func CollisionExcesses(m *mechanism.Mechanism) []CollisionExcess {
	tables := kinetics.New(m)
	y := equimolar(m)
	limits := make([]float64, 0, 2*len(m.Reactions))
	for _, r := range m.Reactions {
		limits = append(limits, collisionLimit(m, r, r.Reactants, r.Orders), collisionLimit(m, r, r.Products, r.ReverseOrders))
	}
	worst := make([]CollisionExcess, len(limits))
	for _, T := range collisionTemperatures {
		for _, P := range collisionPressures {
			forward, reverse := cpu.RateConstants(tables, T, P, y)
			for i := range m.Reactions {
				for direction, k := range [2]float64{forward[i], reverse[i]} {
					slot := 2*i + direction
					if ratio := k / (limits[slot] * math.Sqrt(T)); ratio > worst[slot].Ratio {
						worst[slot] = CollisionExcess{i, direction == 1, T, P, ratio}
					}
				}
			}
		}
	}
	return slices.DeleteFunc(worst, func(e CollisionExcess) bool { return e.Ratio <= 1 })
}

func equimolar(m *mechanism.Mechanism) []float64 {
	y := make([]float64, len(m.Species))
	for k, s := range m.Species {
		y[k] = s.Weight
	}
	floats.Scale(1/floats.Sum(y), y)
	return y
}

// collisionLimit returns the collision rate of hard spheres over √T, πd² N √(8R/πμ), for a side
// of two neutral molecules that react by mass action. Any other side has no limit.
func collisionLimit(m *mechanism.Mechanism, r mechanism.Reaction, side, orders []mechanism.Term) float64 {
	none := math.Inf(1)
	if _, plain := r.Rate.(mechanism.Arrhenius); plain && r.Collider != nil || len(orders) > 0 {
		return none
	}
	var molecules, diameter, inverseMass float64
	for _, t := range side {
		s := m.Species[t.Species]
		if t.Value != math.Trunc(t.Value) || isCharged(m, s) {
			return none
		}
		molecules += t.Value
		diameter += t.Value * atomDiameter * math.Cbrt(floats.Sum(s.Atoms)) / 2
		inverseMass += t.Value / s.Weight
	}
	if molecules != 2 {
		return none
	}
	return diameter * diameter * avogadro * math.Sqrt(8*math.Pi*mechanism.GasConstant*inverseMass)
}

func isCharged(m *mechanism.Mechanism, s mechanism.Species) bool {
	e := slices.IndexFunc(m.Elements, func(e mechanism.Element) bool { return e.Symbol == "E" })
	return e >= 0 && s.Atoms[e] != 0
}
