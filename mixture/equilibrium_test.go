package mixture_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/mixture"
)

type state struct {
	*mechanism.Mechanism
	T, P float64
	y    []float64
}

func gasOf(m *mechanism.Mechanism, temperature, pressure float64, moles string) state {
	return state{m, temperature, pressure, must(mixture.New(m, mixture.Spec{Moles: moles})).MassFractions(0)}
}

func (s state) equilibrium(t *testing.T, e *mixture.Equilibrator, hold mixture.Hold) state {
	t.Helper()
	end := state{Mechanism: s.Mechanism, y: slices.Clone(s.y)}
	var err error
	if end.T, end.P, err = e.Equilibrate(hold, s.T, s.P, end.y); err != nil {
		t.Fatalf("%v from %g K, %g Pa, %g: %v", hold, s.T, s.P, s.y, err)
	}
	return end
}

func (s state) moles(name string) float64 {
	k := must(s.SpeciesIndex(name))
	return s.y[k] / s.Species[k].Weight
}

// sum adds up a molar property over a kg, and its magnitude too.
func (s state) sum(property func(mechanism.Species) float64) (sum, size float64) {
	for k, species := range s.Species {
		term := s.y[k] / species.Weight * property(species)
		sum, size = sum+term, size+math.Abs(term)
	}
	return sum, size
}

// potentials are μ/RT, and NaN for the species that are absent.
func (s state) potentials() (potentials []float64) {
	x := slices.Clone(s.y)
	mixture.MassToMoles(s.Mechanism, x)
	for k, species := range s.Species {
		_, h, entropy := species.Properties(s.T)
		if potentials = append(potentials, h-entropy+math.Log(x[k]*s.P/mechanism.ReferencePressure)); x[k] == 0 {
			potentials[k] = math.NaN()
		}
	}
	return potentials
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance*math.Abs(want) }

// checkKept compares each element with its own amount, so that a trace counts as much as any.
func checkKept(start, end state, hold mixture.Hold) error {
	for e, element := range start.Elements {
		atoms := func(s mechanism.Species) float64 { return s.Atoms[e] }
		before, sizeBefore := start.sum(atoms)
		if after, size := end.sum(atoms); !(math.Abs(after-before) <= 1e-10*(size+sizeBefore)+1e-270) {
			return fmt.Errorf("%s goes from %g to %g", element.Symbol, before, after)
		}
	}
	energy := func(s state) (sum, size float64) {
		return s.sum(func(species mechanism.Species) float64 {
			_, h, _ := species.Properties(s.T)
			return s.T * (h - map[mixture.Hold]float64{mixture.UV: 1}[hold])
		})
	}
	before, _ := energy(start)
	after, size := energy(end)
	switch {
	case hold == mixture.TP && end.T != start.T, hold != mixture.UV && end.P != start.P:
		return fmt.Errorf("it ends at %g K and %g Pa", end.T, end.P)
	case hold != mixture.TP && !(math.Abs(after-before) <= 1e-8*size):
		return fmt.Errorf("the energy goes from %g to %g", before, after)
	case hold == mixture.UV && !near(end.P/mixture.Pressure(end.Mechanism, end.T, 1, end.y), start.P/mixture.Pressure(start.Mechanism, start.T, 1, start.y), 1e-12):
		return errors.New("the density changes")
	}
	return nil
}

// checkBalanced holds every reversible reaction to its equilibrium constant, and all species to one set of element potentials.
func checkBalanced(s state) error {
	potentials := s.potentials()
	side := func(terms []mechanism.Term) (sum float64) {
		for _, term := range terms {
			sum += term.Value * potentials[term.Species]
		}
		return sum
	}
	for _, r := range s.Reactions {
		if affinity := side(r.Reactants) - side(r.Products); r.Reversible && math.Abs(affinity) > 1e-9 {
			return fmt.Errorf("%s has the affinity %g", r.Equation, affinity)
		}
	}
	atoms, present := mat.NewDense(len(s.Species), len(s.Elements), nil), mat.NewVecDense(len(s.Species), nil)
	for k, potential := range potentials {
		if !math.IsNaN(potential) {
			atoms.SetRow(k, s.Species[k].Atoms)
			present.SetVec(k, potential)
		}
	}
	var svd mat.SVD
	var ofElements, misfit mat.VecDense
	svd.Factorize(atoms, mat.SVDThin)
	svd.SolveVecTo(&ofElements, present, svd.Rank(1e-10))
	misfit.MulVec(atoms, &ofElements)
	if misfit.SubVec(&misfit, present); !(misfit.Norm(math.Inf(1)) < 1e-8) {
		return fmt.Errorf("no element potentials fit, by %g", misfit.Norm(math.Inf(1)))
	}
	return nil
}

