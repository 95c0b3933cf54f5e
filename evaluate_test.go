package exp4

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/mixture"
)

func (r testRun) evaluate(s *Solver, b Batch, names ...string) []float64 {
	r.Helper()
	quantities, err := ParseQuantities(r.m, names...)
	r.must(err)
	values, err := s.Evaluate(r.Context(), b, quantities)
	r.must(err)
	return values
}

func TestQuantitiesFollowTheirDefinitions(t *testing.T) {
	r := onCPU(t)
	s, n := r.solver(Options{}), len(r.m.Species)
	for i := range min(r.cells.Len(), 5) {
		b := r.cells.Select(i)
		T, P, y := b.T[0], b.P[0], slices.Clone(b.Y)
		mixture.Normalize(y)
		x, concentrations := slices.Clone(y), make([]float64, n)
		mixture.MassToMoles(r.m, x)
		wdot, err := s.ProductionRates(t.Context(), b)
		r.must(err)
		var weight, h, cp, heat float64
		for k, species := range r.m.Species {
			capacity, enthalpy, _ := species.Properties(T)
			weight += x[k] * species.Weight
			h += y[k] / species.Weight * enthalpy * mechanism.GasConstant * T
			cp += y[k] / species.Weight * capacity * mechanism.GasConstant
			heat -= wdot[k] * enthalpy * mechanism.GasConstant * T
			concentrations[k] = x[k] * P / (mechanism.GasConstant * T)
		}
		density := P * weight / (mechanism.GasConstant * T)
		want := slices.Concat([]float64{T, P, density, h, h - P/density, cp, weight, heat}, y, x, concentrations, wdot)
		if got := r.evaluate(s, b, "T,P,D,h,u,cp,W,heat_release", "Y_*", "X_*", "C_*", "wdot_*"); !floats.EqualApprox(got, want, 1e-10) {
			t.Errorf("cell %d has %v, want %v", i, got, want)
		}
	}
}

func TestAQuantityDependsOnNeitherItsNeighboursNorTheOtherQuantities(t *testing.T) {
	r := onCPU(t)
	s, b := r.solver(Options{}), r.cells.Select(chemtest.Cycle(138, 5)...)
	all, err := ParseQuantities(r.m, QuantityNames()...)
	r.must(err)
	together := r.evaluate(s, b, QuantityNames()...)
	for _, i := range []int{0, 5, 70, 137} {
		for column, q := range all {
			if got, want := r.evaluate(s, b.Select(i), q.Name)[0], together[i*len(all)+column]; got != want {
				t.Errorf("%s of system %d is %v alone, and %v among the others", q.Name, i, got, want)
			}
		}
	}
}

func TestMassFractionsKeepTheirBitsUnlessTheyNeedRepair(t *testing.T) {
	r := onCPU(t)
	s := r.solver(Options{})
	b, _ := r.advance(s, r.cells, 1e-7)
	if got := r.evaluate(s, b, "Y_*"); !slices.Equal(got, b.Y) {
		t.Errorf("Y_* of a result is %v, want %v", got, b.Y)
	}
	b = b.Select(0)
	b.Y[1] = -1e-4
	if got := r.evaluate(s, b, "Y_*"); got[1] != 0 || math.Abs(floats.Sum(got)-1) > 1e-14 {
		t.Errorf("Y_* with a negative fraction is %v", got)
	}
}

