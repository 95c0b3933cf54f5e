package mechanism

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
)

// The species of forms.inp, and the line that follows its REACTIONS.
const (
	h2, o2, h, o, oh, ho2, h2o, n2 = 0, 1, 2, 3, 4, 5, 6, 7

	firstReactionLine = 41
)

// chemkinWith returns forms.inp with other reactions.
func chemkinWith(t testing.TB, reactions string) string {
	head, _, _ := strings.Cut(contents(t, "testdata/forms.inp"), "REACTIONS")
	return head + "REACTIONS\n" + reactions + "\n"
}

func loadChemkin(t *testing.T, text string) *Mechanism {
	t.Helper()
	return mustLoad(t, saved(t, "m.inp", text), Options{})
}

func TestChemkinReactions(t *testing.T) {
	const kelvinsPerCal = 4184 / GasConstant
	atoms, molecule := []Term{{h, 2}}, []Term{{h2, 1}}
	one := Arrhenius{A: 1}
	for text, want := range map[string]Reaction{
		"h + H => h2 1.0D 03 .5 1.5+3": {Reactants: atoms, Products: molecule, Rate: Arrhenius{1, 0.5, 1500 * kelvinsPerCal}},
		"2 H&\n<=>H2+0.0O2 1e3 0 0":    {Reactants: atoms, Products: molecule, Reversible: true, Rate: one},
		"H2=2H+hv 1 0 0":               {Reactants: molecule, Products: atoms, Rate: one},
		"H2=2H 1 0 0\nREV/0 0 0/":      {Reactants: molecule, Products: atoms, Rate: one},
		"H2=>2H 1 0 1\nunits /evol/":   {Reactants: molecule, Products: atoms, Rate: Arrhenius{1, 0, 11604.518121550082}},
		"H2+m=2H+m 1e3 0 0\nREV/1e9 1, 0/ RORD/H 3/ N2/2/": {
			Reactants: molecule, Products: atoms, Reversible: true, Rate: one, ReverseRate: &Arrhenius{1, 1, 0},
			ReverseOrders: []Term{{h, 3}}, Collider: &Collider{1, []Term{{n2, 2}}},
		},
		"H2=2H 1e3 0 0\nFORD/N2 1/ RORD/N2 1/": {
			Reactants: molecule, Products: atoms, Reversible: true, Rate: one,
			Orders: []Term{{n2, 1}}, ReverseOrders: []Term{{n2, 1}},
		},
		"2H( + N2 )=>H2(+N2) 1e3 0 0\nLOW/1e6 0 0/\nTROE/0.5 -1e-310 -9/": {
			Reactants: atoms, Products: molecule, Collider: &Collider{0, []Term{{n2, 1}}},
			Rate: Falloff{Low: one, High: one, Broadening: Troe{0.5, 0, -9, 0}},
		},
		"2H=>H2 1 0 0\nCHEB/1 1 8/": {
			Reactants: atoms, Products: molecule, Rate: Chebyshev{300, 2500, 101.325, 10132500, [][]float64{{5}}},
		},
	} {
		checkAlike(t, text, loadChemkin(t, chemkinWith(t, text)).Reactions, []Reaction{want})
	}
}

func TestChemkinUnitKeywords(t *testing.T) {
	for keywords, want := range map[string]Arrhenius{
		"":                      {1e-3, 0, 4184 / GasConstant},
		"kcal/mole mole":        {1e-3, 0, 4184e3 / GasConstant},
		"MOLEC JOULES/MOLE":     {6.02214076e20, 0, 1e3 / GasConstant},
		"KJOU MOLES MAXSP=8":    {1e-3, 0, 1e6 / GasConstant},
		"MOLECULES KELVINS ! x": {6.02214076e20, 0, 1},
	} {
		text := edited(t, chemkinWith(t, "2H=H2 1 0 1"), "REACTIONS", "REAC "+keywords)
		checkAlike(t, keywords, loadChemkin(t, text).Reactions[0].Rate, want)
	}
	checkTextRefused(t, edited(t, chemkinWith(t, ""), "REACTIONS", "REAC JOULES/KMOL"), "JOULES/KMOL")
}

