package engine

import "testing"

func TestAStridedArrayHoldsExactlyItsEntries(t *testing.T) {
	const rows, columns, strides, start = 3, 3, 8, 800
	for n := range rows * columns * strides * strides {
		a := Strided{"Y", start, 1 + n%rows, 1 + n/rows%columns, 1 + n/(rows*columns)%strides, 1 + n/(rows*columns*strides)}
		if a.check() != nil {
			continue
		}
		entries := map[int]bool{}
		for i := range a.Rows * a.Columns {
			entries[i/a.Columns*a.RowStride+i%a.Columns*a.ColumnStride] = true
		}
		if len(entries) != a.Rows*a.Columns {
			t.Fatalf("%+v passes, but overlaps itself", a)
		}
		for offset := -10; offset < 90; offset++ {
			if a.holds(uintptr(start+8*offset)) != entries[offset] {
				t.Fatalf("%+v is wrong about offset %d", a, offset)
			}
		}
	}
}
