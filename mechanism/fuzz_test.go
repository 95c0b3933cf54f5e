package mechanism

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

// checkOutcome holds a reader to its contract: a valid mechanism, or problems of one line each.
func checkOutcome(t *testing.T, data string, read func(*builder, source)) {
	m, err := build(Options{WarningsInError: true}, func(b *builder) { read(b, b.decode("testdata/fuzzed", strings.NewReader(data))) })
	if err == nil {
		if err := m.Validate(); err != nil {
			t.Fatalf("accepted, but: %v", err)
		}
		return
	}
	problems, _ := errors.AsType[Problems](err)
	if len(problems) == 0 {
		t.Fatalf("%v is not a list of problems", err)
	}
	for _, p := range problems {
		if p.File == "" || p.Message == "" || strings.Contains(p.Message, "\n") {
			t.Fatalf("malformed problem %+v", p)
		}
	}
}

func FuzzChemkin(f *testing.F) {
	f.Add(contents(f, "testdata/forms.inp"))
	f.Add("ELEM N D/2.014/ SPEC N2\n" + nasa9Entry)
	f.Add("ELEM N SPEC N2 N2+ 2N2\nTHERMO\n" + n2Header + "&\nN 2\n" + n2Last + "REAC KELV\nN2++N2=2N2+hv 1 0 0")
	f.Fuzz(func(t *testing.T, data string) {
		checkOutcome(t, data, func(b *builder, file source) { readChemkin(b, file, "") })
	})
}

func FuzzChemkinReactions(f *testing.F) {
	head := chemkinWith(f, "")
	f.Add(strings.TrimPrefix(contents(f, "testdata/forms.inp"), strings.TrimSpace(head)))
	f.Add("H2+M=2H+M 1.0D 03 0 0\nREV/1 0 0/ RORD/H 3/ N2/2/ DUP\n2H(+N2)&\n=>H2(+N2)+HV 1 0 0\nLOW/1 0 0/")
	f.Fuzz(func(t *testing.T, reactions string) {
		checkOutcome(t, head+reactions, func(b *builder, file source) { readChemkin(b, file, "") })
	})
}

func FuzzYAML(f *testing.F) {
	onlySpeciesFile := func(_, _ string) string { return "testdata/parts/species.yaml" }
	forms := contents(f, "testdata/forms.yaml")
	_, species, _ := strings.Cut(contents(f, "testdata/parts/species.yaml"), "\n")
	for _, phase := range []string{"gas", "extras", "subset", "modified", "isotope"} {
		f.Add(forms, phase)
	}
	f.Add(strings.ReplaceAll(forms, "parts/species.yaml/", "")+species, "")
	f.Add("phases: [{name: a, thermo: ideal-gas}]\nspecies: [{name: H, composition: {H: 1}, thermo: {model: constant-cp}}]", "")
	f.Fuzz(func(t *testing.T, data, phase string) {
		checkOutcome(t, data, func(b *builder, file source) { readYAML(b, file, phase, onlySpeciesFile) })
	})
}

// FuzzOpenFOAM takes the reactions and the thermo data from one text, which is a dictionary like any other.
func FuzzOpenFOAM(f *testing.F) {
	const included = "testdata/openfoam/efficiencies"
	f.Add(strings.Replace(contents(f, "testdata/openfoam/forms"), `"efficiencies"`, `"openfoam/efficiencies"`, 1) + contents(f, foamCase+"/constant/thermo"))
	f.Add(contents(f, "testdata/openfoam/dimer") + contents(f, "testdata/openfoam/dimer.thermo"))
	f.Add(`a { b 1; "c.*" (x $b); } d { $a; e $..a.b; #sinclude "<constant>/$HOME" } reactions {} species 1(d);`)
	f.Fuzz(func(t *testing.T, data string) {
		checkOutcome(t, data, func(b *builder, file source) {
			reader := newFoamReader(b, file, func(path string) bool { return path == filepath.FromSlash(included) })
			both := reader.parse(file)
			reader.readMechanism(both, both, reader.chosenModel(both))
		})
	})
}
