package mechanism

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const (
	foamCase = "../testdata/openfoam"
	// foamReactions has its one reaction on line 3.
	foamReactions = `species (H2 O2 H2O N2);
reactions {
r { type irreversibleArrheniusReaction; reaction "2H2 + O2 = 2H2O"; A 5; beta 0; Ta 100; }
}
`
)

var foamThermo = Options{Thermo: foamCase + "/constant/thermo"}

// savedCase copies the case, saves files in its constant folder, and returns that.
func savedCase(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "constant")
	must(t, os.CopyFS(folder, os.DirFS(foamCase+"/constant")))
	for name, text := range files {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return folder
}

func checkSameChemistry(t *testing.T, what string, got, want *Mechanism) {
	t.Helper()
	checkAlike(t, what, []any{got.Species, got.Reactions}, []any{want.Species, want.Reactions})
}

func checkWarned(t *testing.T, m *Mechanism, want string) {
	t.Helper()
	if got := Problems(m.Warnings).Error(); len(m.Warnings) > 1 || !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("the warnings are %q, want one with %q", got, want)
	}
}

func TestOpenFOAMAgreesWithItsYAMLTwin(t *testing.T) {
	got, want := mustLoad(t, foamCase, Options{}), mustLoad(t, "../testdata/h2o2.yaml", Options{})
	checkWarned(t, got, "")
	checkAlike(t, "elements", got.Elements, want.Elements)
	for k, s := range want.Species {
		for i := range s.Thermo {
			s.Thermo[i].A[8] += math.Log(1e5 / 101325)
		}
		if weight := got.Species[k].Weight; math.Abs(weight/s.Weight-1) < 1e-4 { // from OpenFOAM's atomic weights
			want.Species[k].Weight = weight
		}
	}
	options := cmp.Options{
		cmpopts.EquateApprox(1e-8, 0), cmpopts.EquateEmpty(), cmpopts.IgnoreFields(Reaction{}, "Equation"),
		cmpopts.SortSlices(func(a, b Term) bool { return a.Species < b.Species }),
	}
	for _, r := range want.Reactions {
		if c := r.Collider; c != nil {
			c.Efficiencies = slices.DeleteFunc(c.Efficiencies, func(t Term) bool { return t.Value == c.Default })
		}
	}
	if diff := cmp.Diff([]any{want.Species, want.Reactions}, []any{got.Species, got.Reactions}, options); diff != "" {
		t.Errorf("-want +got:\n%.3000s", diff)
	}
}

func TestOpenFOAMSyntax(t *testing.T) {
	t.Setenv("PRE_FACTOR", "5")
	t.Setenv("PART", "parts")
	parts := map[string]string{"parts/a": `#include "b"`, "parts/b": "A 5;", "parts/names": "O2 H2O", "../system/c": "A 5;"}
	folder := savedCase(t, parts)
	load := func(text string) *Mechanism {
		path := filepath.Join(folder, "reactions")
		must(t, os.WriteFile(path, []byte(text), 0o600))
		return mustLoad(t, path, Options{})
	}
	want := load(foamReactions)
	for name, edits := range map[string][]string{
		"a header":             {"species", "FoamFile { version 2.0; note \"a; \\\" b\"; }\n#inputMode merge\nspecies"},
		"comments":             {"A 5;", "A/* 4;\n */5;// A 6;\n", "reactions {", "reactions // of H2\n{"},
		"a counted list":       {"(H2 O2", "\n4\n(\"H2\"\nO2"},
		"stray semicolons":     {"100; }", "100;; };"},
		"numbers":              {"A 5", "A +.5E+1", "Ta 100", "Ta 100."},
		"a repeated key":       {"A 5;", "A 4; A { b 1; } A 5;"},
		"merged dictionaries":  {"A 5;", "A 4;", "}\n}", "}\n}\nreactions { r { A 5; } }"},
		"a pattern":            {"beta 0;", `"b.*" 1; "(A|beta)" 0;`},
		"a macro":              {"species", "x 4; x 5; y $x; x 6; species", "A 5", "A ${y}"},
		"the nearest macro":    {"species", "x 4; species", "A 5", "x 5; A $x"},
		"macros in a list":     {"species (H2 O2", "x H2; y O2; species ($x $y"},
		"a dictionary's macro": {"species", "x { A 5; Ta 1; } species", "A 5; beta", "$x; beta"},
		"a copy stays apart":   {"species", "x { k { A 5; } } y { $x; k { A 6; } } species", "A 5; b", "$/x/k; b"},
		"paths":                {"species", "x { a 5; b 0; } species", "A 5", "A $/x/a", "beta 0", "beta $../../x/b", "Ta 100", "y { c 100; } Ta $y.c"},
		"older paths":          {"species", "x { a 5; b 0; } species", "A 5", "A $:x.a", "beta 0", "beta $...x.b"},
		"the environment":      {"A 5", "A $PRE_FACTOR"},
		"nested includes":      {"A 5;", `#include "parts/a" #include "parts/a"`},
		"an include in a list": {"O2 H2O N2", `#include "$PART/names" N2`},
		"optional includes":    {"A 5;", `#sinclude "none" #includeIfPresent "<constant>/parts/b"`},
		"the case":             {"A 5;", `#include "<case>/system/c" #include "<system>/c" #include "$FOAM_CASE/system/c"`},
		"an entry in a path":   {"A 5;", `name b; #include "parts/${name}"`},
		"an equation":          {"2H2 + O2 = 2H2O", " H2 +1.0H2^1 + \\\n1 O2 =2e0H2O^7 "},
	} {
		checkSameChemistry(t, name, load(edited(t, foamReactions, edits...)), want)
	}
}

