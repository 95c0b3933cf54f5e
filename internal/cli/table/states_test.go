package table

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
)

var testMechanism = &mechanism.Mechanism{Species: []mechanism.Species{
	{Name: "H2", Weight: 2.016}, {Name: "O2", Weight: 31.998}, {Name: "N2", Weight: 28.014},
	{Name: "CH2", Weight: 14}, {Name: "CH2(S)", Weight: 14}, {Name: "C3H7(1,N)", Weight: 43},
	{Name: "CO", Weight: 28}, {Name: "Co", Weight: 59},
}}

// readAll reads in batches of the given size, and joins them.
func readAll(text io.Reader, batch int, o Options) (*States, *StateReader, error) {
	r, err := NewStateReader(text, "s.csv", testMechanism, o)
	if err != nil {
		return nil, nil, err
	}
	all := new(States)
	for {
		s, err := r.Read(batch)
		if errors.Is(err, io.EOF) {
			return all, r, nil
		}
		if err != nil {
			return nil, nil, err
		}
		if s.Offset != all.Len() {
			return nil, nil, fmt.Errorf("offset %d after %d rows", s.Offset, all.Len())
		}
		all.T, all.P, all.Y = append(all.T, s.T...), append(all.P, s.P...), append(all.Y, s.Y...)
		all.Lines, all.Extras = append(all.Lines, s.Lines...), append(all.Extras, s.Extras...)
		all.Conditions = append(all.Conditions, s.Conditions...)
	}
}

func mustRead(t *testing.T, text string, o Options) (*States, *StateReader) {
	t.Helper()
	s, r, err := readAll(strings.NewReader(text), 100, o)
	chemtest.Must(t, err)
	return s, r
}

const clean = "T,P,Y_H2,Y_O2,x\n1000.5,110000,0.25,0.75,0.5\n1200,200000,0.125,0.875,b\n"

func savedForms() map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	return map[string]string{
		"clean":          clean,
		"BOM":            "\ufeff" + clean,
		"UTF-16":         utf16,
		"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(clean, "\n", "\r"),
		"no last end":    strings.TrimSpace(clean),
		"semicolons":     strings.ReplaceAll(clean, ",", ";"),
		"decimal commas": strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"tabs, commas":   strings.NewReplacer(",", "\t", ".", ",").Replace(clean),
		"spaces":         strings.NewReplacer(",", " , ", "\n", "  \n ").Replace(clean),
		"savetxt":        "# " + strings.ReplaceAll(clean, ",", "   "),
		"empty rows":     strings.ReplaceAll(clean, "\n", "\n\n,,,,\n \n\"\",\"\"\n"),
		"last separator": strings.ReplaceAll(clean, "\n", ",\n"),
		"title":          "Cells of the 5\" burner, at T and P\nsep=,\n,,,,\n" + clean,
		"letter case":    strings.Replace(clean, "T,P,Y_H2,Y_O2", "t,p,y_h2,Y_o2", 1),
		"words":          strings.Replace(clean, "T,P", "Temperature/K,PRESSURE", 1),
		"units":          "T [K],P (bar),Y_H2 [%],Y_O2 (-),x\n1000.5,1.1,25,0.75,0.5\n1200,2,12.5,0.875,b\n",
		"quoted":         "\"Y_O2\", \"x\",\"T\",P,Y_H2\n\"0.75\", \"0.5\",1000.5,110000,.25\n0.875,b,1200,2e5,0.125\n",
		"padded quotes":  strings.NewReplacer(",", `" , "`, "\n", "\" \n \"").Replace(`"`+clean) + `"`,
		"tabs, padded":   strings.NewReplacer(",", "\" \t \"", "\n", "\"\n\"").Replace(`"`+clean) + `"`,
		"spaced units":   "T [K]  P (bar)  Y_H2  Y_O2 [-]  x\n1000.5  1.1  0.25  0.75  0.5\n1200  2  0.125  0.875  b\n",
		"row of units":   "T,P,Y_H2,Y_O2,x\nK,bar,%,-,\n1000.5,1.1,25,0.75,0.5\n1200,2,12.5,0.875,b\n",
		"units twice":    "T [K];P;Y_H2 (%);Y_O2;x\n\n[-];(bar);[wt %];1\n1000,5;1,1;25;0,75;0,5\n1200;2;12,5;0,875;b\n",
		"remarked units": "# T P Y_H2 Y_O2 x\n# [°C] [kPa] [-] [-] [-]\n727.35 110 0.25 0.75 0.5\n926.85 200 0.125 0.875 b\n",
		"no units":       strings.Replace(clean, "\n", "\n-,-,-,---,\n", 1),
		"units in cells": "T;P;Y_H2 (%);Y_O2;x\n1000,5 K;1,1 bar;25%;75 %;0,5\n1200;2e5Pa;12,5;87,5%;b\n",
		"full width":     "T（K）,P（bar）,Y_H2,Y_O2,x\n１０００．５,１．１,0.25,0.75,0.5\n1200,2,0.125,0.875,b\n",
		"Markdown":       "```csv\n" + clean + "```\n",
		"few units":      "T\tP\tY_H2\tY_O2\tx\n\tbar\n1000.5\t1.1\t0.25\t0.75\t0.5\n1200\t2\t0.125\t0.875\tb\n",
		"DOS end mark":   clean + "\x1a",
		"Fortran":        "T,P,Y_H2,Y_O2,x\n1.0005D+03,1.1d5,2.5-001,+0.75,0.5\n1200.,2E5,0.125,0.875,b\n",
	}
}

