package sparse

import (
	"slices"

	"github.com/exp4/exp4/internal/lanes"
)

// Omitted marks a slot of a Pattern that an LU leaves out.
const Omitted = -1

// LU is how a matrix and its factors are stored. Its unknowns are numbered in the order of
// elimination. All of L comes before all of U, so that a solve reads memory without a gap.
type LU struct {
	// Entries gives the place of each slot of the Pattern among a matrix's values.
	// Any other of the Len values must be zero.
	Entries []int32
	Rows    []Row

	columns           []lanes.Place // by entry
	forward, backward []stride
	updates           []update
	turns             []turn
}

// Row has the entries from Lower up to LowerEnd, and from Pivot up to End.
type Row struct {
	Lower, LowerEnd, Pivot, End int32
}

// Len is the number of values in a matrix.
func (lu *LU) Len() int { return len(lu.columns) }

// NewLU arranges a Pattern for some unknowns, in its order. The row of any other must
// have only its diagonal.
func NewLU(p *Pattern, unknowns []int32) *LU {
	n := len(unknowns)
	lu := &LU{Entries: slices.Repeat([]int32{Omitted}, len(p.Columns)), Rows: make([]Row, n)}
	lower, upper := make([][]int, n), make([][]int, n)
	p.eachSlotAmong(unknowns, func(_ int32, row, column int) {
		if column < row {
			lower[row] = append(lower[row], column)
		} else {
			upper[row] = append(upper[row], column)
		}
	})
	needed := slices.Clone(lower)
	joinedLower, joinedUpper := joinBands(lower, false), joinBands(upper, true)
	for i := range n {
		lu.Rows[i].Lower, lu.Rows[i].LowerEnd = lu.place(lower[i])
	}
	for i := range n {
		lu.Rows[i].Pivot, lu.Rows[i].End = lu.place(upper[i])
	}
	p.eachSlotAmong(unknowns, func(slot int32, row, column int) {
		first, columns := lu.Rows[row].Pivot, upper[row]
		if column < row {
			first, columns = lu.Rows[row].Lower, lower[row]
		}
		i, _ := slices.BinarySearch(columns, column)
		lu.Entries[slot] = first + int32(i)
	})
	lu.scheduleSolve(joinedLower, joinedUpper)
	lu.scheduleFactor(needed)
	return lu
}

// eachSlotAmong numbers the rows and columns by their place among the unknowns.
func (p *Pattern) eachSlotAmong(unknowns []int32, visit func(slot int32, row, column int)) {
	numbers := slices.Repeat([]int{Omitted}, len(p.Order))
	for i, unknown := range unknowns {
		numbers[unknown] = i
	}
	for row, unknown := range unknowns {
		for slot := p.Start[p.Position[unknown]]; slot < p.Start[p.Position[unknown]+1]; slot++ {
			if column := numbers[p.Columns[slot]]; column != Omitted {
				visit(slot, row, column)
			}
		}
	}
}

func (lu *LU) place(columns []int) (first, end int32) {
	first = int32(len(lu.columns))
	for _, column := range columns {
		lu.columns = append(lu.columns, lanes.PlaceOf(column))
	}
	return first, int32(len(lu.columns))
}

// joinBands gives the rows of each band of a triangle the same columns outside the band,
// and all within it, where that takes few zeros. It marks the rows that it has joined.
func joinBands(rows [][]int, upper bool) (joined []bool) {
	joined = make([]bool, len(rows))
	for first := len(rows) % band; first < len(rows); first += band {
		union := slices.Concat(rows[first : first+band]...)
		entries := len(union)
		for i := range band {
			union = append(union, first+i)
		}
		slices.Sort(union)
		union = slices.Compact(union)
		var padded [band][]int
		size := 0
		for i := range padded {
			if diagonal := slices.Index(union, first+i); upper {
				padded[i] = union[diagonal:]
			} else {
				padded[i] = union[:diagonal]
			}
			size += len(padded[i])
		}
		if size <= entries+entries/4+8 {
			copy(rows[first:], padded[:])
			copy(joined[first:], slices.Repeat([]bool{true}, band))
		}
	}
	return joined
}

// Matrix has the values of an LU in each lane.
type Matrix struct {
	*lanes.Unit
	LU
	Values []lanes.Vec

	work []lanes.Vec
}

// NewMatrix takes all the memory that a Matrix will need.
func (lu *LU) NewMatrix(unit *lanes.Unit) Matrix {
	return Matrix{unit, *lu, make([]lanes.Vec, lu.Len()), make([]lanes.Vec, band*len(lu.Rows))}
}
