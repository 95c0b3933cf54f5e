package mechanism

import (
	"fmt"
	"strings"
	"testing"
)

// checkIrregular wants the mechanism that a regular spelling gives, and a warning.
func checkIrregular(t *testing.T, what string, got, want *Mechanism, warning string) {
	t.Helper()
	checkAlike(t, what, got.Reactions, want.Reactions)
	checkAlike(t, what, got.Species, want.Species)
	if !strings.Contains(fmt.Sprint(got.Warnings), warning) {
		t.Errorf("%s: got %v, want a warning with %q", what, got.Warnings, warning)
	}
}

const regularFalloff = "2H(+M)=H2(+M) 1 0 0\nLOW/1 2 3/\nTROE/0.5 1 2/\nH2/2/ N2/3/\nFORD/O 1/ RORD/O 1/\nDUP\n"

func TestIrregularAuxiliaryLines(t *testing.T) {
	want := loadChemkin(t, chemkinWith(t, regularFalloff))
	const slash, stray, remark = "closing slash", "stray slash", "remark"
	for _, c := range [][3]string{
		{"N2/3/", "N2 / 3", slash},
		{"H2/2/", "H2/2", slash},
		{"3/\nTROE", "3\nTROE", slash},
		{"3/\nTROE", "3.0E 00 TROE", slash},
		{"1 2/\nH2", "1, 2\nH2", slash},
		{"N2/3/\n", "N2/3 ", slash},
		{"O 1/ RORD/O 1/\nDUP", "O 1 RORD/O 1 DUP", slash},
		{"N2/3/", "N2/3 estimated", slash},
		{"H2/2/ N2/3/", "H2/2, N2/3;", slash},
		{"2 3/", "2 3/ Jan 2003", remark},
		{"H2/2/ N2/3/", "H2/2// N2/3/ /", stray},
		{"H2/2/ N2/3/", "H2/2/, N2/3/;", stray},
		{"2 3/", "2 3/ low pressure limit in N2, cm6/mol2/s", remark},
		{"2 3/", "2 3/ Troe 2000", remark},
		{"2 3/", "2 3/N2", remark},
		{"1 2/", "1 2/ Fc = 0.5 at 300 K", remark},
		{"N2/3/", "N2/3/ 86TSA/HAM", remark},
		{"N2/3/", "N2/3/ 12/03/1999", remark},
		{"N2/3/", "N2/3/ H2/O2/N2 flames", remark},
		{"N2/3/", "N2/3/ # [12], p. 3", remark},
		{"N2/3/", "N2/3/ // estimated", remark},
		{"DUP", "DUP so that k = k1 + k2", remark},
		{"1 0 0", "1 0 0 Smith 1999", remark},
		{"1 0 0\n", "1 0 0 ", "no twin"},
	} {
		checkIrregular(t, c[1], loadChemkin(t, chemkinWith(t, edited(t, regularFalloff, c[0], c[1]))), want, c[2])
	}
}

func TestDataAreNeverTakenForARemark(t *testing.T) {
	const either = "may be data or a remark"
	for _, c := range [][3]string{
		{"N2/3/", "N2 3", `:44: "N2 3" ` + either},
		{"N2/3/", "N2 3/", either},
		{"N2/3/", "and N2/3/", either},
		{"N2/3/", "and N2/3", either},
		{"N2/3/", "and AR/3/", either},
		{"N2/3/", "N2/3/ jan/1 2/", "not supported"},
		{"N2/3/", "AR/3", "undeclared species"},
		{"N2/3/", "N2/l.5/", "not a number"},
		{"N2/3/", "N2/", "not understood"},
		{"1 2/", "1 2/ 3000", either},
		{"1 2/", "1 2 O.5E3/", "not a number"},
		{"1 2/", "1 2 3OOO", "not a number"},
		{"2 3/", "2 3/ (kcal/mol)", either},
		{"3/\nTROE/0.5 1 2/", "3/ TROE 0.5 1 2", either},
		{"3/\nTROE", "3/ TORE", "not understood"},
		{"1 0 0", "1 0 0 KCAL", either},
		{"1 0 0", "1 0 1.5 E3", "three numbers"},
		{"DUP", "UNITS /mole/", ":46: UNITS /MOLE/ means molecules to CHEMKIN and moles to Cantera"},
		{"DUP", "UNITS /KCAL/MOLE MOLE/", "write MOLECULES or MOLES"},
	} {
		checkTextRefused(t, chemkinWith(t, edited(t, regularFalloff, c[0], c[1])), c[2])
	}
}