// addSpecies gives it a made-up NASA-9 fit, with an energy of formation in K.
func addSpecies(m *mechanism.Mechanism, name string, energy float64, atoms ...float64) {
	s := mechanism.Species{Name: name, Atoms: make([]float64, len(m.Elements))}
	size := 0.0
	for e, count := range atoms {
		s.Atoms[e], s.Weight, size = count, s.Weight+count*m.Elements[e].Weight, size+math.Abs(count)
	}
	s.Thermo = []mechanism.ThermoFit{{TMin: 200, TMax: 20000, A: [9]float64{2e3, -20, 1.5 + size, 1e-5, 7: energy, 8: 4 - 3*size}}}
	m.Species = append(m.Species, s)
}

// plasma has ions, an element that no species has, and two that occur only together.
func plasma() *mechanism.Mechanism {
	m := &mechanism.Mechanism{Elements: []mechanism.Element{
		{Symbol: "N", Weight: 14}, {Symbol: "E", Weight: 5.5e-4}, {Symbol: "O", Weight: 16},
		{Symbol: "K", Weight: 39}, {Symbol: "Cl", Weight: 35}, {Symbol: "Xe", Weight: 131},
	}}
	addSpecies(m, "E", 0, 0, 1)
	addSpecies(m, "N2+", 181e3, 2, -1)
	addSpecies(m, "N2", 0, 2)
	addSpecies(m, "N", 57e3, 1)
	addSpecies(m, "O2", 0, 0, 0, 2)
	addSpecies(m, "O", 30e3, 0, 0, 1)
	addSpecies(m, "O2-", -5e3, 0, 1, 2)
	addSpecies(m, "NO", 11e3, 1, 0, 1)
	addSpecies(m, "NO+", 118e3, 1, -1, 1)
	addSpecies(m, "KCl", -26e3, 0, 0, 0, 1, 1)
	addSpecies(m, "K2Cl2", -74e3, 0, 0, 0, 2, 2)
	return m
}

// manyElements has random species, whose atoms come in multiples of a unit.
func manyElements(elements int, unit float64) *mechanism.Mechanism {
	r, m := rand.New(rand.NewPCG(3, 4)), new(mechanism.Mechanism)
	for e := range elements {
		m.Elements = append(m.Elements, mechanism.Element{Symbol: fmt.Sprint("A", e), Weight: float64(e + 1)})
	}
	for k := range 80 {
		atoms := make([]float64, len(m.Elements))
		for range 1 + r.IntN(4) {
			atoms[r.IntN(len(atoms))] += unit * math.Round((1+5*r.Float64())/unit)
		}
		addSpecies(m, fmt.Sprint("S", k), 1e4*r.NormFloat64(), atoms...)
	}
	return m
}

// randomGas is a pure species, a few in whole ratios or as traces, or all of them.
func randomGas(r *rand.Rand, m *mechanism.Mechanism) []float64 {
	x := make([]float64, len(m.Species))
	x[r.IntN(len(x))] = 1
	for kind, i := r.IntN(4), 0; i < []int{0, 2, 3, 3 * len(x)}[kind]; i++ {
		x[r.IntN(len(x))] += []float64{0, float64(1 + r.IntN(3)), math.Pow(10, -320*math.Pow(r.Float64(), 4)), math.Pow(10, -20*r.Float64())}[kind]
	}
	mixture.MolesToMass(m, x)
	return x
}

func TestEquilibriaKeepWhatTheyHoldAndBalanceAllReactions(t *testing.T) {
	for name, m := range map[string]*mechanism.Mechanism{
		"gri30":    chemtest.Load(t, "gri30.yaml", ""),
		"h2o2":     chemtest.Load(t, "h2o2.yaml", ""),
		"dodecane": chemtest.Load(t, "ndodecane-reitz.yaml", "nDodecane_IG"),
		"global":   chemtest.Load(t, "global-methane.yaml", ""),
		"plasma":   plasma(), "ten elements": manyElements(10, 1), "lumped": manyElements(5, 0.01),
	} {
		t.Run(name, func(t *testing.T) {
			r, e := rand.New(rand.NewPCG(1, 2)), mixture.NewEquilibrator(m)
			for i := range 300 {
				start, hold := state{m, 200 * math.Pow(30, r.Float64()), math.Pow(10, 2+6*r.Float64()), randomGas(r, m)}, mixture.Hold(i%3)
				if hold != mixture.TP { // hot, dense radicals would heat themselves far past the fits
					start.T, start.P = min(start.T, 3000), min(start.P, 1e5)
				}
				end := start.equilibrium(t, e, hold)
				if err := errors.Join(checkKept(start, end, hold), checkBalanced(end)); err != nil {
					t.Fatalf("%v from %g K, %g Pa, %g: %v", hold, start.T, start.P, start.y, err)
				}
				if fresh := start.equilibrium(t, mixture.NewEquilibrator(m), hold); fresh.T != end.T || !slices.Equal(fresh.y, end.y) {
					t.Fatalf("state %d depends on the one before", i)
				}
			}
		})
	}
}