func TestChemkinNames(t *testing.T) {
	for _, name := range []string{"2H", "1-HO2", "1.3-X", "H+O2", "HO2+", "H=O2", "O2(+)", "X(1,N)*#:&'", "ENDO", "TRANS-X", "LOW", "Å"} {
		padded := name + strings.Repeat(" ", 12-len([]rune(name)))
		text := edited(t, chemkinWith(t, strings.ReplaceAll(
			"@+@=H2+2O2 1 0 0\nO2 + H(+@)=>@(+@) 1 0 0\nLOW/1 0 0/\n2@+M<=>2OH+O2+M 1 0 0\n@/2/", "@", name)),
			" HO2 ", " "+name+" ", "HO2         ", padded)
		r := loadChemkin(t, text).Reactions
		checkAlike(t, name, [][]Term{r[0].Reactants, r[1].Products, r[1].Collider.Efficiencies, r[2].Reactants, r[2].Collider.Efficiencies},
			[][]Term{{{ho2, 2}}, {{ho2, 1}}, {{ho2, 1}}, {{ho2, 2}}, {{ho2, 2}}})
	}
}

func TestChemkinRefusals(t *testing.T) {
	const falloff = "2H(+M)=H2(+M) 1 0 0\n"
	for text, want := range map[string]string{
		"H+CH3=H2 1 0 0":                                `:41: "H+CH3=H2": undeclared species "CH3"`,
		"2H(+AR)=H2(+AR) 1 0 0":                         `undeclared species "AR"`,
		"2H+M=H2+M 1 0 0\nAR/1/":                        `:42: an efficiency is given for the undeclared species "AR"`,
		"2H=H2 1 0 0\nFORD/AR 1/":                       `undeclared species "AR"`,
		"2H=H2 1 0":                                     "three numbers",
		"2H=H2 1,5 0 0":                                 "three numbers",
		"2H=H2 NaN 0 0":                                 "three numbers",
		"2H<=H2 1 0 0":                                  "not understood",
		"2H=H2=2H 1 0 0":                                "exactly one",
		"2H=H2 1 0 0\nsee note":                         `:42: the line is not understood: "see note"`,
		"2H=H2 1 0 0\nEND\nO2=2O 1 0 0":                 ":43: \"O2=2O 1 0 0\" is outside any section",
		"2.001H=H2 1 0 0":                               "element H is out of balance",
		"2H+M=H2 1 0 0":                                 "different third bodies",
		"H2+HV=2H 1 0 0":                                "photolysis",
		"2H=H2 1 0 0\nLT/1 2/":                          "Landau-Teller",
		"2H=H2 1 0 0\nTDEP/H/":                          "electron or species temperature",
		"2H=H2 1 0 0\nN2/2/":                            "efficiencies need",
		"2H=H2 1 0 0\nLOW/1 0 0/":                       "LOW needs",
		"2H=H2 1 0 0\nFORD/H 1/":                        "depend on the units",
		"2H=>H2 1 0 0\nREV/1 0 0/":                      "irreversible",
		falloff:                                         "needs LOW or HIGH",
		falloff + "LOW/1 0 0/ LOW/2 0 0/":               "twice",
		falloff + "LOW/1 0 0/ TROE/1 2/":                "3 or 4",
		falloff + "LOW/-1 0 0/":                         "differ in sign",
		falloff + "LOW/1 0 0/ PLOG/1 1 0 0/":            "cannot be combined",
		falloff + "LOW/1 0 0/ REV/1 0 0/":               "REV is not supported",
		falloff + "CHEB/2 2 1 2 3/":                     "as many coefficients",
		"2H=H2 1 0 0\nPLOG/0 1 0 0/":                    "pressures must be positive",
		"2H=H2 1 0 0\nPLOG/1 1 0 0/ PLOG/2 -1 0 0/":     "positive sum",
		"2H=H2 1 0 0\nPLOG/1 1500 0 0/\nPLOG/1 -1 1 0/": "positive sum",
		// (T − 1234)² − 1 is negative in a band of 2 K only.
		"2H=H2 1 0 0\nPLOG/1 1 2 0/ PLOG/1 -2468 1 0/ PLOG/1 1522755 0 0/": "positive sum at 1234 K",
		"2H=H2 1 0 0\nH+H=>H2 1 0 0":                                       `:42: "H+H=>H2" is an unmarked duplicate of "2H=H2" at line 41`,
		"2H=H2 1 0 0\nH2=>2H 1 0 0\nDUP":                                   `:41: "2H=H2" is an unmarked duplicate`,
		"SITE/PT/ SDEN/2.7E-9/\nPT(S)\nEND":                                "surface chemistry",
	} {
		checkTextRefused(t, chemkinWith(t, text), want)
	}
}

