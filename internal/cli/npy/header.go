package npy

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// MaxBytes is the limit on a header, and on a row.
const MaxBytes = 1 << 20

// IsName reports whether a file's name asks for the format.
func IsName(name string) bool { return strings.EqualFold(filepath.Ext(name), ".npy") }

// Field is a named column.
type Field struct {
	Name string
	Type
	Offset int // in a row
}

// Header describes an array.
type Header struct {
	Fields   []Field
	Rows     int
	RowBytes int
}

// Add puts a field at the end of the row.
func (h *Header) Add(name string, t Type) {
	h.Fields = append(h.Fields, Field{name, t, h.RowBytes})
	h.RowBytes += t.Size
}

// Encode gives the start of the file, for fields that were all added with Add. Its
// length does not depend on Rows, so that it can be written again once they are counted.
func (h Header) Encode() []byte {
	const widestCount, alignment = 19, 64
	fields := make([]string, len(h.Fields))
	for i, f := range h.Fields {
		fields[i] = fmt.Sprintf("(%s, '%s')", quote(f.Name), f.Type)
	}
	rows := strconv.Itoa(h.Rows)
	text := fmt.Sprintf("{'descr': [%s], 'fortran_order': False, 'shape': (%s,), }%*s", strings.Join(fields, ", "), rows, widestCount-len(rows), "")
	version, lengthBytes := byte(1), 2
	if len(text)+alignment > math.MaxUint16 {
		version, lengthBytes = 2, 4
	}
	start := append([]byte(Magic), version, 0)
	used := len(start) + lengthBytes + len(text) + len("\n")
	text += strings.Repeat(" ", (alignment-used%alignment)%alignment) + "\n"
	start = binary.LittleEndian.AppendUint32(start, uint32(len(text)))[:len(start)+lengthBytes]
	return append(start, text...)
}

var errHeader = errors.New("the .npy header is damaged")

// ReadHeader reads up to the first row, and also returns how many bytes that took.
func ReadHeader(r io.Reader) (h Header, size int, err error) {
	read := func(n int) []byte {
		data := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(r, data)
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the file ends within its .npy header")
		}
		size += n
		return data
	}
	start := read(len(Magic) + 2)
	version := start[len(Magic)]
	switch {
	case err != nil:
		return h, 0, err
	case string(start[:len(Magic)]) != Magic:
		return h, 0, errHeader
	case version < 1 || version > 3:
		return h, 0, fmt.Errorf("version %d of the .npy format is not one of those known, 1 to 3", version)
	}
	length := binary.LittleEndian.Uint32(append(read(2*min(int(version), 2)), 0, 0))
	if length > MaxBytes {
		return h, 0, fmt.Errorf("the .npy header is longer than the limit of %d bytes", MaxBytes)
	}
	text := read(int(length))
	if err == nil && version < 3 {
		text, err = charmap.ISO8859_1.NewDecoder().Bytes(text)
	}
	if err == nil {
		h, err = parseHeader(string(text))
	}
	return h, size, err
}

const howToSave = `a table is a structured array with named columns, as from numpy.save(file, numpy.rec.fromarrays(a.T, names=["T", "P", "Y_H2", ...]))`

func parseHeader(text string) (h Header, err error) {
	var keys struct {
		Descr any
		Shape []int
	}
	err = json.Unmarshal(toJSON(text), &keys)
	fields, structured := keys.Descr.([]any)
	switch plain, isPlain := keys.Descr.(string); {
	case err != nil || keys.Shape == nil || !structured && !isPlain:
		return h, errHeader
	case isObject(plain):
		return h, errors.New("the array holds Python objects; " + howToSave)
	case isPlain:
		return h, errors.New("the array has no column names; " + howToSave)
	case len(keys.Shape) != 1:
		return h, fmt.Errorf("the array has %d dimensions; a table has one, as from numpy.save(file, a.ravel())", len(keys.Shape))
	case keys.Shape[0] < 0:
		return h, errHeader
	}
	h.Rows = keys.Shape[0]
	for _, field := range fields {
		if err := h.addDescribed(field); err != nil {
			return h, err
		}
		if h.RowBytes > MaxBytes {
			return h, fmt.Errorf("a row is longer than the limit of %d bytes", MaxBytes)
		}
	}
	return h, nil
}

func isObject(typeText string) bool { return strings.HasPrefix(typeText, "|O") }

// addDescribed takes (name, type) or ((title, name), type).
func (h *Header) addDescribed(field any) error {
	parts, _ := field.([]any)
	if len(parts) < 2 {
		return errHeader
	}
	if titled, _ := parts[0].([]any); len(titled) == 2 {
		parts[0] = titled[1]
	}
	name, named := parts[0].(string)
	name = unescape(name)
	typeText, simple := parts[1].(string)
	switch t, known := parseType(typeText); {
	case !named:
		return errHeader
	case !simple || len(parts) > 2:
		return fmt.Errorf("column %.60s holds several values in each row; save a column for each, such as Y_H2 and Y_O2", name)
	case isObject(typeText):
		return fmt.Errorf(`column %.60s holds Python objects; convert it with astype(float) or astype("U"), `+
			`or in pandas with to_records(column_dtypes={%.60[1]q: "U32"})`, name)
	case !known || t.Kind == padding && name != "":
		return fmt.Errorf("column %.60s has the type %.20s; convert it to float64, float32, an integer, bool or a string", name, typeText)
	case t.Kind == padding:
		h.RowBytes += t.Size
	default:
		h.Add(name, t)
	}
	return nil
}
