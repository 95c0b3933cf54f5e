package mechanism

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustLoad(t testing.TB, path string, o Options) *Mechanism {
	t.Helper()
	m, err := Load(path, o)
	must(t, err)
	must(t, m.Validate())
	return m
}

func contents(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// saved writes text to a file of the given name, and returns its path.
func saved(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// edited replaces the first of each old text by the new one that follows it.
func edited(t testing.TB, text string, oldNew ...string) string {
	t.Helper()
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			t.Fatalf("no %q to replace", oldNew[i])
		}
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	return text
}

// checkAlike compares numbers to rounding, and ignores how a mechanism was written.
func checkAlike(t *testing.T, what string, got, want any) {
	t.Helper()
	spelling := cmp.Options{cmpopts.IgnoreFields(Reaction{}, "Equation"), cmpopts.IgnoreFields(Mechanism{}, "Warnings")}
	if diff := cmp.Diff(want, got, spelling, cmpopts.EquateApprox(1e-13, 0), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%.3000s", what, diff)
	}
}

// checkRefused wants exactly one fault, whose text holds want.
func checkRefused(t *testing.T, path string, o Options, want string) {
	t.Helper()
	_, err := Load(path, o)
	if problems, _ := errors.AsType[Problems](err); len(problems) != 1 || !strings.Contains(err.Error(), want) {
		t.Errorf("got %.600v, want one fault with %q", fmt.Sprint(err), want)
	}
}

// checkTextRefused is checkRefused for a file whose name says nothing.
func checkTextRefused(t *testing.T, text, want string) {
	t.Helper()
	checkRefused(t, saved(t, "mech", text), Options{}, want)
}

func TestShippedMechanisms(t *testing.T) {
	for _, c := range []struct {
		file, phase        string
		species, reactions int
	}{{"h2o2", "", 10, 29}, {"gri30", "", 53, 325}, {"ndodecane-reitz", "nDodecane_IG", 100, 553}} {
		m := mustLoad(t, "../testdata/"+c.file+".yaml", Options{Phase: c.phase})
		checkAlike(t, c.file, []int{len(m.Species), len(m.Reactions), len(m.Warnings)}, []int{c.species, c.reactions, 0})
	}
	checkRefused(t, "../testdata/ndodecane-reitz.yaml", Options{},
		`"Redlich-Kwong", and only an ideal gas is supported; choose one with --phase: "nDodecane_IG"`)
}

func TestReportedFaults(t *testing.T) {
	paths, err := filepath.Glob("../testdata/cases/*/mech.*")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		if word, err := os.ReadFile(filepath.Join(filepath.Dir(path), "refuse.txt")); err == nil {
			checkRefused(t, path, Options{}, strings.TrimSpace(string(word)))
		} else {
			mustLoad(t, path, Options{})
		}
	}
}

func TestFormatsAgree(t *testing.T) {
	a, b := mustLoad(t, "testdata/forms.inp", Options{}), mustLoad(t, "testdata/forms.yaml", Options{})
	checkAlike(t, "species", a.Species, b.Species)
	checkAlike(t, "reactions", []int{len(a.Reactions), len(b.Reactions)}, []int{12, 12})
	for i, r := range a.Reactions {
		checkAlike(t, r.Equation, r, b.Reactions[i])
	}
}

func TestFilesSavedAgain(t *testing.T) {
	utf16 := func(text string) string {
		out, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return out
	}
	for path, comment := range map[string]string{"testdata/forms.inp": "!", "../testdata/h2o2.yaml": "#"} {
		text, want := contents(t, path), mustLoad(t, path, Options{})
		for name, variant := range map[string]string{
			"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
			"CR":              strings.ReplaceAll(text, "\n", "\r"),
			"BOM":             "\ufeff" + text,
			"UTF-16":          utf16(text),
			"Latin-1":         comment + " \xc5ngstr\xf6m \x15 \u2028 x\n" + text,
			"DOS end":         text + "\x1a",
			"no last newline": strings.TrimSpace(text),
			"blanks":          strings.ReplaceAll(text, "\n", "  \n\n"),
			"pasted":          strings.NewReplacer(" ", "\u00a0", "-0.", "\u22120.").Replace(text),
		} {
			// The name does not tell the format.
			checkAlike(t, path+" "+name, mustLoad(t, saved(t, "mech.txt", variant), Options{}), want)
		}
	}
}

func TestWrongFileOrOption(t *testing.T) {
	checkRefused(t, "testdata/missing.inp", Options{}, "testdata/missing.inp: ")
	checkRefused(t, "testdata", Options{}, "testdata: ")
	checkRefused(t, "testdata/forms.inp", Options{Thermo: "missing.dat"}, "missing.dat: ")
	checkRefused(t, "testdata/forms.inp", Options{Phase: "air"}, `no phase "air"`)
	checkRefused(t, "testdata/forms.yaml", Options{Phase: "air"}, `the file has "gas", "extras"`)
	checkRefused(t, "testdata/forms.yaml", Options{Thermo: "therm.dat"}, "CHEMKIN only")
	checkRefused(t, "testdata/parts/species.yaml", Options{}, `lacks "phases"`)
	checkTextRefused(t, " \n", "empty")
	checkTextRefused(t, "\nE\x00L\x00", ":2: the line holds a NUL")
}

