package chemtest

import (
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/volume"
	"gonum.org/v1/gonum/mat"
)

// Reactor is a kind of reactor.
type Reactor struct {
	Name string
	job.Settings
}

// Reactors lists every kind, with common tolerances.
func Reactors() (all []Reactor) {
	for _, isothermal := range []string{"", "isothermal-"} {
		for _, held := range []string{"pressure", "volume", "driven"} {
			all = append(all, Reactor{isothermal + held, job.Settings{
				ConstantVolume: held != "pressure", Driven: held == "driven", Isothermal: isothermal != "",
				RTol: 1e-6, ATol: 1e-10, MaxSteps: 10000,
			}})
		}
	}
	return all
}

// Squeeze is a volume that has every derivative, on the time scale of AllForms.
var Squeeze = volume.Segment{End: math.MaxFloat64, C: [4]float64{1, -0.8, 0.6, -0.3}}

// State gives z, T and a clock if the volume is driven, for one system; and Σ z.
func State(t *kinetics.Tables, system job.States, driven bool) (y []float64, moles float64) {
	y = make([]float64, t.StateSize(driven))
	if y[t.Species] = system.T[0]; driven {
		y[t.Species+1] = 0.3
	}
	return y, t.Moles(y, system.Y)
}

// CheckJacobian holds a to differences of f at y, which has no zero. Entries are
// compared as d ln yᵢ/dt by ln yⱼ, to 1e-7 of the largest in their row plus floor.
func CheckJacobian(t testing.TB, a mat.Matrix, f func(y []float64) []float64, y []float64, floor float64) {
	t.Helper()
	differences := centralDifferences(f, y)
	for i := range y {
		largest := 0.0
		for j := range y {
			largest = max(largest, math.Abs(differences.At(i, j)*y[j]/y[i]))
		}
		for j := range y {
			got, want := a.At(i, j), differences.At(i, j)
			if !(math.Abs((got-want)*y[j]/y[i]) <= 1e-7*largest+floor) {
				t.Errorf("A[%d][%d] is %.10g, and differences give %.10g", i, j, got, want)
				return
			}
		}
	}
}

// centralDifferences are of order 4.
func centralDifferences(f func(y []float64) []float64, y []float64) *mat.Dense {
	d := mat.NewDense(len(y), len(y), nil)
	for j := range y {
		h, moved := 1e-4*y[j], slices.Clone(y)
		at := func(steps float64) []float64 {
			moved[j] = y[j] + steps*h
			return f(moved)
		}
		farBelow, below, above, farAbove := at(-2), at(-1), at(1), at(2)
		for i := range y {
			d.Set(i, j, (8*(above[i]-below[i])-(farAbove[i]-farBelow[i]))/(12*h))
		}
	}
	return d
}
