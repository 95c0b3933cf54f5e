//go:build cgo && unix

package main

import (
	"slices"
	"unsafe"

	"github.com/exp4/exp4/internal/engine"
)

// field is a column of a batch in the caller's memory.
type field struct {
	engine.Strided
	column engine.Column
	first  *float64
}

func newField(name string, first *float64, rows, columns, rowStride, columnStride int) field {
	c, _ := engine.InputNamed(name)
	return field{engine.Strided{Name: name, Address: addressOf(first), Rows: rows, Columns: columns, RowStride: rowStride, ColumnStride: columnStride}, c, first}
}

func (f field) values() []float64 { return unsafe.Slice(f.first, f.Span()) }

// gather packs some rows, in the memory of a buffer if that is large enough.
func (f field) gather(buffer []float64, from, to int) []float64 {
	values, packed := f.values(), slices.Grow(buffer[:0], (to-from)*f.Columns)
	for i := from; i < to; i++ {
		for k := range f.Columns {
			packed = append(packed, values[i*f.RowStride+k*f.ColumnStride])
		}
	}
	return packed
}

// scatter undoes gather.
func (f field) scatter(packed []float64, from int) {
	values := f.values()
	for i := from; len(packed) > 0; i, packed = i+1, packed[f.Columns:] {
		for k, value := range packed[:f.Columns] {
			values[i*f.RowStride+k*f.ColumnStride] = value
		}
	}
}