// The tables sort the reactions, split those with a reverse rate, and drop the sign of a PLOG rate.
func TestRatesOfProgressAreThoseOfEachReactionAlone(t *testing.T) {
	toy := chemtest.Toy{Mechanism: chemtest.AllForms()}
	first, second := toy.Species[0].Name, toy.Species[1].Name
	toy.Add(first+" <=> "+second, mechanism.Plog{{Pressure: 1e5, Rates: []mechanism.Arrhenius{{A: -2}}}})
	toy.Add(first+" <=> "+second, mechanism.Arrhenius{A: 3}).ReverseRate = &mechanism.Arrhenius{A: 5}
	r := onCPU(t)
	r.m = toy.Mechanism
	b := chemtest.DenseStates(len(r.m.Species)).Select(1)
	b.Multipliers = []Multiplier{{Reaction: len(r.m.Reactions) - 1, Factor: 3}}
	s := r.solver(Options{Multipliers: []Multiplier{{Reaction: len(r.m.Reactions) - 1, Factor: 1. / 3}}})
	for k, species := range r.m.Species {
		contributions, err := Contributions(r.m, species.Name)
		r.must(err)
		got, err := s.Evaluate(t.Context(), b, contributions)
		r.must(err)
		progress := r.evaluate(s, b, "rop_*")
		for i, q := range contributions {
			alone, m := r, *r.m
			alone.m, m.Reactions = &m, r.m.Reactions[i:i+1]
			want := alone.evaluate(alone.solver(Options{}), Batch{T: b.T, P: b.P, Y: b.Y}, "wdot_*")[k]
			if !(math.Abs(got[i]-want) <= 1e-13*math.Abs(want)) || got[i] != q.Coefficient()*progress[i] {
				t.Errorf("%s makes %s at %v, want %v, with a rate of progress of %v", q.Name, species.Name, got[i], want, progress[i])
			}
		}
	}
}

func TestOverflowingRatesLeaveTheOtherQuantitiesAlone(t *testing.T) {
	toy := chemtest.NewToy("A B")
	toy.Add("2 A => B", mechanism.Arrhenius{A: 1e300, B: 10})
	r := onCPU(t)
	r.m = toy.Mechanism
	s, b := r.solver(Options{}), Batch{T: []float64{1000}, P: []float64{1e5}, Y: []float64{0.5, 0.5}}
	got := r.evaluate(s, b, "rop_1,D,h,u,cp,X_A")
	if want := r.evaluate(s, b, "D,h,u,cp,X_A"); got[0] <= math.MaxFloat64 || !slices.Equal(got[1:], want) {
		t.Errorf("got %v, want no finite rate and then %v", got, want)
	}
}

func TestAMissedSampleGivesARowOfNaN(t *testing.T) {
	r := onCPU(t)
	s, b, n := r.solver(Options{}), r.cells.Select(0, 1, 2), len(r.m.Species)
	want := r.evaluate(s, b, "P,wdot_OH")
	b.T[1], b.P[1], b.Y[n] = math.NaN(), math.NaN(), math.NaN()
	want[2], want[3] = math.NaN(), math.NaN()
	if got := r.evaluate(s, b, "P,wdot_OH"); !floats.Same(got, want) || !math.IsNaN(b.T[1]) {
		t.Errorf("got %v, want %v", got, want)
	}
	jacobians, err := s.Jacobian(t.Context(), b)
	r.must(err)
	if size := len(jacobians) / 3; floats.Count(math.IsNaN, jacobians) != size || !math.IsNaN(jacobians[size]) {
		t.Errorf("the Jacobians are %v", jacobians)
	}
}

func TestEvaluateMayBeCalledDuringARun(t *testing.T) {
	r := onCPU(t)
	s, calls := r.solver(Options{}), 0
	quantities, err := ParseQuantities(r.m, "heat_release")
	r.must(err)
	_, err = s.Run(t.Context(), r.cell, 2e-7, 1e-7, func(_, T, P float64, y []float64) error {
		values, err := s.Evaluate(t.Context(), Batch{T: []float64{T}, P: []float64{P}, Y: y}, quantities)
		calls += len(values)
		return err
	})
	if err != nil || calls != 3 {
		t.Errorf("%d values, and the error %v", calls, err)
	}
}

