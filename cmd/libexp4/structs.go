//go:build cgo && unix

package main

// #include "exp4.h"
import "C"

import (
	"math"
	"slices"
	"unsafe"

	"github.com/exp4/exp4"
)

// The sizes of the structs in the first release. They stay as they are when a field is added.
const firstOptionsSize, firstBatchSize = 56, 120

// mostStructSize tells a size that was never set from that of a later release.
const mostStructSize = 1024

// readSized copies a struct that starts with its size. The fields that an older program lacks
// are zero, and those that only a newer one knows must be.
func readSized[T any](given *T, name string, firstSize int64) (known T, err error) {
	size := *(*int64)(unsafe.Pointer(given))
	if size < firstSize || size > mostStructSize || size%8 != 0 {
		return known, refuse("%s.size is %d: set it to sizeof(%[1]s)", name, size)
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(given)), size)
	copied := copy(unsafe.Slice((*byte)(unsafe.Pointer(&known)), unsafe.Sizeof(known)), bytes)
	if slices.ContainsFunc(bytes[copied:], func(b byte) bool { return b != 0 }) {
		return known, refuse("%s sets a field that this library is too old to know", name)
	}
	return known, nil
}

func readOptions(given *C.exp4_options) (exp4.Options, error) {
	if given == nil {
		return exp4.Options{}, nil
	}
	o, err := readSized(given, "exp4_options", firstOptionsSize)
	if err != nil {
		return exp4.Options{}, err
	}
	if o.reactor != C.EXP4_CONSTANT_PRESSURE && o.reactor != C.EXP4_CONSTANT_VOLUME {
		return exp4.Options{}, refuse("unknown reactor %d", o.reactor)
	}
	return exp4.Options{
		Device: C.GoString(o.device), Threads: int(o.threads), Method: exp4.Method(o.method), Reactor: exp4.Reactor(o.reactor),
		Isothermal: o.isothermal != 0, RTol: float64(o.rtol), ATol: float64(o.atol), MaxSteps: int(o.max_steps),
	}, nil
}

func readBatch(given *C.exp4_batch, species int) (*batch, error) {
	if given == nil {
		return nil, refuse("the batch is NULL")
	}
	c, err := readSized(given, "exp4_batch", firstBatchSize)
	switch {
	case err != nil:
		return nil, err
	case c.count == -1: // the Fortran module has no other way to leave a message
		return nil, refuse("the count is -1, or in Fortran the arrays differ in length or species_dim is not 1 or 2")
	case c.count < 0 || c.count > math.MaxInt32:
		return nil, refuse("the count %d is not between 0 and %d", c.count, math.MaxInt32)
	case int(c.species) != species:
		return nil, refuse("the batch has %d species, and the mechanism %d", c.species, species)
	}
	count := int(c.count)
	b := &batch{
		count:     count,
		t:         field{"T", (*float64)(c.T), count, 1, int(c.T_stride), 1},
		p:         field{"P", (*float64)(c.P), count, 1, int(c.P_stride), 1},
		y:         field{"Y", (*float64)(c.Y), count, species, int(c.Y_stride), int(c.Y_species_stride)},
		stepSizes: optional((*float64)(c.step_sizes), count),
		status:    optional((*int32)(c.status), count),
		steps:     optional((*int32)(c.steps), count),
		rejected:  optional((*int32)(c.rejected), count),
		stop:      (*int32)(c.stop),
	}
	return b, b.check()
}

func optional[T any](first *T, count int) []T {
	if first == nil {
		return nil
	}
	return unsafe.Slice(first, count)
}