func TestOpenFOAMRefusals(t *testing.T) {
	const kind, threeBody = "irreversibleArrhenius", "irreversiblethirdBodyArrhenius"
	for want, edits := range map[string][]string{
		`:3: "#calc" is code, which is never run`:      {"A 5", `A #calc "2+3"`},
		`"#eval" is code`:                              {"A 5", "A #eval{ 2+3 }"},
		`"#codeStream" is code`:                        {"A 5", "A #codeStream { code #{ os << 5; #}; }"},
		`"${{ 2+3 }" is code`:                          {"A 5", "A ${{ 2+3 }}"},
		`the directive "#remove" is not supported`:     {"A 5;", "#remove A"},
		`#inputMode "protect" is not supported`:        {"A 5;", "#inputMode protect"},
		`:3: there is no file`:                         {"A 5;", `#include "none"`},
		`includes itself`:                              {"A 5;", `#include "mech"`},
		`the variable "NO_SUCH", which is not set`:     {"A 5;", `#include "$NO_SUCH/a"`},
		`followed by a file's name`:                    {"A 5;", "#include;"},
		`"$NO_SUCH" is neither an earlier entry`:       {"A 5", "A $NO_SUCH"},
		`"$../../../x" is neither`:                     {"A 5", "A $../../../x"},
		`"$species" is not an earlier dictionary`:      {"A 5", "$species"},
		`"$x" is a dictionary`:                         {"A 5", "x {} A $x"},
		`nested or has an alternative`:                 {"A 5", "A ${x:-5}"},
		`is a path`:                                    {"A 5", `"k0/A" 5`},
		`not a regular expression`:                     {"A 5", `"(A" 5`},
		`:3: "/* 5; beta 0; Ta 100; }" is not closed`:  {"A 5", "A /* 5"},
		`"\"2H2 + O2 = 2H2O; A 5;`:                     {`H2O"`, "H2O"},
		`:2: the dictionary "reactions" has no clos`:   {"}\n}", "}"},
		`:4: "}" stands where a key should`:            {"}\n}", "}}\n}"},
		`"Ta" does not end in a semicolon`:             {"100;", "100"},
		`"species" has a bracket that is not closed`:   {"N2)", "N2"},
		`"A" must be one number and a semicolon, not`:  {"A 5;", "A 5 B 1;"},
		`not "5 , 1"`:                                  {"A 5", "A 5,1"},
		`not "5e999"`:                                  {"A 5", "A 5e999"},
		`"r" lacks "beta"`:                             {"beta", "Beta"},
		`the file lacks "species"`:                     {"species", "specie"},
		`4 items, but the length "5"`:                  {"(H2", "5(H2"},
		`must be a list of names, but has "1"`:         {"N2)", "1N2)"},
		`the list of species is empty`:                 {"H2 O2 H2O N2", ""},
		`"reactions" must be a dictionary`:             {"reactions {", "reactions (", "}\n}", "}\n);"},
		`species "CO" has no thermo data`:              {"N2", "CO"},
		`undeclared species "2H2+O2"`:                  {"2H2 + O2", "1 2H2+O2"},
		`undeclared species "M"`:                       {"= 2H2O", "= 2H2O + M"},
		`exactly one =`:                                {" = ", " = H2O = "},
		`"O2 2H2O" is not a species`:                   {" = ", " "},
		`the order of "O2" is not a number`:            {"+ O2", "+ O2^x"},
		`the mass is out of balance, with 36.0307`:     {"2H2O\"", "H2O\""},
		`unknown type "reversibleArrhenius"`:           {kind + "Reaction", "reversibleArrhenius"},
		`"irreversibleinfiniteReaction" is not`:        {"Arrhenius", "infinite"},
		`"irreversibleLandauTellerReaction" is not`:    {"Arrhenius", "LandauTeller"},
		`"irreversibleJanevReaction" is not`:           {"Arrhenius", "Janev"},
		`"irreversiblepowerSeriesReaction" is not`:     {"Arrhenius", "powerSeries"},
		`as both of its limits`:                        {"Arrhenius", "ArrheniusTroeChemicallyActivated"},
		`ReversibleArrheniusSRIFallOffReaction" is no`: {kind, "nonEquilibriumReversibleArrheniusSRIFallOff"},
		`needs "coeffs" or "defaultEfficiency"`:        {kind, threeBody},
		`must list all 4 species, not 1`:               {kind, threeBody, "A 5;", "A 5; defaultEfficiency 1; coeffs ((H2 2));"},
		`pairs (NAME NUMBER), but has "H2 2"`:          {kind, threeBody, "A 5;", "A 5; coeffs (H2 2);"},
		`other efficiencies in reverse`: {
			kind, "nonEquilibriumReversiblethirdBodyArrhenius",
			"A 5; beta 0; Ta 100;", "forward { A 5; beta 0; Ta 1; defaultEfficiency 1; } reverse { $forward; defaultEfficiency 2; }",
		},
	} {
		checkRefused(t, saved(t, "mech", edited(t, foamReactions, edits...)), foamThermo, want)
	}
}

