package chemtest

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/internal/engine/volume"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Reactor is a kind of reactor.
type Reactor struct {
	Name string
	engine.Settings
}

// Reactors lists every kind, with common tolerances.
func Reactors() (all []Reactor) {
	var kinds []engine.Reactor
	for _, thermal := range []*engine.Term{engine.EnergyEquation, engine.Isothermal} {
		for _, density := range []*engine.Term{engine.ConstantPressure, engine.ConstantVolume, engine.DrivenVolume} {
			kinds = append(kinds, engine.Reactor{density, thermal})
		}
	}
	for _, terms := range append(kinds, []engine.Reactor{
		{engine.ConstantPressure, engine.Sources, engine.Wall, engine.EnergyEquation},
		{engine.DrivenVolume, engine.Sources, engine.Wall, engine.EnergyEquation},
		{engine.ConstantPressure, engine.Inflow, engine.Wall, engine.EnergyEquation, engine.Outflow},
		{engine.ConstantPressure, engine.Inflow, engine.Isothermal, engine.Outflow},
		{engine.ConstantPressure, engine.Wall, engine.PlugFlow, engine.EnergyEquation},
		{engine.ConstantPressure, engine.PlugFlow, engine.TemperatureProfile},
	}...) {
		var names []string
		for _, term := range terms {
			names = append(names, term.Name)
		}
		all = append(all, Reactor{strings.Join(names, "-"), engine.Settings{Method: engine.Exp4, Reactor: terms, RTol: 1e-6, ATol: 1e-10, MaxSteps: 10000}})
	}
	return all
}

// Forced is a job that has what any of the Reactors needs, on the time scale of AllForms. Its path has every derivative.
func Forced(b engine.Batch) *engine.Job {
	each := func(x float64) []float64 { return slices.Repeat([]float64{x}, b.Len()) }
	var inlets []float64
	for i := range b.Len() {
		inlets = append(append(inlets, b.Slice(i, i+1).Y...), 70)
	}
	b.Sources, b.EnergySources, b.ResidenceTimes, b.Velocities = slices.Clone(b.Y), each(3e6), each(0.7), each(3)
	segment := volume.Segment{End: math.MaxFloat64, C: [4]float64{1, -0.8, 0.6, -0.3}}
	return &engine.Job{
		Batch: b, Until: 1, Outcomes: make([]engine.Outcome, b.Len()),
		Segments: []volume.Segment{segment}, FirstSegments: make([]int32, b.Len()),
		HeatLoss: 2e3, WallTemperatures: each(400), Inlets: inlets, MassFluxes: each(20),
	}
}

// State gives z, T and any clock for one system.
func State(t *kinetics.Tables, system engine.Batch, hasClock bool) []float64 {
	y := make([]float64, t.StateSize(hasClock))
	if y[t.Species] = system.T[0]; hasClock {
		y[t.Species+1] = 0.3
	}
	t.Moles(y, system.Y)
	return y
}

// CheckJacobian holds a to differences of f at y, which has no zero. Entries are
// compared as d ln yᵢ/dt by ln yⱼ, to 1e-7 of the largest in their row plus floor.
func CheckJacobian(t testing.TB, a mat.Matrix, f func(y []float64) []float64, y []float64, floor float64) {
	t.Helper()
	// These are central differences of order 4, by relative changes of y.
	differences := mat.NewDense(len(y), len(y), nil)
	fd.Jacobian(differences, func(rates, factors []float64) {
		copy(rates, f(floats.MulTo(make([]float64, len(y)), y, factors)))
	}, slices.Repeat([]float64{1}, len(y)), &fd.JacobianSettings{Formula: fd.Formula{
		Derivative: 1, Step: 1e-4,
		Stencil: []fd.Point{{Loc: -2, Coeff: 1. / 12}, {Loc: 2, Coeff: -1. / 12}, {Loc: -1, Coeff: -8. / 12}, {Loc: 1, Coeff: 8. / 12}},
	}})
	for i := range y {
		row := differences.RawRowView(i)
		for j, want := range row {
			if !(math.Abs(a.At(i, j)*y[j]-want) <= 1e-7*floats.Norm(row, math.Inf(1))+floor*math.Abs(y[i])) {
				t.Errorf("A[%d][%d] is %.10g, and differences give %.10g", i, j, a.At(i, j), want/y[j])
				return
			}
		}
	}
}
