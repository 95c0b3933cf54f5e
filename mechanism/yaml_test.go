package mechanism

import (
	"math"
	"path/filepath"
	"strings"
	"testing"
)

// editedForms saves a changed forms.yaml, which finds its species through CANTERA_DATA.
func editedForms(t *testing.T, oldNew ...string) string {
	directory, err := filepath.Abs("testdata")
	must(t, err)
	t.Setenv("CANTERA_DATA", directory)
	return saved(t, "m.yaml", edited(t, contents(t, "testdata/forms.yaml"), oldNew...))
}

func TestYAMLThermoModels(t *testing.T) {
	m := mustLoad(t, "testdata/forms.yaml", Options{Phase: "extras"})
	// cp/R, h/RT and s/R at 800 K, and the weight, from Cantera 3.2.
	for k, want := range map[int][]float64{
		8:  {4.9311665567517675, 149.10765216421962, 27.765007192658796, 18.014451420091127},
		10: {3.9349235786529824, 15.914489135004402, 28.995403196877845, 30.006},
	} {
		cp, h, s := m.Species[k].Thermo[0].properties(800)
		checkAlike(t, m.Species[k].Name, []float64{cp, h, s, m.Species[k].Weight}, want)
	}
	atOneBar := mustLoad(t, editedForms(t, "model: NASA9", "model: NASA9\n    reference-pressure: 1 bar"), Options{Phase: "extras"})
	checkAlike(t, "entropy", atOneBar.Species[9].Thermo[1].A[8], -11.72081224-math.Log(1.01325))
}

func TestYAMLRateForms(t *testing.T) {
	const kelvinsPerEV = 11604.518121550082
	r := mustLoad(t, "testdata/forms.yaml", Options{Phase: "extras"}).Reactions
	checkAlike(t, "units of a list", r[0].Rate, Arrhenius{1e15, -0.5, 0.1 * kelvinsPerEV})
	checkAlike(t, "efficiency of a spectator", r[1].Rate, Arrhenius{0.5e9, 0, kelvinsPerEV})
	checkAlike(t, "Tsang", r[2].Rate, Falloff{Arrhenius{4.5e19, -3, 0}, Arrhenius{2.5e10, 0.2, 0}, false, Tsang{0.95, -1e-4}})
	checkAlike(t, "default efficiency", r[2].Collider, &Collider{0.5, []Term{{n2, 1}}})
	checkAlike(t, "linear-Burke", r[3].Rate, LinearBurke{
		Falloff{Arrhenius{6.1e14, -1.7, 0.02 * kelvinsPerEV}, Arrhenius{4.4e9, 0.45, 0}, false, Troe{0.5, 0, 1e30, 0}},
		[]BurkeCollider{
			{n2, Arrhenius{12, -0.3, 0.02 * kelvinsPerEV}, nil},
			{h2o, Arrhenius{8, 0.1, 0}, Plog{{10132.5, []Arrhenius{{4e11, -1.6, 0}}}, {10132500, []Arrhenius{{3e14, -1.6, 0}}}}},
			{h2, Arrhenius{A: 2}, Chebyshev{290, 3000, 1013.25, 10132500, [][]float64{{7.2, 1.1}, {-0.3, 0.1}}}},
		},
	})
}

func TestYAMLPhaseOptions(t *testing.T) {
	subset := mustLoad(t, "testdata/forms.yaml", Options{Phase: "subset"})
	checkAlike(t, "subset", []int{len(subset.Species), len(subset.Reactions), len(subset.Reactions[1].Collider.Efficiencies)}, []int{6, 5, 0})

	modified := mustLoad(t, "testdata/forms.yaml", Options{Phase: "modified"})
	checkAlike(t, "modify-efficiency", modified.Reactions[0].Collider, &Collider{1, []Term{{n2, 0}}})

	isotope := mustLoad(t, "testdata/forms.yaml", Options{Phase: "isotope"})
	checkAlike(t, "own element", isotope.Species[0].Weight, 20.015)
}

func TestYAMLDocumentMarks(t *testing.T) {
	want := mustLoad(t, editedForms(t), Options{})
	marked := "%YAML 1.2\n---\n" + contents(t, "testdata/forms.yaml") + "...\n---\n# nothing\n"
	checkAlike(t, "marked", mustLoad(t, saved(t, "m.yaml", marked), Options{}).Reactions, want.Reactions)
}

// As in Cantera 3.2, a reaction's own multiplier replaces the default.
func TestYAMLRateMultipliers(t *testing.T) {
	const list = "reactions: [other-reactions]"
	plain := mustLoad(t, editedForms(t), Options{Phase: "extras"}).Reactions
	r := mustLoad(t, editedForms(t, list, list+"\n  rate-multipliers: {'0': 3, default: 10, 2: 0}"), Options{Phase: "extras"}).Reactions
	checkAlike(t, "own", r[0].Rate.(Arrhenius).A, 3e15)
	checkAlike(t, "default", r[1].Rate.(Arrhenius).A, 5e9)
	checkAlike(t, "zero", r[2].Rate, Arrhenius{})
	want := plain[3].Rate.(LinearBurke)
	reference := want.Reference.(Falloff)
	reference.Low.A, reference.High.A = 6.1e15, 4.4e10
	want.Reference = reference
	want.Colliders[1].Rate = Plog{{10132.5, []Arrhenius{{4e12, -1.6, 0}}}, {10132500, []Arrhenius{{3e15, -1.6, 0}}}}
	want.Colliders[2].Rate.(Chebyshev).Coefficients[0][0] = 8.2
	checkAlike(t, "pressure-dependent", r[3].Rate, want)
}