// withThermo saves the reactions, and thermo data that end in some text.
func withThermo(t *testing.T, reactions, text string) (string, Options) {
	t.Helper()
	return saved(t, "mech", reactions), Options{Thermo: saved(t, "thermo", contents(t, foamThermo.Thermo)+text)}
}

func TestOpenFOAMThermoRefusals(t *testing.T) {
	for want, text := range map[string]string{
		"weight must be positive":         "N2 { specie { molWeight 0; } }",
		"massFraction other than 1":       "N2 { specie { massFraction 0.5; } }",
		"has 2 coefficients, not 7":       "N2 { thermodynamics { lowCpCoeffs (1 2); } }",
		"another Tref":                    "N2 0; N2 { specie { molWeight 28; } thermodynamics { Cp 1000; Hf 0; Tref 0; } }",
		"do not rise":                     "N2 { thermodynamics { Tcommon 9000; } }",
		"both janaf and hConst":           "N2 { thermodynamics { Cp 1000; } }",
		`"eConst" is not supported`:       "N2 0; N2 { specie { molWeight 28; } thermodynamics { Cv 700; } }",
		`"hPolynomial" is not supported`:  "N2 0; N2 { specie { molWeight 28; } thermodynamics { CpCoeffs<8> (1); } }",
		"neither janaf":                   "N2 0; N2 { specie { molWeight 28; } thermodynamics {} }",
		`"N2" lacks "thermodynamics"`:     "N2 0; N2 { specie { molWeight 28; } }",
		`"elements" must be a dictionary`: "N2 { elements N; }",
	} {
		path, o := withThermo(t, foamReactions, text)
		checkRefused(t, path, o, want)
	}
}