func TestEfficiencyOfANamedThirdBody(t *testing.T) {
	const bracketed, explicit = "2H(+N2)=H2(+n2) 1 0 0\nLOW/1 0 0/\n", "2H+N2=H2+N2 1 0 0\n"
	for _, c := range [][2]string{{bracketed, "n2/1/"}, {bracketed, "H2/0/ N2/1/"}, {explicit, "N2/1.0/ O2/0/"}, {"3H=H2+H 1 0 0\n", "H/1/"}} {
		checkIrregular(t, c[0]+c[1], loadChemkin(t, chemkinWith(t, c[0]+c[1])), loadChemkin(t, chemkinWith(t, c[0])), "names its third body")
	}
	checkAlike(t, "scaled", loadChemkin(t, chemkinWith(t, bracketed+"N2/0.7/")).Reactions[0].Collider, &Collider{0, []Term{{n2, 0.7}}})
	for text, want := range map[string]string{
		bracketed + "H2O/12/": "not its third body", explicit + "N2/2/": "part of A already", "2H=H2 1 0 0\nN2/0/": "efficiencies need",
	} {
		checkTextRefused(t, chemkinWith(t, text), want)
	}
}

func TestNotesOutsideSections(t *testing.T) {
	text := chemkinWith(t, "2H=H2 1 0 0\nEND")
	want := loadChemkin(t, text)
	for _, notes := range []string{
		"01/AAA - Report 12/345/6, with k2/k3 = 0.6 and 0.4 kcal/mol.",
		"H2/O2 rates: 2H=H2 was refitted\nk = 1.0E13 0.0 0.0\n300.0 K is the lowest\nDuplicate entries are gone",
		"Reactions 3 and 4 are new.\nSpecies names follow the paper, and in the end the reactions too.\nThermo data are from Burcat.",
		"O2=2O  Smith et al., 2001, 12, 345\nO2=2O 1999\nH2O/16.25/ in the original",
		"REACTIONS\n1. From a review\nSPECIES NAMES ARE NEW\nTransport data are elsewhere\nSite of the authors\nElements as usual\nEnd",
	} {
		checkIrregular(t, notes, loadChemkin(t, text+notes), want, "outside any section")
	}
	checkIrregular(t, "a full stop", loadChemkin(t, strings.TrimSpace(text)+".\nSources"), want, "outside any section")
	checkIrregular(t, "a title", loadChemkin(t, "Reaction mechanism for H2/O2\nThermo by Burcat\n"+text), want, "outside any section")
	checkIrregular(t, "between", loadChemkin(t, edited(t, text, "THERMO", "-----\nThe fits follow, in cal/mol\nTHERMO")), want, "outside any section")
	for _, data := range []string{"Notes\nO2=2O 1 0 0", "O2=2X 1 0 0", "REACTIONS\nO2->2O 1 0 0", "O2 = 2O 1 0", "N2/2/", "LOW/1 0 0", "FORD/H 1/", "DUP", "Transport notes\nO2=2O 1 0 0", n2Last} {
		checkTextRefused(t, text+data, "outside any section")
	}
	checkTextRefused(t, edited(t, text, "THERMO", "AR HE\nTHERMO"), "outside any section")
	late := loadChemkin(t, edited(t, text, " N2 END", " END")+"SPECIES N2 END\nReactions\nO2=2O 1 0 0")
	checkAlike(t, "late sections", []int{len(late.Species), len(late.Reactions)}, []int{8, 2})
}