func TestYAMLRefusals(t *testing.T) {
	const first = "[1.1e+14, 0, 15400]"
	for _, c := range []struct{ old, new, want string }{
		{first, first + "\n  type: Blowers-Masel", `:54: the reaction type "Blowers-Masel"`},
		{first, first + "\n  type: two-temperature-plasma", "two-temperature-plasma"},
		{first, first + "\n  type: three-body", "has no third body"},
		{first, first + "\n  orders: {H: 2}", "reversible"},
		{first, first + "\n  efficiencies: {N2: 2}", "not the third body"},
		{first, first + "\n  rate-constant: [1, 0, 0]", "given twice"},
		{first, first + "\n  <<: {a: 1}", "merge keys"},
		{first, "[-1, 0, 0]", "negative-A"},
		{first, "[.nan, 0, 0]", "must be a number"},
		{first, "[1 1/s, 0, 0]", "wrong dimension"},
		{first, "[1, 0, 1 furlong]", "unknown unit"},
		{first, "{A: 1, b: 0, E: 5}", `the key "E"`},
		{first, "[1, 0, 0", "invalid YAML"},
		{"\nisotopes:", "\n```\nisotopes:", ":48: invalid YAML: \"```\""},
		{"  rate-constant: " + first + "\n", "", `lacks "rate-constant"`},
		{"H + O2 <=> O + OH", "H + O2 -> O + OH", `:52: "H + O2 -> O + OH"`},
		{"H + O2 <=> O + OH", "H + O2 <=> O + CH", `undeclared species "CH"`},
		{"H + O2 <=> O + OH", "H + O2 <=> O + O", "element H is out of balance"},
		{"H + O2 <=> O + OH", "H + O2 (+M) <=> O + OH (+M)", "type: falloff"},
		{"\nisotopes:", "\n---\nisotopes:", ":48: a second YAML document"},
		{"kinetics: gas", "kinetics: gas\n  rate-multipliers: {'99': 2}", `"99" is neither`},
		{"kinetics: gas", "kinetics: gas\n  rate-multipliers: {default: -1}", "must not be negative"},
		{"H + O2 <=> O + OH", "H + O2 + M <=> O + OH + M\n  type: Chebyshev", "cannot have + M"},
		{"H2O: 3.5", "AR: 3.5", `undeclared species "AR"`},
		{"Troe: {A: 0.58", "troe: {A: 0.58", `is it "Troe"?`},
		{"efficiencies: {H2O: 3.5", "efficiency: {H2O: 3.5", `is it "efficiencies"?`},
		{"  negative-orders: true\n", "", "negative-orders"},
		{"  nonreactant-orders: true\n", "", "nonreactant-orders"},
		{"  duplicate: true\n", "", "unmarked duplicate"},
		{"[1.9, 1.0, 0.007]", "[1.9]", "full matrix"},
		{"length: cm", "length: s", "wrong dimension"},
		{"parts/species.yaml/species", "parts/other.yaml/species", `no file "parts/other.yaml"`},
		{"parts/species.yaml/species", "parts/species.yaml/gases", "no section"},
		{"H2O, N2]", "H2O, N2, AR]", `"AR" has no thermo data`},
		{"[H, O, N]", "[H, O]", `undeclared element "N"`},
		{"kinetics: gas", "kinetics:", `"" is not supported`},
		{"kinetics: gas", "kinetics: surface", `"surface" is not supported`},
		{"thermo: ideal-gas", "thermo: ideal-surface", `--phase: "extras"`},
	} {
		checkRefused(t, editedForms(t, c.old, c.new), Options{}, c.want)
	}
	for _, c := range []struct{ old, new, want string }{
		{"model: Shomate", "model: piecewise-Gibbs", `"piecewise-Gibbs" of "NO"`},
		{"[298, 1200]", "[1200, 298]", "do not rise"},
		{", 237.1]", "]", "6 coefficients"},
		{"- name: M\n", "- name: AR\n", "must be M"},
		{"A: 3.0e+17", "A: -3.0e+17", "positive sum"},
	} {
		checkRefused(t, editedForms(t, c.old, c.new), Options{Phase: "extras"}, c.want)
	}
}

func TestYAMLLimitOnFiles(t *testing.T) {
	var references strings.Builder
	for i := range fileLimit.most {
		references.WriteString("  - " + strings.Repeat("./", i+1) + "parts/species.yaml/species: []\n")
	}
	checkRefused(t, editedForms(t, "  species:\n", "  species:\n"+references.String()), Options{}, "more files")
}