func TestOpenFOAMWarnings(t *testing.T) {
	reversible := edited(t, foamReactions, "irreversible", "reversible")
	for want, texts := range map[string][2]string{
		"":                                 {edited(t, reversible, "}\n}", "} twin { $r; } }"), "N2 { thermodynamics { Tcommon 1000.1; } }"},
		`"r" is given to a later`:          {edited(t, foamReactions, "}\n}", "} r { A 1; } }"), ""},
		"the mass is out of balance":       {foamReactions, "H2 { specie { molWeight 2; } }"},
		"it counts as an ideal gas":        {foamReactions, "N2 { equationOfState { rho 800; } }"},
		"at 3000 K, since it gives all":    {reversible, "H2O { thermodynamics { Tcommon 3400; highCpCoeffs $/H2O/thermodynamics/lowCpCoeffs; } }"},
		`the elements of "N2" are unknown`: {foamReactions, "N2 { elements { N 3; } }"},
	} {
		path, o := withThermo(t, texts[0], texts[1])
		checkWarned(t, mustLoad(t, path, o), want)
	}
}

func TestOpenFOAMTakesTheUpperFitAtTcommon(t *testing.T) {
	s := mustLoad(t, foamCase, Options{}).Species[0]
	got, _, _ := s.Properties(1000)
	want, _, _ := s.Thermo[1].properties(1000)
	checkAlike(t, "cp", got, want)
}

func TestOpenFOAMElements(t *testing.T) {
	load := func(equation string, species ...string) (m *Mechanism, formulas string) {
		var names, thermo string
		for _, s := range species {
			name, rest, _ := strings.Cut(s, " ")
			weight, elements, _ := strings.Cut(rest, " ")
			names += " " + name
			thermo += fmt.Sprintf("%s { specie { molWeight %s; } thermodynamics { Cp 1000; Hf 0; } elements { %s } }\n", name, weight, elements)
		}
		reactions := edited(t, foamReactions, "H2 O2 H2O N2", names, "2H2 + O2 = 2H2O", equation)
		m = mustLoad(t, saved(t, "mech", reactions), Options{Thermo: saved(t, "thermo", thermo)})
		for _, s := range m.Species {
			for e, atoms := range s.Atoms {
				if atoms != 0 {
					formulas += fmt.Sprintf("%s%g", m.Elements[e].Symbol, atoms)
				}
			}
			formulas += " "
		}
		return m, strings.TrimSpace(formulas)
	}
	for _, c := range []struct {
		equation          string
		species           []string
		formulas, warning string
	}{
		{"CH2(S) = ch2", []string{"CH2(S) 14.03", "ch2 14.03", "NC7H16 100.2", "i-C3H7OH 60.1", "AR 39.95", "Co 28"}, "C1H2 C1H2 C7H16 C3H8O1 Ar1 C1O1", ""},
		{"fuel = 2H", []string{"fuel 2.016 H 2; O 0;", "H 1.008"}, "H2 H1", ""},
		{"O2 = 2O", []string{"O2 32", "O 16", "AIR 28.8"}, "O2 O1 ?3.6", `the elements of "AIR" are unknown`},
		{"wood + 1.05O2 = CO2 + 0.7H2O", []string{"wood 23.02", "O2 32", "CO2 44.01", "H2O 18.015"}, "C1H1.4O0.6 O2 C1O2 H2O1", ""},
		{"N2 = 2O", []string{"N2 32", "O 16"}, "O2 O1", ""},
		{"gas + O2 = 3CH4", []string{"gas 16.12", "O2 32", "CH4 16.04"}, "?2.015 O2 C1H4", `the elements of "gas" are unknown`},
		{"N2 = CO", []string{"N2 28", "CO 28"}, "N2 C1O1", "element N is out of balance"},
	} {
		m, formulas := load(c.equation, c.species...)
		checkAlike(t, c.equation, formulas, c.formulas)
		checkAlike(t, c.equation, len(m.UnknownSpecies()), strings.Count(c.formulas, "?"))
		checkWarned(t, m, c.warning)
	}
}