func TestRatesThatAreReadWithAWarning(t *testing.T) {
	const plog, falloff = "2H=H2 1 0 0\nPLOG/1 1 0 0/\n", "2H(+M)=H2(+M) 1 0 0\nLOW/1 0 0/\n"
	for text, want := range map[string]string{
		plog + "H2=2H 1 0 0":                            "the two add up",
		plog + "DUP\n2H=H2 1 0 0\nCHEB/1 1 8/":          "the two add up",
		falloff + falloff + "TROE/0.5 1 2/":             "the two add up",
		plog + "PLOG/0.1 0 0 0/":                        "0.1 atm is zero",
		plog + "PLOG/1 -1 0 0/":                         "1 atm is zero",
		plog + "PLOG/1 -500 -1 0/":                      "negative sum around 300 K",
		plog + "PLOG/1 -2.5e-4 1 0/":                    "negative sum around 5000 K",
		plog + "DUP\n2H=H2 1 0 0\nPLOG/1 -0.5 0 0/ DUP": "taken off",
		plog + "N2/2/":                                  "is ignored",
	} {
		checkWarning(t, loadChemkin(t, chemkinWith(t, text)), want)
	}
	checkTextRefused(t, chemkinWith(t, "2H=H2 1 0 0\nDUP\n"+plog+"DUP\n"+plog), "unmarked duplicate")
	checkTextRefused(t, chemkinWith(t, "2H=H2 1 0 0\nPLOG/1 -1 0 0/"), "no duplicate makes up")
}

func loadOddity(t *testing.T, name string, oldNew ...string) *Mechanism {
	t.Helper()
	return mustLoad(t, savedOddity(t, name, oldNew...), Options{})
}

func savedOddity(t *testing.T, name string, oldNew ...string) string {
	t.Helper()
	return saved(t, "m.yaml", edited(t, contents(t, "../testdata/oddities/"+name+"/mech.yaml"), oldNew...))
}

func TestTheTypeOfAYAMLReactionDecides(t *testing.T) {
	const name, troe, sri = "yaml-lindemann-with-troe-key", "Troe: {A: 0.55, T3: 40, T1: 9.0e+04}", "SRI: {A: 1, B: 2, C: 3}"
	checkIrregular(t, "Lindemann", loadOddity(t, name, troe, sri), loadOddity(t, name, troe, ""), "SRI is ignored")
	checkIrregular(t, "SRI", loadOddity(t, name, "Lindemann", "SRI\n  "+sri), loadOddity(t, name, "Lindemann", "falloff", troe, sri), "Troe is ignored")
	checkIrregular(t, "elementary", loadOddity(t, name, "15100}", "15100}\n  rate-constants: []"), loadOddity(t, name), "type is elementary")
	checkRefused(t, savedOddity(t, name, "Lindemann", "Tsang"), Options{}, `lacks "Tsang"`)
}

// The weights are those of Cantera 3.2, except that it refuses an unlisted element of the file's own.
func TestAnElementsDefinitionCountsIfThePhaseListsIt(t *testing.T) {
	const name, phase = "yaml-elements-section-unlisted", "  kinetics: gas"
	for i, c := range []struct {
		edits []string
		want  float64
	}{
		{nil, 15.999},
		{[]string{phase, phase + "\n  elements: [H, O, Ar]"}, 17.999},
		{[]string{phase, phase + "\n  elements: [H, O, Ar]", "symbol: O", "symbol: o"}, 15.999},
		{[]string{phase, phase + "\n  elements: [{default: [H, O, Ar]}]"}, 15.999},
	} {
		checkAlike(t, fmt.Sprint(i), loadOddity(t, name, c.edits...).Species[o].Weight, c.want)
	}
	checkAlike(t, "no standard weight", loadOddity(t, name, "symbol: O", "symbol: Xx", "{Ar: 1}", "{Xx: 1}").Species[7].Weight, 17.999)
}

func TestLinearBurkeEigenvalues(t *testing.T) {
	const name, ofM, ofArgon = "yaml-linear-burke-eig0", "eig0: {A: 4.0e-03, b: -0.5, Ea: 200}", "eig0: {A: 2.4e-03, b: -0.5, Ea: 200}"
	want := loadOddity(t, name, ofM, "", "eig0: {A: 2.0e-02, b: -0.375, Ea: 50}", "eps: [5, 0.125, -150]", ofArgon, "efficiency: [0.6, 0, 0]")
	checkAlike(t, "ratios", loadOddity(t, name), want)
	checkAlike(t, "negative", loadOddity(t, name, "A: 4.0e-03", "A: -4.0e-03", "A: 2.0e-02", "A: -2.0e-02", "A: 2.4e-03", "A: -2.4e-03"), want)
	checkRefused(t, savedOddity(t, name, ofArgon, ofArgon+"\n    efficiency: [1, 0, 0]"), Options{}, "both eig0 and")
	checkRefused(t, savedOddity(t, name, ofM, "", ofArgon, "efficiency: [1, 0, 0]"), Options{}, "beside the eig0 of M")
}
