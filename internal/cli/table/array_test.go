package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cli/npy"
)

// fromNumPy is a file that testdata/make.py saved.
func fromNumPy(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name+".npy"))
	chemtest.Must(t, err)
	return string(data)
}

// convert writes a table's T and the columns that pass through into a file of the given name.
func convert(t testing.TB, table, name string) string {
	s, r, err := readAll(strings.NewReader(table), 3, Options{})
	chemtest.Must(t, err)
	extras := r.ExtraColumns()
	if npy.IsName(name) && r.HasUntypedExtras() {
		extras, err = r.InferTypes(strings.NewReader(table))
		chemtest.Must(t, err)
	}
	out, err := os.Create(filepath.Join(t.TempDir(), name))
	chemtest.Must(t, err)
	w := NewWriter(out, append(Numbers("T", "P", "Y_H2"), extras...))
	chemtest.Must(t, w.WriteRows(s.Len(), func(row *Row, i int) {
		row.Floats(s.T[i], 1, 1)
		row.PassThrough(RowOf(s.Extras, i, s.Len()))
	}))
	chemtest.Must(t, errors.Join(w.Flush(), out.Close()))
	data, err := os.ReadFile(out.Name())
	chemtest.Must(t, err)
	return string(data)
}

func TestNumPyFilesReadLikeText(t *testing.T) {
	want, _ := mustRead(t, "T,P,\"Y_C3H7(1,N)\",Y_O2\n1000.5,2e5,0.25,0.75\n1200,1e5,0.125,0.875\n", Options{})
	const extras = "T,P,Y_H2,id,\"it's \\ \"\"é\"\"\t温\",wall,tag,x,count\n" +
		"1000.5,1,1,7,\"a,温\",True,ab,0.1,-9223372036854775808\n1200,1,1,65535,,False,,,1\n"
	for _, name := range []string{"little", "big", "aligned"} {
		saved := fromNumPy(t, name)
		if got, _ := mustRead(t, saved, Options{}); !reflect.DeepEqual(got.Batch, want.Batch) {
			t.Errorf("%s has the states %v", name, got.Batch)
		}
		for _, table := range []string{saved, convert(t, saved, "again.npy")} {
			if got := convert(t, table, "out.csv"); got != extras {
				t.Errorf("%s passes on %q", name, got)
			}
		}
	}
	for _, name := range []string{"version1", "version2"} {
		if got := convert(t, fromNumPy(t, name), "out.csv"); got != "T,P,Y_H2,é\n1000,1,1,2\n" {
			t.Errorf("%s gives %q", name, got)
		}
	}
}

func TestTextColumnsSurviveAnArray(t *testing.T) {
	const text = "T,P,Y_H2,id,x,label,long,mixed,caf\xe9,hex\n" +
		"1,1,1,-9007199254740993,0.5,007,9007199254740993,1,\"a\n\"\"b\",0x10\n" +
		"2,1,1,0,,12,,one,\xff温,1\n"
	array := convert(t, text, "out.npy")
	if back := convert(t, array, "out.csv"); back != text {
		t.Errorf("came back as %q", back)
	}
	header, size, err := npy.ReadHeader(strings.NewReader(array))
	chemtest.Must(t, err)
	var types []string
	for _, f := range header.Fields[3:] {
		types = append(types, f.String())
	}
	if want := []string{"<i8", "<f8", "<U3", "<U16", "<U3", "<U4", "<U4"}; !slices.Equal(types, want) || size%64 != 0 {
		t.Errorf("the types are %v, after %d bytes", types, size)
	}
}

func TestArrayNamesAreMadeDistinct(t *testing.T) {
	if got := distinct([]string{"", "x", "x", "x_3"}); !slices.Equal(got, []string{"column_1", "x", "x_4", "x_3"}) {
		t.Errorf("got %q", got)
	}
}

func TestADerivedColumnKeepsItsFloatingPointType(t *testing.T) {
	for _, stored := range []npy.Type{npy.Float64, {Kind: npy.Float, Size: 4}, {Kind: npy.Float, Size: 4, BigEndian: true}} {
		header := npy.Header{Rows: 1}
		var row []byte
		for _, name := range []string{"T", "P", "Y_O2", "density"} {
			header.Add(name, stored)
			row = stored.AppendFloat(row, 1)
		}
		s, r, err := readAll(bytes.NewReader(append(header.Encode(), row...)), 1, Options{})
		chemtest.Must(t, err)
		chemtest.Must(t, r.FindDerived(nil))
		s.T[0], s.P[0] = 300, 101325
		r.UpdateDerived(s, 0, true)
		const oxygen = 1.2999 // kg/m³
		if got := stored.Number([]byte(s.Extras[0])); r.ExtraColumns()[0].arrayType() != stored || math.Abs(got-oxygen) > 1e-3 {
			t.Errorf("%s: the density is %g, as %s", stored, got, r.ExtraColumns()[0].arrayType())
		}
	}
}

