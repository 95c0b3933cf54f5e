package engine

// maxExtent bounds the span of a Strided array, in doubles. It is more than any machine can address.
const maxExtent = 1 << 44

// Strided is a column of doubles in a caller's memory, on the host or on a GPU, with a row for each system.
type Strided struct {
	Name                    string
	Address                 uintptr
	Rows, Columns           int
	RowStride, ColumnStride int // in doubles
}

// CheckStrided refuses arrays that reach no memory, or that overlap themselves or each other.
func CheckStrided(arrays []Strided) error {
	for i, a := range arrays {
		if err := a.check(); err != nil {
			return err
		}
		for _, earlier := range arrays[:i] {
			if a.startsIn(earlier) || earlier.startsIn(a) {
				return InputErrorf("%s and %s overlap", earlier.Name, a.Name)
			}
		}
	}
	return nil
}

func (a Strided) check() error {
	switch {
	case a.Address == 0:
		return InputErrorf("%s is NULL", a.Name)
	case a.Address%8 != 0:
		return InputErrorf("%s is not aligned to 8 bytes", a.Name)
	case a.RowStride < 1 || a.ColumnStride < 1:
		return InputErrorf("%s has the stride %d: strides count doubles, from 1", a.Name, min(a.RowStride, a.ColumnStride))
	case a.RowStride > maxExtent/a.Rows || a.ColumnStride > maxExtent/a.Columns:
		return InputErrorf("%s has the stride %d, which reaches beyond any memory", a.Name, max(a.RowStride, a.ColumnStride))
	case !a.byRows() && (a.Rows-1)*a.RowStride >= a.ColumnStride && a.Columns > 1:
		return InputErrorf("the strides %d and %d make the %d systems of %s overlap, with %d species each",
			a.RowStride, a.ColumnStride, a.Rows, a.Name, a.Columns)
	}
	return nil
}

// byRows reports whether each row ends before the next starts.
func (a Strided) byRows() bool { return a.Rows == 1 || (a.Columns-1)*a.ColumnStride < a.RowStride }

// Dense reports whether the rows follow each other without gaps.
func (a Strided) Dense() bool {
	return (a.Rows == 1 || a.RowStride == a.Columns) && (a.Columns == 1 || a.ColumnStride == 1)
}

// Span is the number of doubles from the first entry to the last.
func (a Strided) Span() int { return (a.Rows-1)*a.RowStride + (a.Columns-1)*a.ColumnStride + 1 }

// Row is the address of a system's first entry.
func (a Strided) Row(system int) uintptr { return a.Address + uintptr(8*system*a.RowStride) }

// holds reports whether an address is that of an entry.
func (a Strided) holds(address uintptr) bool {
	offset := int(address-a.Address) / 8
	if offset < 0 || offset >= a.Span() {
		return false
	}
	outer, inner, innerCount := a.ColumnStride, a.RowStride, a.Rows
	if a.byRows() {
		outer, inner, innerCount = a.RowStride, a.ColumnStride, a.Columns
	}
	if innerCount < a.Rows*a.Columns {
		offset %= outer
	}
	return offset%inner == 0 && offset/inner < innerCount
}

// startsIn reports whether the first, second or last row starts on an entry of another
// array. That finds the usual mistakes at no cost, though not every overlap.
func (a Strided) startsIn(other Strided) bool {
	return other.holds(a.Row(0)) || other.holds(a.Row(min(1, a.Rows-1))) || other.holds(a.Row(a.Rows-1))
}
