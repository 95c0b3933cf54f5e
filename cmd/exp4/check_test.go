package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/mechanism"
)

func TestCheckReportsSizeWarningsAndFastRates(t *testing.T) {
	m, err := mechanism.Load("../../testdata/gri30.yaml", mechanism.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m.Warnings = []mechanism.Problem{{File: "gri30.yaml", Line: 7, Message: "odd"}}
	m.Reactions[2].Rate = mechanism.Arrhenius{A: 1e15}
	got := checkReport(m)
	for _, want := range []string{
		"gri30.yaml:7: warning: odd\n",
		"reaction 3, " + m.Reactions[2].Equation + ": the forward rate is ",
		"phase gri30: 5 elements, 53 species, 325 reactions\nok, with 1 warning and ",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestCheckListsEveryProblemOfARefusedFile(t *testing.T) {
	text, err := os.ReadFile("../../testdata/cases/wrong-arrow/mech.inp")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "mech.inp")
	more := strings.NewReplacer("O+H2=H+OH", "O+H2=H+CH", "H2O N2\n", "H2O N2 H2\n").Replace(string(text))
	if err := os.WriteFile(path, []byte(more), 0o600); err != nil {
		t.Fatal(err)
	}
	err = new(check).run(t.Context(), nil, []string{path})
	if !errors.Is(err, exp4.ErrInput) {
		t.Fatalf("got %v, want bad input", err)
	}
	for _, want := range []string{"mech.inp:6: warning: ", `mech.inp:46: "O+H2=H+CH": undeclared species "CH"`, `mech.inp:50: "HO2+OH->`} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in:\n%v", want, err)
		}
	}
}
