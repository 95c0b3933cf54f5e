package gpu

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/engine"
)

// deviceColumns are those that a launch has a pointer for.
var deviceColumns = slices.DeleteFunc(slices.Clone(engine.Columns), func(c engine.Column) bool { return c.Role == engine.HostOnly })

// numberTypes names Go's numbers in C++. A struct has the same name in job.cuh.
var numberTypes = map[reflect.Kind]string{reflect.Float64: "double", reflect.Int32: "int", reflect.Uint8: "unsigned char"}

// columnsHeader declares the pointers.
func columnsHeader() string {
	text := "struct Columns {\n"
	for _, c := range deviceColumns {
		element := c.In(new(engine.Job)).Type().Elem()
		name := cmp.Or(numberTypes[element.Kind()], element.Name())
		text += fmt.Sprintf("  %s* %s;\n  static_assert(sizeof(%[1]s) == %[3]d, \"Go's layout differs\");\n", name, c.Name, element.Size())
	}
	return text + "};\n"
}

// columnBuffers gives each of a job's deviceColumns a buffer, whose place goes to addresses.
func columnBuffers(j *engine.Job, addresses []cuda.Pointer) (buffers []buffer) {
	for i, c := range deviceColumns {
		values := c.In(j)
		memory := unsafe.Slice((*byte)(values.UnsafePointer()), values.Len()*int(values.Type().Elem().Size()))
		b := buffer{address: &addresses[i], bytes: len(memory)}
		if c.Role != engine.Output {
			b.in = memory
		}
		if c.Role == engine.Output || c.Role == engine.State && j.Overwrite {
			b.out = memory
		}
		buffers = append(buffers, b)
	}
	return buffers
}