func arrayOf(descr, shape string, values ...float64) string {
	header := "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + ", }\n"
	data := binary.LittleEndian.AppendUint16([]byte(npy.Magic+"\x01\x00"), uint16(len(header)))
	data, _ = binary.Append(append(data, header...), binary.LittleEndian, values)
	return string(data)
}

func badArrays() map[string]string {
	const state = "[('T', '<f8'), ('P', '<f8'), ('Y_H2', '<f8')]"
	return map[string]string{
		arrayOf("'<f8'", "(1, 3)", 1, 1, 1):                        "no column names; a table is a structured array",
		arrayOf("'|O'", "(1,)"):                                    "Python objects; a table is",
		arrayOf("[('n', '|O')]", "(1,)"):                           "column n holds Python objects",
		arrayOf("[('Y', '<f8', (9,))]", "(1,)"):                    "column Y holds several values",
		arrayOf("[('z', '<c16')]", "(1,)"):                         "column z has the type <c16",
		arrayOf("[('n', '<U9999999')]", "(1,)"):                    "longer than the limit",
		arrayOf("[('T', '<f8')]", "(1,)", 1):                       "no column P",
		arrayOf(strings.Replace(state, "<f8", "<U2", 1), "(0,)"):   "column T has the type <U2, which is not a number",
		arrayOf(strings.Repeat("[", 9999), "(1,)"):                 "header is damaged",
		arrayOf(state, "(1, 1)", 1, 1, 1):                          "2 dimensions",
		arrayOf(state, "(0,)"):                                     "no rows",
		arrayOf(state, "(999999999999999999,)", 1, 1, 1, 1):        "holds 1 of its header's 999999999999999999 rows",
		arrayOf(state, "(1,)", 1, 1, 1, 1):                         "more data follow",
		arrayOf(state, "(2,)", 1, 1, 1, 1, 1, math.NaN()):          "row 2: column Y_H2: NaN is not a finite number",
		arrayOf(state, "(1,)", -1, 1, 1):                           "row 1: column T: the value must be positive",
		arrayOf(state, "(1,)")[:20]:                                "ends within its .npy header",
		npy.Magic + "\x04\x00":                                     "version 4",
		npy.Magic + "\x02\x00\xff\xff\xff\xff":                     "header is longer than the limit",
		"PK\x03\x04 and then the members, as numpy.savez has them": "zip archive",
	}
}

func TestBadArrays(t *testing.T) {
	for data, want := range badArrays() {
		for _, size := range []int64{0, int64(len(data))} { // a pipe and a file
			_, _, err := readAll(strings.NewReader(data), 3, Options{Size: size})
			if err == nil || !strings.HasPrefix(err.Error(), "s.csv: ") || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}

// The first rows say nothing about the decimal mark.
func TestRowsDoNotDependOnBatchesOrParts(t *testing.T) {
	const text = "T;P;Y_H2;x\n1000;101,325;1;0,5\n1000;1;1;1,5\n1000,5;1;1;2,5\n" + TrailerMark + "\"\n"
	for wanted, want := range []string{"0.5", "1.5", "2.5"} {
		r, err := NewStateReader(strings.NewReader(text), "s.csv", testMechanism, Options{})
		chemtest.Must(t, err)
		r.Wanted = func(index int) bool { return index == wanted }
		s, err := r.Read(1)
		chemtest.Must(t, err)
		if _, err := r.Read(1); s.Extras[0] != want || s.Index(0) != wanted || !errors.Is(err, io.EOF) || r.Expected() != 3 {
			t.Errorf("row %d passes on %v, and then comes %v", s.Index(0), s.Extras, err)
		}
	}
}

func FuzzArray(f *testing.F) {
	for _, name := range []string{"little", "big", "aligned", "version1", "version2"} {
		f.Add(fromNumPy(f, name))
	}
	for data := range badArrays() {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		s, r := checkAnyTable(t, data)
		if s == nil || r.HasUntypedExtras() {
			return
		}
		w := NewWriter(new(bytes.Buffer), append(Numbers("T"), r.ExtraColumns()...))
		chemtest.Must(t, w.WriteRows(1, func(row *Row, _ int) {
			row.Floats(s.T[0])
			row.PassThrough(RowOf(s.Extras, 0, s.Len()))
		}))
	})
}