func TestOpenFOAMFindsItsFiles(t *testing.T) {
	properties := contents(t, foamCase+"/constant/"+propertiesFile)
	folder := savedCase(t, map[string]string{
		"reactions.gas":         `#include "reactions"`,
		propertiesFile + ".gas": edited(t, properties, "/reactions", "/reactions.gas", "<constant>/thermo", "constant/thermo"),
		"gas/" + propertiesFile: properties,
		"spare":                 `#include "reactions"`,
	})
	want := mustLoad(t, filepath.Join(folder, "reactions"), foamThermo)
	checkAlike(t, "other files", want.OtherFiles, []string{})
	for name, others := range map[string]string{
		"..":            propertiesFile + " reactions thermo",
		".":             propertiesFile + " reactions thermo",
		"gas":           "gas/" + propertiesFile + " reactions thermo",
		propertiesFile:  "reactions thermo",
		"reactions":     propertiesFile + " thermo",
		"reactions.gas": "reactions " + propertiesFile + ".gas thermo",
	} {
		m := mustLoad(t, filepath.Join(folder, name), Options{})
		checkSameChemistry(t, name, m, want)
		checkWarned(t, m, "")
		checkAlike(t, name, filepath.ToSlash(strings.ReplaceAll(strings.Join(m.OtherFiles, " "), folder+string(filepath.Separator), "")), others)
	}
	checkWarned(t, mustLoad(t, filepath.Join(folder, "spare"), Options{}), "the case has other reactions")

	t.Setenv("FOAM_CASE", filepath.Dir(folder))
	checkSameChemistry(t, "FOAM_CASE", mustLoad(t, saved(t, "properties", properties), Options{}), want)
}

func TestOpenFOAMWrongFileOrOption(t *testing.T) {
	properties := contents(t, foamCase+"/constant/"+propertiesFile)
	for want, edits := range map[string][]string{
		`"PengRobinsonGas", and only an ideal gas`: {"perfectGas", "PengRobinsonGas"},
		`"hTabulated" is not supported`:            {"janaf", "hTabulated"},
		"in CHEMKIN files":                         {"chemistryReader foamChemistryReader", `CHEMKINFile "chem.inp"`},
		"the case has no mechanism":                {"foamChemistryFile", "file"},
		`must have "foamChemistryThermoFile"`:      {"foamChemistryThermoFile", "file"},
		":14: there is no file":                    {"/reactions", "/none"},
	} {
		checkRefused(t, savedCase(t, map[string]string{propertiesFile: edited(t, properties, edits...)}), Options{}, want)
	}
	alone := saved(t, "mech.yaml", foamReactions)
	checkRefused(t, alone, Options{}, "give them with --thermo")
	checkRefused(t, alone, Options{Thermo: "missing"}, "missing: ")
	checkRefused(t, alone, Options{Thermo: alone}, "holds no OpenFOAM thermo data")
	checkRefused(t, alone, Options{Thermo: "testdata/forms.inp"}, "holds no OpenFOAM thermo data")
	checkRefused(t, foamCase, Options{Phase: "air"}, `no phase "air"`)
	checkRefused(t, foamThermo.Thermo, Options{}, "is OpenFOAM thermo data; give it with --thermo")
	checkTextRefused(t, "FoamFile { object controlDict; }", `neither "reactions" nor`)
}

func TestOpenFOAMLimits(t *testing.T) {
	doubling := func(format string) (text string) {
		for i := range 30 {
			text += fmt.Sprintf(format, i+1, i)
		}
		return text
	}
	files := map[string]string{"f0": "x 1;", "cycle": `#include "reactions"`}
	for i := range 40 {
		files[fmt.Sprint("f", i+1)] = strings.Repeat(fmt.Sprintf("#include \"f%d\"\n", i), 2)
	}
	for _, c := range [][2]string{
		{"with includes and macros expanded", "x0 1;" + doubling("x%d $x%d $x%[2]d;")},
		{"with includes and macros expanded", "x0 { a 1; }" + doubling("x%d { a { $x%d; } b { $x%[2]d; } }")},
		{"with includes and macros expanded", `#include "f25"`},
		{"more files than", `#include "f40"`},
		{"includes itself", `#include "cycle"`},
		{"nested deeper", strings.Repeat("a {", 100)},
		{"nested deeper", "x0 { a { a { a {} } } }" + doubling("x%d { a { $x%d; } }")},
		{"more regular expressions", strings.Repeat(`"a.*" 1;`, patternLimit.most+1)},
		{"the word or the text", "x " + strings.Repeat("a", tokenLength.most+1) + ";"},
		{"variables of the path", "x " + strings.Repeat("a", 100) + `; #include "` + strings.Repeat("$x", 100) + `"`},
	} {
		files["reactions"] = foamReactions + c[1]
		checkRefused(t, savedCase(t, files), Options{}, c[0])
	}
}
