package mechanism

import (
	"strings"
	"testing"
)

func TestOtherFormatsGetOneMessage(t *testing.T) {
	whole := contents(t, "testdata/forms.inp")
	thermo := whole[strings.Index(whole, "THERMO"):strings.Index(whole, "REACTIONS")]
	const transport = "! Lennard-Jones\nH2  1  38.000  2.920  0.000  0.790  280.000\nO2  1  107.4  3.458  0  1.6  3.8 ! x\n"
	for want, text := range map[string]string{
		"gzip":              "\x1f\x8b\x08\x00",
		"zip archive":       "PK\x03\x04\x14\x00",
		"PDF":               "%PDF-1.7\n",
		"HTML":              "\n<!DOCTYPE html>\n<pre>\n" + strings.ReplaceAll(whole, ">", "&gt;") + "</pre>",
		"RTF":               "{\\rtf1\\ansi\n" + strings.ReplaceAll(whole, "\n", "\\par\n"),
		"ctml2yaml":         "<?xml version=\"1.0\"?>\n<ctml>\n<phase/>\n</ctml>",
		"an XML file":       "<?xml version=\"1.0\"?>\n<experiment/>",
		"cti2yaml":          "# Species and reactions\nunits(length='cm')\nideal_gas(name='gas',\n elements = 'H O',\n species = 'H2 O2',\n reactions = 'all')\n",
		"FlameMaster":       "Let allowed atoms be O, H.\n1f: O2 + H -> OH + O { a = 2.0E+14 n = 0 E = 70.3 }\n",
		"RMG":               "name = 'x'\nentry(\n    index = 1,\n)\n",
		"KPP":               "#EQUATIONS\n<1> O2 + hv = 2O : 2.6E-10;\n",
		"JSON":              "{\n \"species\": [\"H2\"]\n}",
		"a table":           "species,reactions\nH2,1\n",
		"ChemKED":           contents(t, "../testdata/chemked/st_shen_2009-5.yaml"),
		"Git LFS":           "version https://git-lfs.github.com/spec/v1\n",
		"listing":           " CHEMKIN INTERPRETER OUTPUT\n ELEMENTS     ATOMIC\n CONSIDERED   WEIGHT\n 1. H 1.00797\n SPECIES\n 1. H2 G 0\n",
		"with --thermo":     thermo,
		"transport data":    transport,
		"needs ELEMENTS an": "Notes\nElements of the model are listed here, with the\nspecies and their sources.\nEnd\na/b = c\n",
	} {
		checkTextRefused(t, text, want)
	}
	checkTextRefused(t, "<html>\n"+chemkinWith(t, strings.Repeat("2H=&gt;H2 1 0 0\n", 2*maxRefusals)), "HTML")
	checkRefused(t, saved(t, "mech.yaml", "<html>\n<body>a: b: c"), Options{}, "HTML")
	checkTextRefused(t, whole[strings.Index(whole, "SPECIES"):], "needs ELEMENTS")

	bare := saved(t, "m.inp", edited(t, whole, thermo, ""))
	for want, text := range map[string]string{
		"the file is CHEMKIN transport data": transport,
		"the file is an OpenFOAM dictionary": "H2 { specie { molWeight 2; } }",
		"holds no CHEMKIN thermo data":       contents(t, "../testdata/h2o2.yaml"),
		"gzip":                               "\x1f\x8b\x08\x00",
	} {
		checkRefused(t, bare, Options{Thermo: saved(t, "therm.dat", text)}, want)
	}
}

func TestTheContentsGoBeforeTheName(t *testing.T) {
	want := mustLoad(t, "testdata/forms.inp", Options{})
	for _, name := range []string{"m.yaml", "m.xml"} {
		checkAlike(t, name, mustLoad(t, saved(t, name, contents(t, "testdata/forms.inp")), Options{}), want)
	}
	const json = `{"phases": [{"name": "a", "thermo": "ideal-gas"}], "species": [{"name": "H", "composition": {"H": 1}, "thermo": {"model": "constant-cp"}}]}`
	checkAlike(t, "JSON", mustLoad(t, saved(t, "m.txt", json), Options{}).Phase, "a")
}