func TestLimits(t *testing.T) {
	numbered := func(format string, n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	bomb := "phases: []\na: &a0 [" + strings.Repeat("1, ", 5000) + "]\nb: [" + strings.Repeat("*a0, ", 5000) + "]"
	for want, text := range map[string]string{
		"32 MiB":                           strings.Repeat("!", maxBytes+1),
		"500000 lines":                     strings.Repeat("\n", lineLimit.most+1),
		"line is longer":                   strings.Repeat("!", lineLength.most+1),
		"more sections":                    strings.Repeat("END\n", sectionLimit.most+1),
		"more elements":                    "ELEM " + numbered("X%d/1/ ", elementLimit.most+1),
		"needs ELEMENTS":                   "Elements " + numbered("word%d ", elementLimit.most+1),
		"more species":                     "SPEC\n" + numbered("S%d\n", speciesLimit.most+1),
		"more words in the lists":          "ELEM\n" + strings.Repeat("H H\n", wordLimit.most),
		"more thermo entries":              "ELEM H\nSPEC H\nTHERMO\n" + strings.Repeat("H\n", entryLimit.most+1),
		"lines are longer than":            chemkinWith(t, strings.Repeat("H+H+&\n", reactionLength.most/4)+"H=H 1 0 0"),
		"more reactions":                   chemkinWith(t, strings.Repeat("H=H 1 0 0\n", reactionLimit.most+1)),
		"equation is longer":               chemkinWith(t, strings.Repeat("H+", equationLength.most)+"H=H 1 0 0"),
		"reaction's lines":                 chemkinWith(t, "H=H 1 0 0\n"+strings.Repeat("H/1/\n", reactionLength.most)),
		"more PLOG entries":                chemkinWith(t, "H=H 1 0 0\n"+strings.Repeat("PLOG/1 1 0 0/\n", parameterLimit.most+1)),
		"more reactions than":              "phases:\n" + strings.Repeat("- equation:\n", reactionLimit.most+1),
		"nesting":                          "phases: " + strings.Repeat("[", 1000),
		"nesting is deeper":                "phases: &a [*a]",
		"values than the limit":            "phases: [\n" + strings.Repeat("1,1,1,1,1,1,1,1,\n", valueLimit.most/8+1),
		"values than the limit of 2000000": bomb,
		"more YAML aliases":                "a: &a 1\nphases: [" + strings.Repeat("*a,", aliasLimit.most+1) + "]",
	} {
		checkTextRefused(t, text, want)
	}
}

func TestEveryProblemInOnePass(t *testing.T) {
	path := saved(t, "m.inp", chemkinWith(t, "H+X=OH 1 0 0\nH2=H 1 0 0\nH2=2H 1 0 0\nDUP\nO2=2O 1 0 0\nLOW/1 0/"))
	_, err := Load(path, Options{WarningsInError: true})
	problems, _ := errors.AsType[Problems](err)
	var lines []int
	for _, p := range problems {
		lines = append(lines, p.Line-firstReactionLine)
	}
	checkAlike(t, fmt.Sprint(err), lines, []int{0, 1, 2, 5})

	_, err = Load(saved(t, "m.inp", chemkinWith(t, strings.Repeat("H+X=OH 1 0 0\n", 2*maxRefusals))), Options{})
	if problems, _ = errors.AsType[Problems](err); len(problems) != maxRefusals+1 {
		t.Errorf("%d problems, want %d and a last line", len(problems), maxRefusals)
	}
}

func TestSpeciesIndex(t *testing.T) {
	m := &Mechanism{Species: []Species{{Name: "CO"}, {Name: "Co"}, {Name: "nC7H16"}}}
	for name, want := range map[string]string{
		"Co": "1 <nil>", "NC7H16": "2 <nil>", "co": "could be CO or Co", "C7H16": "(nearest: nC7H16, ",
	} {
		if got := fmt.Sprint(m.SpeciesIndex(name)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestValidate(t *testing.T) {
	for want, damage := range map[string]func(*Mechanism){
		"no species":       func(m *Mechanism) { m.Species = nil },
		"weight":           func(m *Mechanism) { m.Species[0].Weight = math.NaN() },
		"count of atoms":   func(m *Mechanism) { m.Species[0].Atoms = nil },
		"do not rise":      func(m *Mechanism) { m.Species[0].Thermo[0].TMax = 9000 },
		"out of range":     func(m *Mechanism) { m.Reactions[1].Collider.Efficiencies[0].Species = 8 },
		"listed twice":     func(m *Mechanism) { m.Reactions[0].Reactants[0] = m.Reactions[0].Reactants[1] },
		"not a rate form":  func(m *Mechanism) { m.Reactions[0].Rate = &Arrhenius{} },
		"<nil> is not":     func(m *Mechanism) { m.Reactions[0].Rate = nil },
		"} is not a rate":  func(m *Mechanism) { m.Reactions[0].Rate = struct{ Arrhenius }{} },
		"not a broadening": func(m *Mechanism) { m.Reactions[2].Rate = Falloff{Broadening: &Troe{}} },
		"needs a collider": func(m *Mechanism) { m.Reactions[2].Collider = nil },
		"reverse rate":     func(m *Mechanism) { m.Reactions[2].ReverseRate = &Arrhenius{} },
		"needs a pressure": func(m *Mechanism) { m.Reactions[5].Rate = Plog{} },
		"full matrix":      func(m *Mechanism) { m.Reactions[6].Rate.(Chebyshev).Coefficients[1] = nil },
		"linear-Burke":     func(m *Mechanism) { m.Reactions[0].Rate = LinearBurke{} },
	} {
		m := mustLoad(t, "testdata/forms.inp", Options{})
		damage(m)
		if err := m.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReadGivesWhatLoadGives(t *testing.T) {
	const path = "testdata/forms.yaml" // it names a file beside it
	got, err := Read(path, strings.NewReader(contents(t, path)), Options{})
	if err != nil || !reflect.DeepEqual(got, mustLoad(t, path, Options{})) {
		t.Errorf("another mechanism, or %v", err)
	}
}
