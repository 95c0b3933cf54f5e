package chemtest

import (
	"fmt"
	"math"
	"strings"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// rate is about k near 1000 K, and varies with the temperature in both ways.
func rate(k float64) mechanism.Arrhenius {
	return mechanism.Arrhenius{A: k * math.Exp(0.8) / math.Pow(1000, 0.4), B: 0.4, Ta: 800}
}

// distinguish gives each species its own weight, and three NASA-9 fits in which
// every coefficient matters. No equilibrium lies far to one side.
func (t Toy) distinguish() {
	for k := range t.Species {
		s, x := &t.Species[k], math.Sin(float64(k+1))
		s.Weight, s.Thermo = 20+10*x, nil
		s.Atoms[0] = s.Weight
		for i, tMax := range []float64{1000, 1500, 6000} {
			x += 0.1 * float64(i)
			s.Thermo = append(s.Thermo, mechanism.ThermoFit{TMin: 200, TMax: tMax, A: [9]float64{
				2e4 * x, -50 * x, 3.5 + 0.1*x, 2e-4 * x, -1e-7 * x, 5e-11 * x, -1e-14 * x, 900 * x, -17 + x,
			}})
		}
	}
}

// AllForms has every form of rate and of order. At the DenseStates all its
// reactions are about as fast, so that none hides a fault in another.
func AllForms() *mechanism.Mechanism {
	t := NewToy("A B C D E F G H")
	t.distinguish()
	t.addMassAction()
	t.addPowerLaws()
	t.addPressureDependent()
	return t.Mechanism
}

func (t Toy) addMassAction() {
	reverse := rate(0.7)
	t.Add("A => B", rate(1))
	t.Add("A + B <=> C + D", rate(2))
	t.Add("2 C <=> E", rate(1))
	t.Add("2 A + F <=> 3 G", rate(1))
	t.Add("D + E <=> D + F", rate(-0.5))
	t.Add("G + H <=> H + G", rate(1))
	t.Add("B + H <=> 2 F", rate(1)).ReverseRate = &reverse
	t.Add("A + C <=> H", rate(0.2)).Collider = t.mixedCollider()
	t.Add("E => 2 B", rate(1)).Collider = &mechanism.Collider{Efficiencies: t.Terms("G")}
	both := t.Add("D + G <=> A", rate(0.2))
	both.Collider, both.ReverseRate = t.mixedCollider(), &reverse
}

func (t Toy) mixedCollider() *mechanism.Collider {
	return &mechanism.Collider{Default: 0.8, Efficiencies: t.Terms("2.5 A + 0 D + 0.3 H")}
}

func (t Toy) addPowerLaws() {
	t.Add("A + 0.5 B <=> 1.5 E", rate(1))
	t.Add("2 C + 2 D <=> F + G + 2 H", rate(1))
	t.Add("E + F => A", rate(1)).Orders = t.Terms("0.25 E + 0 F + -0.5 H + 1.7 C")
	t.Add("G => 0.3 B + 0.7 D", rate(1))
	both := t.Add("B + G <=> C + H", rate(0.2))
	both.Orders, both.ReverseOrders, both.Collider = t.Terms("1.3 B"), t.Terms("0.6 C + 2 H"), t.mixedCollider()
}

func (t Toy) addPressureDependent() {
	low, high := rate(0.3), mechanism.Arrhenius{A: 400, B: -0.7, Ta: 300}
	troe := mechanism.Falloff{Low: low, High: high, Broadening: mechanism.Troe{A: 0.6, T3: 700, T1: 2000, T2: 3000}}
	sri := mechanism.SRI{A: 0.45, B: 800, C: 980, D: 1.1, E: 0.1}
	for i, falloff := range []mechanism.Falloff{
		{Low: low, High: high}, troe,
		{Low: low, High: high, Broadening: mechanism.Troe{A: 0.4, T1: 1500}},
		{Low: low, High: high, Broadening: mechanism.Tsang{A: 0.9, B: -2e-4}},
		{Low: low, High: high, Broadening: sri},
		{Low: rate(2), High: high, Broadening: troe.Broadening, Activated: true},
		{Low: rate(2), High: high, Broadening: sri, Activated: true},
	} {
		t.Add(fmt.Sprintf("%c + H <=> %c", 'A'+i, 'A'+(i+3)%7), falloff).Collider = t.mixedCollider()
	}
	t.Add("B + C <=> G", troe).Collider = &mechanism.Collider{Efficiencies: t.Terms("E")}

	// The DenseStates lie below, among and above these pressures.
	plog := mechanism.Plog{
		{Pressure: 3e7, Rates: []mechanism.Arrhenius{rate(0.5)}},
		{Pressure: 6e7, Rates: []mechanism.Arrhenius{high, rate(-0.2)}},
		{Pressure: 1.5e8, Rates: []mechanism.Arrhenius{rate(3)}},
	}
	chebyshev := mechanism.Chebyshev{TMin: 500, TMax: 1600, PMin: 3e7, PMax: 3e8, Coefficients: [][]float64{
		{0.1, 0.2, -0.05, 0.01}, {0.3, -0.1, 0.02, 0.01}, {-0.1, 0.05, 0.03, -0.01},
	}}
	t.Add("A + F <=> B + E", plog)
	t.Add("C + G <=> 2 D", chebyshev)
	t.Add("D + F <=> C", mechanism.LinearBurke{Reference: troe, Colliders: []mechanism.BurkeCollider{
		{Species: t.Index("A"), Efficiency: rate(3)},
		{Species: t.Index("D"), Efficiency: rate(0.5), Rate: plog},
		{Species: t.Index("H"), Efficiency: high, Rate: chebyshev},
	}})
	t.Add("2 E <=> G", mechanism.LinearBurke{Reference: plog, Colliders: []mechanism.BurkeCollider{
		{Species: t.Index("B"), Efficiency: rate(2), Rate: troe},
	}})
}

// Web joins any number of species above seven with reactions that fill an LU's pattern.
func Web(species int) *mechanism.Mechanism {
	var names strings.Builder
	for k := range species {
		fmt.Fprintf(&names, "S%d ", k)
	}
	t := NewToy(names.String())
	t.distinguish()
	for k := range species {
		next, far := (k+1)%species, (k+7)%species
		t.Add(fmt.Sprintf("S%d <=> S%d", k, next), rate(math.Pow(10, float64(k%4))))
		if k > 0 && far > 0 {
			t.Add(fmt.Sprintf("S0 + S%d <=> S%d + S%d", k, next, far), rate(10))
		}
		if k%10 == 0 {
			t.Add(fmt.Sprintf("2 S%d <=> S%d", k, far), rate(1)).Collider = &mechanism.Collider{Default: 1, Efficiencies: t.Terms("3 S2")}
		}
	}
	return t.Mechanism
}

// DenseStates has one state in each range of the fits of AllForms and Web, with every
// species present and some kmol/m³ in all.
func DenseStates(species int) engine.Batch {
	s := engine.Batch{T: []float64{800, 1200, 1700}, P: []float64{2e7, 8e7, 2e8}}
	for i := range s.Len() * species {
		s.Y = append(s.Y, (1+0.5*math.Cos(float64(i*i)))/float64(species))
	}
	return s
}