func TestEquilibriaAreCanteras(t *testing.T) {
	m := chemtest.Load(t, "gri30.yaml", "")
	e, methane := mixture.NewEquilibrator(m), must(mixture.New(m, mixture.Spec{Fuel: "CH4"}))
	for _, c := range []struct {
		hold      mixture.Hold
		T, P, phi float64
		want      []float64 // T, P, and Y of CO, OH, NO and HCN, from Cantera 3.2
	}{
		{mixture.HP, 300, 101325, 1, []float64{2225.52458, 101325, 0.00917846312, 0.00178288712, 0.00206563774, 1.90231439e-11}},
		{mixture.HP, 300, 1e7, 4, []float64{1181.60459, 1e7, 0.157566917, 1.24958045e-11, 1.14680798e-13, 4.43331205e-05}},
		{mixture.UV, 700, 1e5, 0.5, []float64{2076.80646, 296903.949, 0.000227528998, 0.00110698258, 0.00660902995, 1.12882609e-14}},
		{mixture.TP, 3000, 100, 1, []float64{3000, 100, 0.0958913153, 0.00267210963, 0.00661023842, 1.87767446e-10}},
		{mixture.TP, 600, 1e5, 0.05, []float64{600, 1e5, 9.53346823e-23, 4.93961159e-14, 2.09618285e-08, 1.70242604e-56}},
	} {
		end := state{m, c.T, c.P, methane.MassFractions(c.phi)}.equilibrium(t, e, c.hold)
		got := []float64{end.T, end.P}
		for _, name := range []string{"CO", "OH", "NO", "HCN"} {
			got = append(got, end.y[must(m.SpeciesIndex(name))])
		}
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return near(a, b, 1e-7) }) {
			t.Errorf("%v at phi %g: %g, want %g", c.hold, c.phi, got, c.want)
		}
	}
}

// The traces lie far below the rounding of the main species, and must balance among themselves.
func TestColdStoichiometricTracesHaveNoSpareOxygen(t *testing.T) {
	m := chemtest.Load(t, "gri30.yaml", "")
	e := mixture.NewEquilibrator(m)
	for _, fuel := range []string{"H2", "CH4", "C3H8", "CH3OH:0.3,C2H2:0.7"} {
		for _, temperature := range []float64{200, 300, 500} {
			end := state{m, temperature, 1e5, must(mixture.New(m, mixture.Spec{Fuel: fuel})).MassFractions(1)}.equilibrium(t, e, mixture.TP)
			excess, size := end.sum(func(s mechanism.Species) (valence float64) {
				for i, element := range m.Elements {
					valence += s.Atoms[i] * mixture.Valence(element.Symbol)
				}
				return valence
			})
			if !(size > 0 && size < 1e-14 && math.Abs(excess) < 1e-10*size) {
				t.Errorf("%s at %g K: the valences add up to %g of %g", fuel, temperature, excess, size)
			}
		}
	}
}

func TestIonsBalanceTheNetCharge(t *testing.T) {
	m := plasma()
	for _, temperature := range []float64{200, 1000, 6000} {
		for _, charge := range []float64{0, 1e-25, 1e-3} {
			end := gasOf(m, temperature, 1e5, fmt.Sprint("N:2,O:1,NO+:", charge)).equilibrium(t, mixture.NewEquilibrator(m), mixture.TP)
			positive, negative := end.moles("NO+")+end.moles("N2+"), end.moles("E")+end.moles("O2-")
			if !(positive > 0 && near(negative+charge/(44+30*charge), positive, 1e-7)) {
				t.Errorf("%g K, charge %g: %g kmol of cations and %g of the others", temperature, charge, positive, negative)
			}
		}
	}
}

