package mixture

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/mechanism"
)

var mech = testMechanism()

func TestUnknownElementsAreRefusedWhereTheyCount(t *testing.T) {
	m := testMechanism()
	m.Elements[5].Symbol = mechanism.UnknownElement // of AR alone
	for spec, refused := range map[Spec]bool{
		{Fuel: "CH4", Diluent: "AR:0.5"}: false, {Moles: "CH4:1,AR:1"}: false,
		{Fuel: "CH4:1,AR:1"}: true, {Fuel: "CH4", Oxidizer: "O2:1,AR:4"}: true,
	} {
		if _, err := New(m, spec); refused != (err != nil) || refused && !strings.Contains(err.Error(), "the elements of AR") {
			t.Errorf("%+v gives %v", spec, err)
		}
	}
	if err := errors.Join(CheckEquilibrium(m), CheckProgress(m)); err != nil {
		t.Errorf("one such species is inert, but: %v", err)
	}
	m.Reactions = []mechanism.Reaction{{Products: []mechanism.Term{{Species: m.UnknownSpecies()[0], Value: 1}}}}
	if CheckEquilibrium(m) == nil || CheckProgress(m) == nil {
		t.Error("such a species may react")
	}
	m.Reactions = nil
	m.Elements[4].Symbol, m.Elements[5].Symbol, m.Species[0].Atoms[4] = mechanism.UnknownElement, "Ar", 1
	y := slices.Repeat([]float64{1}, len(m.Species))
	if _, _, err := NewEquilibrator(m).Equilibrate(TP, 1000, 1e5, y); err == nil || !strings.Contains(err.Error(), "the elements of CH4") {
		t.Errorf("two such species give %v", err)
	}
}

func testMechanism() *mechanism.Mechanism {
	m := &mechanism.Mechanism{Elements: []mechanism.Element{
		{Symbol: "C", Weight: 12.011}, {Symbol: "H", Weight: 1.008}, {Symbol: "O", Weight: 15.999},
		{Symbol: "N", Weight: 14.007}, {Symbol: "S", Weight: 32.06}, {Symbol: "Ar", Weight: 39.95},
	}}
	add := func(name string, tMax float64, atoms ...float64) {
		s := mechanism.Species{Name: name, Atoms: make([]float64, len(m.Elements)), Thermo: []mechanism.ThermoFit{{TMin: 300, TMax: tMax}}}
		s.Thermo[0].A[2] = 2.5 // the heat capacity of a monatomic gas
		for e, count := range atoms {
			s.Atoms[e] = count
			s.Weight += count * m.Elements[e].Weight
		}
		m.Species = append(m.Species, s)
	}
	add("CH4", 3000, 1, 4)
	add("O2", 5000, 0, 0, 2)
	add("N2", 5000, 0, 0, 0, 2)
	add("C2H6", 5000, 2, 6)
	add("CH3OH", 5000, 1, 4, 1)
	add("NH3", 5000, 0, 3, 0, 1)
	add("H2S", 5000, 0, 2, 0, 0, 1)
	add("N2O", 5000, 0, 0, 1, 2)
	add("AR", 5000, 0, 0, 0, 0, 0, 1)
	add("H2O", 5000, 0, 2, 1)
	add("C3H7(1,N)", 5000, 3, 7)
	add("1,3-C4H6", 5000, 4, 6)
	add("A:2,B", 5000, 1)
	return m
}

