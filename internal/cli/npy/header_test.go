package npy

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnyNamesComeBack(t *testing.T) {
	names := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
	for seed := range 60 {
		var want Header
		want.Add(names.Example(seed), Float64)
		want.Add(strings.Repeat("long", 300*seed), Text(3)) // past the first version's limit
		empty := len(want.Encode())
		want.Rows = 1 << (seed % 59)
		got, size, err := ReadHeader(bytes.NewReader(want.Encode()))
		if err != nil || !reflect.DeepEqual(got, want) || size != empty || size%64 != 0 {
			t.Fatalf("%q came back as %.80v in %d bytes, not %d: %v", want.Fields[0].Name, got, size, empty, err)
		}
	}
}

func TestNamesAreReadAsPythonWritesThem(t *testing.T) {
	named := func(name string) string {
		return "{'descr': [(" + name + ", '<f8')], 'fortran_order': True, 'shape': (3L,), }"
	}
	for written, want := range map[string]string{
		`''`: "", `u'12'`: "12", `'(True L,)'`: "(True L,)", `"it's"`: "it's", `'\'"\\n'`: `'"\n`, `'a\tb\r\n'`: "a\tb\r\n", `'\xe9\u03c1é'`: "éρé", `'\udce9'`: "\xe9",
	} {
		if got, err := parseHeader(named(written)); err != nil || got.Fields[0].Name != want {
			t.Errorf("%s gives %v, %v; want %q", written, got, err, want)
		}
	}
	for _, written := range []string{`'a`, `'a\'`, `'\q'`, `'\x4'`} {
		if got, err := parseHeader(named(written)); err == nil {
			t.Errorf("%s gives %v", written, got)
		}
	}
}