func TestSavedFormsReadAlike(t *testing.T) {
	want := exp4.Batch{T: []float64{1000.5, 1200}, P: []float64{110000, 200000},
		Y: []float64{0.25, 0.75, 0, 0, 0, 0, 0, 0, 0.125, 0.875, 0, 0, 0, 0, 0, 0}}
	for name, text := range savedForms() {
		for _, from := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			s, r, err := readAll(from, 100, Options{})
			if err != nil {
				t.Errorf("%s: %v", name, err)
			} else if !reflect.DeepEqual(s.Batch, want) || !slices.Equal(s.Extras, []string{"0.5", "b"}) || r.Warnings() != nil {
				t.Errorf("%s gives %+v %s", name, s, r.Warnings())
			}
		}
	}
}

// The tables are what Cantera 3.2 saves for H2:2,O2:1,N2:3.76 at 1000 K and 1 bar.
func TestSolutionArray(t *testing.T) {
	for _, text := range []string{
		"T,D,Y_H2,Y_O2,Y_N2,t,tag\n1000,0.251509137,0.0285223875,0.226354007,0.745123606,0,\"a,b\"\n",
		"T,D,X_H2,X_O2,X_N2,t,tag\n1000,0.251509137,0.295857988,0.147928994,0.556213018,0,\"a,b\"\n",
	} {
		s, r := mustRead(t, text, Options{})
		if !floats.EqualApprox(append(s.P, s.Y[:3]...), []float64{1e5, 0.0285223875, 0.226354007, 0.745123606}, 1e-8) {
			t.Errorf("got P = %v and Y = %v", s.P, s.Y)
		}
		if got := append(r.ExtraNames(), s.Extras...); !slices.Equal(got, []string{"t", "tag", "0", "a,b"}) {
			t.Errorf("%q passed through", got)
		}
	}
}