// must ends a test at an error in its set-up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expectFractions(t *testing.T, label string, got []float64, want map[string]float64) {
	t.Helper()
	for k, s := range mech.Species {
		if !(math.Abs(got[k]-want[s.Name]) <= 1e-14) {
			t.Errorf("%s: %s is %v, want %v", label, s.Name, got[k], want[s.Name])
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]map[string]float64{
		"ch4":                         {"CH4": 1},
		"CH4:1,O2:3":                  {"CH4": 0.25, "O2": 0.75},
		" CH4 : 1 ,  o2: 3, ":         {"CH4": 0.25, "O2": 0.75},
		"CH4:1 O2:3 N2:0":             {"CH4": 0.25, "O2": 0.75},
		"C3H7(1,N)":                   {"C3H7(1,N)": 1},
		"O2:2,1,3-C4H6:1,C3H7(1,N):1": {"O2": 0.5, "1,3-C4H6": 0.25, "C3H7(1,N)": 0.25},
		"CH4:500ppm,O2:1%,AR:balance": {"CH4": 5e-4, "O2": 0.01, "AR": 0.9895},
		"AR: Bal, CH4: 500 PPM, O2: 1 mol%, N2:20%": {"CH4": 5e-4, "O2": 0.01, "N2": 0.2, "AR": 0.7895},
		"CH4:500ppm,O2:0.2,AR:bal.":                 {"CH4": 5e-4, "O2": 0.2, "AR": 0.7995},
		"CH4:33%,O2:33%,N2:33%":                     {"CH4": 1.0 / 3, "O2": 1.0 / 3, "N2": 1.0 / 3},
		"Air":                                       {"O2": 1 / 4.76, "N2": 3.76 / 4.76},
		"CH4:1,air:4.76,O2:1":                       {"CH4": 1 / 6.76, "O2": 2 / 6.76, "N2": 3.76 / 6.76},
		"A:2,B:1,O2:1":                              {"A:2,B": 0.5, "O2": 0.5},
	} {
		expectFractions(t, text, must(Parse(mech, text)), want)
	}
}

func TestParseRefuses(t *testing.T) {
	for text, cause := range map[string]string{
		" ":                     "no species",
		"CH5":                   "nearest: CH4",
		"O2:1,CH5:1":            "nearest: CH4",
		"CH4,O2":                "CH4 has no amount",
		"CH4,O2:2":              "CH4 has no amount",
		"CH4:1,ch4:2":           "given twice",
		"CH4:-1,O2:2":           "negative",
		"CH4:500ppm,O2:1%":      "add up to 1.05%",
		"CH4:1%,O2:1,N2:3.76":   "add up to 477%",
		"CH4:0.5,O2:2%,AR:bal":  "CH4 is ambiguous",
		"CH4:2,AR:balance":      "leaves no balance",
		"N2:balance,AR:balance": "only one",
		"CH4:5wt%,AR:balance":   `unknown unit "wt%"`,
		"CH4:0,5%,AR:balance":   "decimal mark",
		"CH4:0":                 "add up to 0",
		"CH4:x":                 "amount of CH4",
		"CH4:0,5,O2:1":          "decimal mark",
		"CH4:1;O2:2":            "unknown species",
		"CH4:NaN,O2:1":          "not a number",
		"CH4:1e308,O2:1e308":    "add up to +Inf",
	} {
		if _, err := Parse(mech, text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, want %q", text, err, cause)
		}
	}
}

func TestDiluentTakesItsShareOfTheMoles(t *testing.T) {
	got := must(New(mech, Spec{Moles: "CH4:1,O2:1,N2:1", Diluent: "AR:50%,N2:20%"})).MassFractions(0)
	MassToMoles(mech, got)
	expectFractions(t, "diluted", got, map[string]float64{"CH4": 0.1, "O2": 0.1, "N2": 0.3, "AR": 0.5})
}

// The mass fractions at an equivalence ratio are those of Cantera 3.2's set_equivalence_ratio.
func TestMassFractions(t *testing.T) {
	for _, c := range []struct {
		phi  float64
		spec Spec
		want map[string]float64
	}{
		{0.7, Spec{Fuel: "CH4:0.9,C2H6:0.1", Oxidizer: "O2:1,N2:3.76"}, map[string]float64{
			"C2H6": 0.006845807330523924, "CH4": 0.03287148596715523, "N2": 0.7365371095867692, "O2": 0.2237455971155517}},
		{1.3, Spec{Fuel: "CH3OH:1,NH3:1", Oxidizer: "O2:1,AR:4,N2O:0.5"}, map[string]float64{
			"AR": 0.6411333733057243, "CH3OH": 0.09284575932311437, "N2O": 0.08829225018555957,
			"NH3": 0.04934948277360841, "O2": 0.1283791344119935}},
		{2, Spec{Fuel: "H2S:1,H2O:1", Oxidizer: "O2:1,CH4:0.1"}, map[string]float64{
			"CH4": 0.017992277328324948, "H2O": 0.21550807276761969, "H2S": 0.40764102623532655, "O2": 0.35885862366872884}},
		{0, Spec{Fuel: "CH4", Oxidizer: "O2:1,N2:3.76"}, map[string]float64{"N2": 0.7670002848599555, "O2": 0.23299971514004453}},
		{1, Spec{Fuel: "N2", Oxidizer: "O2"}, map[string]float64{"N2": 1}},
		{0, Spec{Masses: "CH4:10wt%,air:balance"}, map[string]float64{"CH4": 0.1, "N2": 0.9 * 0.7670002848599555, "O2": 0.9 * 0.23299971514004453}},
	} {
		expectFractions(t, fmt.Sprint(c.spec), must(New(mech, c.spec)).MassFractions(c.phi), c.want)
	}
}

