//go:build cgo && unix

package main

import "unsafe"

// mostExtent bounds a field's span, in doubles. It is more than any machine can address.
const mostExtent = 1 << 44

// field is a matrix in the caller's memory, with a row per system.
type field struct {
	name                    string
	first                   *float64
	rows, columns           int
	rowStride, columnStride int
}

func (f field) check() error {
	switch {
	case f.first == nil:
		return refuse("%s is NULL", f.name)
	case f.address(0)%8 != 0:
		return refuse("%s is not aligned to 8 bytes", f.name)
	case f.rowStride < 1 || f.columnStride < 1:
		return refuse("%s has the stride %d: strides count doubles, from 1", f.name, min(f.rowStride, f.columnStride))
	case f.rowStride > mostExtent/f.rows || f.columnStride > mostExtent/f.columns:
		return refuse("%s has the stride %d, which reaches beyond any memory", f.name, max(f.rowStride, f.columnStride))
	case !f.byRows() && (f.rows-1)*f.rowStride >= f.columnStride && f.columns > 1:
		return refuse("the strides %d and %d make the %d systems of %s overlap, with %d species each",
			f.rowStride, f.columnStride, f.rows, f.name, f.columns)
	}
	return nil
}

// byRows reports whether each row ends before the next starts.
func (f field) byRows() bool { return f.rows == 1 || (f.columns-1)*f.columnStride < f.rowStride }

func (f field) dense() bool {
	return (f.rows == 1 || f.rowStride == f.columns) && (f.columns == 1 || f.columnStride == 1)
}

func (f field) values() []float64 {
	return unsafe.Slice(f.first, (f.rows-1)*f.rowStride+(f.columns-1)*f.columnStride+1)
}

func (f field) address(row int) int { return int(uintptr(unsafe.Pointer(f.first))) + 8*row*f.rowStride }

// holds reports whether an address is that of an entry.
func (f field) holds(address int) bool {
	offset := (address - f.address(0)) / 8
	if offset < 0 || offset >= len(f.values()) {
		return false
	}
	outer, inner, innerCount := f.columnStride, f.rowStride, f.rows
	if f.byRows() {
		outer, inner, innerCount = f.rowStride, f.columnStride, f.columns
	}
	if innerCount < f.rows*f.columns {
		offset %= outer
	}
	return offset%inner == 0 && offset/inner < innerCount
}

// startsIn reports whether the first, second or last row starts on an entry of another
// field. That finds the usual slips at no cost, though not every overlap.
func (f field) startsIn(other field) bool {
	return other.holds(f.address(0)) || other.holds(f.address(min(1, f.rows-1))) || other.holds(f.address(f.rows-1))
}

// gather appends some rows to packed.
func (f field) gather(packed []float64, from, to int) []float64 {
	values := f.values()
	for i := from; i < to; i++ {
		for k := range f.columns {
			packed = append(packed, values[i*f.rowStride+k*f.columnStride])
		}
	}
	return packed
}

// scatter undoes gather.
func (f field) scatter(packed []float64, from int) {
	values := f.values()
	for i := from; len(packed) > 0; i, packed = i+1, packed[f.columns:] {
		for k, value := range packed[:f.columns] {
			values[i*f.rowStride+k*f.columnStride] = value
		}
	}
}
