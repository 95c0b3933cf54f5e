package gpu

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unsafe"
)

// The generated headers hold numbers under fixed names, and never a user's text.

// constant is a number, a truth value, or the names of some of the kernel's own types.
type constant struct {
	name  string
	value any
}

func constantsHeader(constants []constant) string {
	var text strings.Builder
	text.WriteString("#pragma once\n")
	for _, c := range constants {
		value := reflect.ValueOf(c.value)
		switch {
		case value.Kind() == reflect.Bool, value.Kind() == reflect.String: // the preprocessor needs some of these
			fmt.Fprintf(&text, "#define %s %v\n", c.name, c.value)
		case value.CanFloat():
			fmt.Fprintf(&text, "constexpr double %s = %s;\n", c.name, literal(value))
		default:
			fmt.Fprintf(&text, "constexpr int %s = %s;\n", c.name, literal(value))
		}
	}
	return text.String()
}

// table is an array whose Go elements are laid out as their C++ type.
type table struct {
	element, name string
	values        reflect.Value
	bytes         []byte
	storage       storage
}

// storage says how a table reaches the kernel.
type storage int

const (
	// uploaded tables keep the time to compile from growing with the mechanism.
	uploaded storage = iota
	// compiledIn tables are read with constant indices, and vanish from the code.
	compiledIn
	inConstantMemory
)

func newTable[T any](element, name string, values []T) table {
	if len(values) == 0 {
		values = make([]T, 1) // C++ has no empty array
	}
	return table{element: element, name: name, values: reflect.ValueOf(values), bytes: bytesOf(values)}
}

func bytesOf[T any](values []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(element)))
}

func (t table) in(s storage) table {
	t.storage = s
	return t
}

// byColumns arranges an uploaded table for fetch in tables.cuh.
func (t table) byColumns() table {
	const piece = 16
	count := t.values.Len()
	columns, width := make([]byte, 0, len(t.bytes)), len(t.bytes)/count
	for offset := 0; offset < width; offset += piece {
		for i := range count {
			columns = append(columns, t.bytes[i*width+offset:][:piece]...)
		}
	}
	t.bytes = columns
	return t
}

func (t table) declaration() string {
	check := fmt.Sprintf("static_assert(sizeof(%s) == %d, \"Go's layout differs\");\n", t.name, len(t.bytes))
	array := fmt.Sprintf("%s %s[%d]", t.element, t.name, t.values.Len())
	switch t.storage {
	case inConstantMemory:
		return fmt.Sprintf("__constant__ const %s = %s;\n%s", array, literal(t.values), check)
	case compiledIn:
		return fmt.Sprintf("__device__ constexpr %s = %s;\n%s", array, literal(t.values), check)
	}
	return fmt.Sprintf("extern \"C\" { __device__ %s; }\n%s", array, check)
}

func literal(v reflect.Value) string {
	var parts []string
	switch {
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'e', -1, 64)
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, literal(v.Field(i)))
		}
	default:
		for i := range v.Len() {
			parts = append(parts, literal(v.Index(i)))
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