func TestNewRefuses(t *testing.T) {
	for spec, want := range map[Spec]string{
		{Fuel: "X"}: "^Fuel: ", {Fuel: "CH4", Oxidizer: "X"}: "^Oxidizer: ", {Moles: "X"}: "^Moles: ", {Masses: "X"}: "^Masses: ",
		{}: "^give", {Oxidizer: "O2"}: "^give", {Moles: "O2", Masses: "O2"}: "^give", {Moles: "O2", Fuel: "CH4"}: "^give", {Masses: "O2", Oxidizer: "O2"}: "^give",
		{Fuel: "O2", Oxidizer: "O2"}:            "^the fuel holds",
		{Fuel: "CH4", Oxidizer: "N2"}:           "^the oxidizer has no",
		{Fuel: "CH4", Oxidizer: "H2O"}:          "^the oxidizer has no",
		{Fuel: "CH4", Oxidizer: "O2:1,CH4:1"}:   "^the oxidizer has no",
		{Moles: "O2", Diluent: "X"}:             "^Diluent: ",
		{Moles: "O2", Diluent: "AR"}:            "^Diluent: .*no amount",
		{Moles: "O2", Diluent: "AR:90"}:         "^Diluent: .*9000%",
		{Moles: "O2", Diluent: "AR:0.5,N2:0.5"}: "^Diluent: .*100%",
		{Moles: "O2", Diluent: "AR:0.5,N2:20%"}: "^Diluent: .*ambiguous",
		{Moles: "O2", Diluent: "AR:balance"}:    "^Diluent: .*share",
	} {
		_, err := New(mech, spec)
		if _, inField := errors.AsType[*SpecError](err); !regexp.MustCompile(want).MatchString(fmt.Sprint(err)) || inField != strings.Contains(want, ":") {
			t.Errorf("%+v gives %v, want %s", spec, err, want)
		}
	}
}

func TestAnImpossibleRatioGivesNoMixture(t *testing.T) {
	gas := must(New(mech, Spec{Fuel: "CH4"}))
	for _, phi := range []float64{-1, math.NaN(), math.Inf(1)} {
		if y := gas.MassFractions(phi); !math.IsNaN(y[0]) {
			t.Errorf("phi %g gives %v", phi, y)
		}
	}
}

// A monatomic gas has T ∝ V^(−2/3).
func TestCompressedTemperature(t *testing.T) {
	if got := CompressedTemperature(mech, 300, must(Parse(mech, "AR:1,N2:1")), 8); !(math.Abs(got-1200) < 1e-9) {
		t.Errorf("got %v K", got)
	}
}

func TestFitRange(t *testing.T) {
	fits := NewFitRange(mech)
	for _, c := range []struct {
		temperature   float64
		mixture, want string
	}{{3000, "CH4", ""}, {299.9999, "N2", ""}, {4000, "O2", ""}, {4000, "O2:9,CH4:1", "CH4 (300 to 3000 K)"}, {250, "O2:1,N2:4", "N2 (300 to 5000 K)"}} {
		err := fits.Check(c.temperature, must(Parse(mech, c.mixture)))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s at %g K gives %v, want %q", c.mixture, c.temperature, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("O2:2, 1,3-C4H6:1 A:2,B:1e-3")
	f.Add("ch4")
	f.Add("CH4:500 ppm,O2:1%,air:balance")
	f.Fuzz(func(t *testing.T, text string) {
		if x, err := Parse(mech, text); err == nil && !(floats.Min(x) >= 0 && math.Abs(floats.Sum(x)-1) < 1e-12) {
			t.Errorf("%q gives %v", text, x)
		}
	})
}