func TestDistinctReactionsAreNotDuplicates(t *testing.T) {
	m := loadChemkin(t, chemkinWith(t, `2H=>H2 1 0 0
		H2=>2H 1 0 0
		2H+M=H2+M 1 0 0
		2H+N2=H2+N2 1 0 0
		2H(+M)=H2(+M) 1 0 0
		LOW/1 0 0/
		2H(+N2)=H2(+N2) 1 0 0
		LOW/1 0 0/
		2O=O2 1 0 0
		REV/0 0 0/
		O2=>2O 1 0 0`))
	checkAlike(t, "reactions and warnings", []int{len(m.Reactions), len(m.Warnings)}, []int{8, 0})
}

const (
	n2Header = "N2                      N   2               G   300.000  5000.000 1000.00      1"
	n2Last   = " 5.64151500E-09-2.44485400E-12-1.02089990E+03 3.95037200E+00                   4\n"
)

func n2Entry(t *testing.T) string {
	text := chemkinWith(t, "")
	return text[strings.Index(text, n2Header) : strings.Index(text, n2Last)+len(n2Last)]
}

func TestChemkinSpellingsOfOneFile(t *testing.T) {
	text := contents(t, "testdata/forms.inp")
	want := loadChemkin(t, text)
	for name, variant := range map[string]string{
		"no END":           strings.ReplaceAll(text, "END", ""),
		"short keywords":   edited(t, text, "ELEMENTS", "elem", " END\nSPECIES", " end spec", " OH", "\nSPEC OH", "THERMO ALL", "ther"),
		"transport":        edited(t, text, "REACTIONS", "TRANSPORT\nH2 1 38.0 2.92 0.0 0.79 280.0\nREACTIONS"),
		"own weight":       edited(t, text, " N END", " N / 14.007 / END"),
		"no card numbers":  regexp.MustCompile(`(?m) +[1-4]$`).ReplaceAllString(text, ""),
		"no default range": edited(t, text, "   300.000  1000.000  5000.000\n", ""),
		"tabs":             edited(t, text, "N2                      N", "N2\t\t\tN"),
		"blank Tmid":       edited(t, text, "5000.000 1000.00      1", "5000.000              1"),
		"blank exponent":   edited(t, text, "2.92664000E+00", "2.92664000D 00"),
		"15th coefficient": edited(t, text, "3.95037200E+00               ", "3.95037200E+00 1.00000000E+00"),
		"fifth element":    edited(t, text, n2Header, "n2                      N  1.    0   00     G   300.000  5000.000 1000.00N   1 1"),
		"continued header": edited(t, text, n2Header, strings.Replace(n2Header, "N   2", "     ", 1)+"&\nH 0 &\nN 2"),
		"wide composition": edited(t, text, n2Header, strings.Replace(n2Header, "N   2", "     ", 1)+"N        2"),
	} {
		got := loadChemkin(t, variant)
		checkAlike(t, name, got, want)
		checkAlike(t, fmt.Sprint(name, got.Warnings), len(got.Warnings), 0)
	}
}

func TestChemkinWarnings(t *testing.T) {
	text, entry := chemkinWith(t, "2H+M=H2+M 1 0 0\nN2/2/"), n2Entry(t)
	want := loadChemkin(t, text)
	for warning, variant := range map[string]string{
		"declared again":       edited(t, text, "N2 END", "N2 H2 END"),
		"another thermo entry": edited(t, text, entry, entry+edited(t, entry, "2.92", "9.92")),
		"unused thermo entry":  edited(t, text, entry, edited(t, entry, "N2", "X2", "2.92", "?.92")+entry),
		"no thermo entry":      edited(t, text, entry, entry+n2Last),
		"the default, 1000 K":  edited(t, text, "5000.000 1000.00      1", "5000.000  A  28.01348 1"),
		"has no twin":          text + "DUP",
		"the last counts":      edited(t, text, "N2/2/", "N2/3/ N2/2/"),
		"outside any section":  "Hydrogen, version 2\n" + text,
	} {
		got := loadChemkin(t, variant)
		checkAlike(t, warning, got, want)
		checkWarning(t, got, warning)
	}
	checkWarning(t, loadChemkin(t, edited(t, text, "-9.22797700E+02", "-9.02797700E+02")), `enthalpy of "N2" jumps`)
}