func TestEvaluateAndJacobianRefuseWhatHasNoMeaning(t *testing.T) {
	r := onCPU(t)
	s := r.solver(Options{})
	own, _ := ParseQuantities(r.m, "T")
	foreign, _ := ParseQuantities(chemtest.AllForms(), "rop_1")
	errorOf := func(_ []float64, err error) error { return err }
	for name, err := range map[string]error{
		"another mechanism's quantity": errorOf(s.Evaluate(t.Context(), r.cell, foreign)),
		"a name alone":                 errorOf(s.Evaluate(t.Context(), r.cell, []Quantity{{Name: "T"}})),
		"a negative temperature":       errorOf(s.Evaluate(t.Context(), Batch{T: []float64{-1}, P: r.cell.P, Y: r.cell.Y}, own)),
		"no fractions":                 errorOf(s.Evaluate(t.Context(), Batch{T: []float64{math.NaN()}, P: r.cell.P}, own)),
		"a driven volume":              errorOf(r.solver(Options{PressureRise: 1}).Jacobian(t.Context(), r.cell)),
	} {
		if !errors.Is(err, ErrInput) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

// reactorEquations is the right-hand side in the comment on Solver.Jacobian, for the system b.
func (r testRun) reactorEquations(s *Solver, o Options, b Batch) func([]float64) []float64 {
	startDensity := r.evaluate(s, b, "D")[0]
	return func(state []float64) []float64 {
		T, y, moles := state[0], state[1:], 0.0
		for k, species := range r.m.Species {
			moles += y[k] / species.Weight
		}
		density, flowWork := startDensity, 1.0
		if o.Reactor == ConstantPressure {
			density, flowWork = b.P[0]/(mechanism.GasConstant*T*moles), 0
		}
		// The gas of this pressure has the concentrations ρ Y/W, whatever the sum of Y.
		gas := b
		gas.T, gas.P, gas.Y = []float64{T}, []float64{density * mechanism.GasConstant * T * moles}, y
		f, heat, capacity := []float64{0}, 0.0, 0.0
		for k, wdot := range r.evaluate(s, gas, "wdot_*") {
			species := r.m.Species[k]
			cp, h, _ := species.Properties(T)
			f = append(f, wdot*species.Weight/density)
			heat -= wdot / density * (h - flowWork) * T
			capacity += y[k] / species.Weight * (cp - flowWork)
		}
		if !o.Isothermal {
			f[0] = heat / capacity
		}
		return f
	}
}

func TestJacobianAgreesWithDifferences(t *testing.T) {
	// GRI-Mech's argon takes part only as a third body.
	for name, m := range map[string]*mechanism.Mechanism{"forms": chemtest.AllForms(), "gri30": chemtest.Load(t, "gri30.yaml", "")} {
		for _, o := range []Options{{}, {Reactor: ConstantVolume}, {Isothermal: true}, {Reactor: ConstantVolume, Isothermal: true}} {
			t.Run(fmt.Sprint(name, " ", o.Reactor, " ", o.Isothermal), func(t *testing.T) {
				r, size := onCPU(t), len(m.Species)+1
				r.m = m
				b := chemtest.DenseStates(len(m.Species)).Select(chemtest.Cycle(11, 3)...)
				b.Multipliers = slices.Repeat([]Multiplier{{Reaction: 2, Factor: 3}}, b.Len())
				s := r.solver(o)
				jacobians, err := s.Jacobian(t.Context(), b)
				r.must(err)
				last := b.Select(10)
				mixture.Normalize(last.Y)
				chemtest.CheckJacobian(t, mat.NewDense(size, size, jacobians[10*size*size:]), r.reactorEquations(s, o, last), slices.Concat(last.T, last.Y), 0)
			})
		}
	}
}

func TestAGasWithoutReactionsHasZeroRatesAndAZeroJacobian(t *testing.T) {
	r := onCPU(t)
	r.m = chemtest.NewToy("A B").Mechanism
	s, b := r.solver(Options{}), Batch{T: []float64{1000}, P: []float64{1e5}, Y: []float64{1, 0}}
	jacobian, err := s.Jacobian(t.Context(), b)
	r.must(err)
	if got := append(r.evaluate(s, b, "rop_*,wdot_*,heat_release"), jacobian...); !slices.Equal(got, make([]float64, 3+9)) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkEvaluate(b *testing.B) {
	m, cells := chemtest.Load(b, "gri30.yaml", ""), chemtest.Cells(b, "gri30")
	s, err := NewSolver(m, Options{Device: "cpu", Threads: 1})
	chemtest.Must(b, err)
	for _, names := range []string{"X_*", "h,cp", "wdot_*", "rop_*", "Jacobian"} {
		for _, systems := range []int{1, 256} {
			batch := cells.Select(chemtest.Cycle(systems, cells.Len())...)
			quantities, _ := ParseQuantities(m, names)
			b.Run(fmt.Sprint(names, "/", systems), func(b *testing.B) {
				for b.Loop() {
					if quantities != nil {
						_, err = s.Evaluate(b.Context(), batch, quantities)
					} else {
						_, err = s.Jacobian(b.Context(), batch)
					}
					chemtest.Must(b, err)
				}
			})
		}
	}
}