func TestColumnsAreToldApart(t *testing.T) {
	header := `,t,x_pos,Y_CH2(S),T,y_plus,D,"Y_C3H7(1,N)",p,Status,Y_Co`
	s, r := mustRead(t, header+"\na,b,c,0.5,900,d,e,0.25,7,f,0.25\n", Options{Replaced: []string{"status"}, Conditions: true})
	for _, c := range [][2]any{
		{r.ExtraNames(), []string{"", "t", "x_pos", "y_plus", "D"}},
		{s.Extras, []string{"a", "b", "c", "d", "e"}},
		{r.ConditionNames(), []string{"T", "P", "Y_CH2(S)", "Y_C3H7(1,N)", "Y_Co"}},
		{s.Conditions, []float64{900, 7, 0.5, 0.25, 0.25}},
		{s.Y, []float64{0, 0, 0, 0, 0.5, 0.25, 0, 0.25}},
	} {
		if !reflect.DeepEqual(c[0], c[1]) {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}

func TestOtherSpellingsOfARowOfUnits(t *testing.T) {
	const header, row = "id,T,P,X_H2,X_O2\n", "\na,800,3.5,40,0.6\n"
	want, _ := mustRead(t, header+",C,bar,%,-"+row, Options{})
	for _, symbols := range []string{
		"Units:,deg. C,bar(a),vol.%,mole fraction",
		"unit,ºC,bar abs,Vol-%,dimensionless",
		",in °C,in bar,in % mol,kmol/kmol",
		"none,{oC},<bara>,[mole percent],(mol mol⁻¹)",
	} {
		got, r := mustRead(t, header+symbols+row, Options{})
		if !reflect.DeepEqual(got.Batch, want.Batch) || !slices.Equal(r.ExtraNames(), []string{"id"}) {
			t.Errorf("%s gives %v and the columns %q", symbols, got.Batch, r.ExtraNames())
		}
	}
}

func TestUnitsOfOtherColumnsAreKept(t *testing.T) {
	_, r := mustRead(t, "id,T,P,Y_H2,delay,x (m),steps\n-,K,bar,-,[ms],m,count\na,1,1,1,2,3,4\n", Options{Replaced: []string{"steps"}})
	if got := r.ExtraNames(); !slices.Equal(got, []string{"id", "delay [ms]", "x (m)"}) {
		t.Errorf("%q passed through", got)
	}
}

func TestFractions(t *testing.T) {
	s, r := mustRead(t, "T,P,Y_H2,Y_O2\n1,1,-1e-6,1\n1,1,1,3\n1,1,0.25,0.25\n", Options{})
	if got := []float64{s.Y[0], s.Y[8], s.Y[16]}; !slices.Equal(got, []float64{-1e-6, 0.25, 0.5}) {
		t.Errorf("Y_H2 is %v", got)
	}
	if w := strings.Join(r.Warnings(), "\n"); !strings.HasPrefix(w, "s.csv:3: the fractions add up to 4 ") || !strings.Contains(w, "2 such rows") {
		t.Errorf("the warning is %q", w)
	}
	if s, _ = mustRead(t, "T,P,X_H2,X_O2\n1,1,1.01,-1e-2\n", Options{}); s.Y[1] != exp4.LowestFraction {
		t.Errorf("the lowest mole fraction became the mass fraction %v", s.Y[1])
	}
}

// checkErrors wants the error of each text to start in the given way.
func checkErrors(t *testing.T, read func(text string) error, starts map[string]string) {
	t.Helper()
	for text, want := range starts {
		if err := read(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %s", text, err, want)
		}
	}
}

func inBatchesOf(rows int) func(text string) error {
	return func(text string) error {
		_, _, err := readAll(strings.NewReader(text), rows, Options{})
		return err
	}
}

func TestBadTables(t *testing.T) {
	const header = "T,P,Y_H2\n"
	checkErrors(t, inBatchesOf(100), map[string]string{
		"":                               "s.csv: the table is empty",
		"1,2,3\n":                        "s.csv:1: no header",
		"title\nT,Y_H2\n1,1\n":           "s.csv:2: the header has no column P (or D)",
		"t [s],P,Y_H2\n":                 "s.csv:1: the header has no column T",
		"T,P,H2\n":                       "s.csv:1: the header has no column Y_<species>",
		"T [F],P,Y_H2\n":                 `s.csv:1: column T [F]: unknown unit "F"`,
		"T,P,T [K],Y_H2\n":               "s.csv:1: columns 1 (T) and 3 (T [K]) both give the temperature",
		"T,P,Y_H3\n":                     `s.csv:1: column Y_H3: unknown species "H3" (nearest: H2`,
		"t,p,y_h3\n":                     "s.csv:1: column y_h3: unknown species",
		"T,P,Y_CH2(T)\n":                 "s.csv:1: column Y_CH2(T): unknown species",
		"T,P,Y_co\n":                     `s.csv:1: column Y_co: species "co" is ambiguous`,
		"T,P,Y_H2,Y_h2\n":                "s.csv:1: columns Y_H2 and Y_h2 both give H2",
		"T,P,Y_H2,X_O2\n":                "s.csv:1: columns Y_H2 and X_O2 mix",
		"1,1,1\n" + header + "1,1,1\n":   "s.csv:1: a row of numbers lies above the header",
		header:                           "s.csv:1: the table has a header but no rows",
		header + "\n1,1\n":               "s.csv:3: the row is short",
		header + "1,1,0,5\n":             "s.csv:2: the row has 4 cells",
		header + "1,,1\n":                "s.csv:2: column P: the cell is empty",
		"T\tP\tY_H2\n\t1\t1\n":           "s.csv:2: column T: the cell is empty",
		header + "NaN,1,1\n":             `s.csv:2: column T: "NaN" is not a finite number`,
		header + "1,1e999,1\n":           `s.csv:2: column P: "1e999" is not a finite number`,
		header + "1,1,1\nK,Pa,-\n":       `s.csv:3: column T: "K" is not a number`,
		header + "K,Pa,-\n":              "s.csv:2: the table has a header but no rows",
		"n,T,P,Y_H2\na,-,-,-\nb,1,1,1\n": `s.csv:2: column T: "-" is not a number`,
		"T,P,Y_H2,status\n,,,not-finite\n1,1,1,ok\n":    "s.csv:2: column T: the cell is empty",
		header + "K,psi,-\n":                            `s.csv:2: column P, in the row of units: unknown unit "psi"`,
		header + "K,10^5 Pa,-\n800,1,1\n":               `s.csv:2: column P, in the row of units: unknown unit "10^5 Pa"`,
		header + "K,Pa,0.5\n":                           `s.csv:2: column Y_H2, in the row of units: unknown unit "0.5"`,
		header + "K,Pa,mol%\n":                          `s.csv:2: column Y_H2, in the row of units: unknown unit "mol%"`,
		"T,P,X_H2 [kg/kg]\n":                            `s.csv:1: column X_H2 [kg/kg]: unknown unit "kg/kg"`,
		"T,P [Pa],Y_H2\nK,bar,-\n":                      `s.csv:2: column P [Pa], in the row of units: "bar" contradicts the column's unit, "Pa"`,
		"T,P [Pa],Y_H2\n1,1 bar,1\n":                    `s.csv:2: column P [Pa]: "bar" contradicts`,
		header + "1,1 psi,1\n":                          `s.csv:2: column P: "1 psi" is not a number`,
		"n,T,P,Y_H2\nsum,1,1,1\nb,1,1,1\nTotal,2,2,2\n": "s.csv:4: this is a row of totals",
		"n T P Y_H2\nK bar -\n":                         "s.csv:2: the row of units has 3 cells",
		header + "0,1,1\n":                              "s.csv:2: column T: the value must be positive",
		header + "1,-1,1\n":                             "s.csv:2: column P: the value must be positive",
		header + "1,1,0\n":                              "s.csv:2: the fractions add up to 0",
		"T,P,Y_H2,Y_O2\n1,1,1,-0.02\n":                  "s.csv:2: column Y_O2: -0.02 is below",
		"T,P,Y_H2,Y_O2\n1,1,0.1,-1e-2\n":                "s.csv:2: column Y_O2: divided by the sum",
		"T,D,Y_H2\n1e300,1e300,1\n":                     "s.csv:2: the density gives a pressure of +Inf",
		header + "1,\"101,325\",1\n":                    `s.csv:2: column P: "101,325" seems to have a thousands separator`,
		header + "1,\"1,5\",1\n":                        `s.csv:2: column P: "1,5" has a decimal comma`,
		"T;P;Y_H2\n1;1.013,25;1\n":                      `s.csv:2: column P: "1.013,25" seems to have a thousands separator`,
		"T;P;Y_H2\n900,5;101.325;1\n":                   `s.csv:2: "101.325" is ambiguous`,
		"T\tP\tY_H2\n900.5\t101,325\t1\n":               `s.csv:2: "101,325" is ambiguous`,
		"T\tP\tY_H2\n900\t101,325\t1\n":                 `s.csv:2: "101,325" is ambiguous`,
		header + "1,1,\"1\n1,1,1\n":                     "s.csv:2: a quote is never closed",
		header + "1,1,1\"\n1,1,1\"\n":                   "s.csv:2: a quote is out of place",
		"T,P,Y_H2,n\n1,1,1,\"a\nb\"\n1,1\n":             "s.csv:4: the row is short",
		header + strings.Repeat("1", 2<<20):             "s.csv:2: the line is longer than the limit",
		strings.Repeat("\n", 2000) + header:             "s.csv:1: no header in the first 1000 lines",
	})
}

func TestFirstBadRowIsReportedWhateverThePieces(t *testing.T) {
	good := strings.Repeat("1000,101325,1\r\n", 3*pieceBytes/15)
	text := "T,P,Y_H2\r\n" + good + "x,1,1\r\n" + good + "y,1,1\r\n\""
	want := fmt.Sprintf(`s.csv:%d: column T: "x"`, 2+strings.Count(good, "\n"))
	for _, batch := range []int{1000, 1 << 17} {
		checkErrors(t, inBatchesOf(batch), map[string]string{text: want})
	}
}

func FuzzStateReader(f *testing.F) {
	for _, text := range savedForms() {
		f.Add(text)
	}
	f.Add("T,D,X_H2,X_CH2(S),n\n1,1,1,-1e-7,\"a\n\"\"b\"\n")
	f.Fuzz(func(t *testing.T, text string) { checkAnyTable(t, text) })
}

// checkAnyTable expects physical states, or else an error that names the file.
func checkAnyTable(t *testing.T, text string) (*States, *StateReader) {
	s, r, err := readAll(strings.NewReader(text), 3, Options{Conditions: true})
	if err != nil {
		if !strings.HasPrefix(err.Error(), "s.csv:") {
			t.Errorf("the error does not name the file: %v", err)
		}
		return nil, nil
	}
	for i := range s.Len() {
		y := RowOf(s.Y, i, s.Len())
		if !positive(s.T[i]) || !positive(s.P[i]) || !positive(floats.Sum(y)) || floats.Min(y) < exp4.LowestFraction {
			t.Errorf("line %d gives the state %v, %v, %v", s.Lines[i], s.T[i], s.P[i], y)
		}
	}
	return s, r
}