func checkWarning(t *testing.T, m *Mechanism, want string) {
	t.Helper()
	if len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0].Message, want) {
		t.Errorf("got %v, want one warning with %q", m.Warnings, want)
	}
}

func TestChemkinThermoRefusals(t *testing.T) {
	text, entry := chemkinWith(t, "2H+N2=H2+N2 1 0 0"), n2Entry(t)
	for want, variant := range map[string]string{
		`:4: species "N2" has no thermo data`: edited(t, text, entry, ""),
		"2 of its 3 lines":                    edited(t, text, n2Last, ""),
		":36: the thermo data of \"N2\"":      edited(t, text, " 2.92664000E+00", "  2.92664000E+00"),
		"columns 46-60":                       edited(t, text, n2Last, n2Last[:59]+"\n"),
		"is numbered 3":                       edited(t, text, "E-15    2\n-9.227", "E-15    3\n-9.227"),
		`undeclared element "N"`:              edited(t, text, " N END", " END"),
		"needs a positive atomic weight":      edited(t, text, " N END", " N XX END"),
		"could be meant":                      edited(t, text, "N2 END", "N2 Xy END", entry, entry+edited(t, entry, "N2", "XY")+edited(t, entry, "N2", "xy")),
	} {
		checkTextRefused(t, variant, want)
	}
}

func TestEmbeddedThermoGoesFirst(t *testing.T) {
	text, entry := chemkinWith(t, ""), n2Entry(t)
	start, end := strings.Index(text, "THERMO"), strings.Index(text, "REACTIONS")
	library := Options{Thermo: saved(t, "therm.dat", edited(t, text[start:end], "2.92664", "9.92664"))}
	both := mustLoad(t, saved(t, "m.inp", text[:start]+"THERMO\n"+entry), library)
	checkAlike(t, "both", both, loadChemkin(t, text))
	checkTextRefused(t, text[:start], "--thermo")
}

const nasa9Entry = `THERMO NASA9
    200.00   1000.00   6000.00  20000.     9/09/04
N2                Made up.
 2 test   N   2.00    0.00    0.00    0.00    0.00 0   28.0134000          0.000
    200.000   1000.0007 -2.0 -1.0  0.0  1.0  2.0  3.0  4.0  0.0         8670.104
 1.000000000D+00-2.000000000D+00 3.000000000D+00 4.000000000D-04 5.000000000D-08
 6.000000000D-12 7.000000000D-16                 8.000000000D+02-9.000000000D+01
   1000.000   6000.0007 -2.0 -1.0  0.0  1.0  2.0  3.0  4.0  0.0         8670.104
 0.000000000D+00 0.000000000D+00 3.500000000D+00 0.000000000D+00 0.000000000D+00
 0.000000000D+00 0.000000000D+00 0.000000000D+00 1.000000000D+00 2.000000000D+00
END
`

func TestChemkinNASA9(t *testing.T) {
	text := edited(t, chemkinWith(t, ""), n2Entry(t), "", "REACTIONS", nasa9Entry+"REACTIONS")
	fits := loadChemkin(t, text).Species[n2].Thermo
	checkAlike(t, "fits", fits, []ThermoFit{
		{200, 1000, [9]float64{1, -2, 3, 4e-4, 5e-8, 6e-12, 7e-16, 800, -90}},
		{1000, 6000, [9]float64{2: 3.5, 7: 1, 8: 2}},
	})
	if fits[0].TMax != math.Nextafter(1000, 0) {
		t.Errorf("the lower fit ends at %v, so it takes the boundary", fits[0].TMax)
	}
	checkTextRefused(t, edited(t, text, "   1000.000   6000", "   1100.000   6000"), "next starts at 1100")
}