func TestOnlyWhatCanFormIsPresent(t *testing.T) {
	global, hydrogen := chemtest.Load(t, "global-methane.yaml", ""), chemtest.Load(t, "h2o2.yaml", "")
	for _, c := range []struct {
		state
		want []string
	}{
		{gasOf(hydrogen, 2000, 1e5, "AR"), []string{"AR"}},
		{gasOf(hydrogen, 2000, 1e5, "O2:1,N2:1e-100"), []string{"N2", "O", "O2"}},
		{gasOf(global, 2000, 1e5, "CO"), []string{"CO"}},
		{gasOf(global, 2000, 1e5, "CO:1,CH4:1"), []string{"CH4", "CO"}},
		{gasOf(global, 2000, 1e5, "H2O"), []string{"H2O"}},
		{gasOf(global, 2000, 1e5, "CO2"), []string{"CO", "CO2", "O2"}},
		{gasOf(plasma(), 2000, 1e5, "O2:1,KCl:1"), []string{"K2Cl2", "KCl", "O", "O2"}},
		{gasOf(plasma(), 2000, 1e5, "N2"), []string{"E", "N", "N2", "N2+"}},
	} {
		var present []string
		for k, fraction := range c.equilibrium(t, mixture.NewEquilibrator(c.Mechanism), mixture.TP).y {
			if fraction > 0 {
				present = append(present, c.Species[k].Name)
			}
		}
		if slices.Sort(present); !slices.Equal(present, c.want) {
			t.Errorf("%g gives %v, want %v", c.y, present, c.want)
		}
	}
}

// A turns wholly into B, which would take it to 1500 K but for B's enthalpy, which jumps there.
func TestAnEnergyWithinAJumpEndsAtTheJump(t *testing.T) {
	for jump, want := range map[float64][]float64{35: {1500}, -35: {1490, 1510}} {
		m := chemtest.NewToy("A B").Mechanism
		m.Species[1].Thermo = []mechanism.ThermoFit{
			{TMin: 200, TMax: 1500, A: [9]float64{2: 3.5, 7: -3500 - jump, 8: 50}},
			{TMin: 1500, TMax: 6000, A: [9]float64{2: 3.5, 7: -3500 + jump, 8: 50}},
		}
		end := gasOf(m, 500, 1e5, "A").equilibrium(t, mixture.NewEquilibrator(m), mixture.HP)
		if !slices.ContainsFunc(want, func(temperature float64) bool { return near(end.T, temperature, 1e-10) }) {
			t.Errorf("a jump of %g gives %g K, want one of %g", jump, end.T, want)
		}
	}
}

func TestAnErrorLeavesTheGasAlone(t *testing.T) {
	m := chemtest.NewToy("A B").Mechanism
	m.Species[1].Thermo[0].A = [9]float64{7: -1e5, 8: 1000} // its enthalpy never reaches that of A
	for _, c := range []struct {
		state
		hold  mixture.Hold
		valid bool
	}{
		{state{m, 300, 1e5, []float64{1, 0}}, mixture.HP, true},
		{state{m, 300, 1e5, []float64{1, 0}}, 3, false},
		{state{m, 300, 1e5, []float64{1}}, mixture.TP, false},
		{state{m, 0, 1e5, []float64{1, 0}}, mixture.TP, false},
		{state{m, math.NaN(), 1e5, []float64{1, 0}}, mixture.TP, false},
		{state{m, 300, math.Inf(1), []float64{1, 0}}, mixture.TP, false},
		{state{m, 300, 1e5, []float64{0, -1}}, mixture.TP, false},
	} {
		y := slices.Clone(c.y)
		_, _, err := mixture.NewEquilibrator(m).Equilibrate(c.hold, c.T, c.P, y)
		if err == nil || errors.Is(err, mixture.ErrNotConverged) != c.valid || !slices.Equal(y, c.y) {
			t.Errorf("%v from %g K, %g Pa, %g: %v, with %g", c.hold, c.T, c.P, c.y, err, y)
		}
	}
}

func TestEquilibrateAllocatesNothing(t *testing.T) {
	start := gasOf(chemtest.Load(t, "h2o2.yaml", ""), 300, 1e5, "H2:2,O2:1")
	e, y := mixture.NewEquilibrator(start.Mechanism), slices.Clone(start.y)
	if count := testing.AllocsPerRun(3, func() {
		copy(y, start.y)
		_, _, _ = e.Equilibrate(mixture.HP, start.T, start.P, y)
	}); count != 0 {
		t.Errorf("%g allocations", count)
	}
}

func BenchmarkEquilibrate(b *testing.B) {
	m := chemtest.Load(b, "gri30.yaml", "")
	e, gas, y := mixture.NewEquilibrator(m), must(mixture.New(m, mixture.Spec{Fuel: "CH4"})), make([]float64, len(m.Species))
	starts := [][]float64{gas.MassFractions(0.5), gas.MassFractions(1), gas.MassFractions(2)}
	for hold, temperature := range []float64{mixture.HP: 300, mixture.TP: 2000, mixture.UV: 700} {
		b.Run(mixture.Hold(hold).String(), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				copy(y, starts[i%len(starts)])
				_, _, err := e.Equilibrate(mixture.Hold(hold), temperature, 1e5, y)
				chemtest.Must(b, err)
			}
		})
	}
}
