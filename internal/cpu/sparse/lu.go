// Package sparse factors matrices of one fixed pattern, without pivoting.
package sparse

import (
	"slices"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/sparsity"
)

// Omitted marks a slot of a Pattern that an LU leaves out.
const Omitted = -1

// LU is how a matrix and its factors are stored. Its unknowns are numbered in the order of
// elimination. The values are in the order in which a solve reads them.
type LU struct {
	// Entries gives the place of each slot of the Pattern among a matrix's values.
	// Any other of the Len values must be zero.
	Entries []lanes.Place
	Len     int

	bands []band
	// A solve takes a pair for each column of a band, and Factor a sum of pairs.
	pairs []pair
	sums  []sum
}

// pair is the product of a column of a band, at left, with one number.
type pair struct{ left, right lanes.Place }

// span is a run of pairs or sums.
type span struct{ first, end int }

// NewLU arranges a Pattern for some unknowns, in its order or that of Regroup. The row of any other must
// have only its diagonal.
func NewLU(p *sparsity.Pattern, unknowns []int32) *LU {
	rows, slots := among(p, unknowns)
	lu, outlines := &LU{Entries: slices.Repeat([]lanes.Place{Omitted}, len(p.Columns))}, chooseBands(rows)
	for i := range outlines {
		o := &outlines[i]
		b := band{row: lanes.PlaceOf(o.first), height: o.height}
		b.lower = lu.place(o, o.lower)
		b.diagonal = lanes.PlaceOf(lu.Len)
		lu.place(o, o.own)
		lu.bands = append(lu.bands, b)
	}
	for i := range slices.Backward(outlines) {
		lu.bands[i].upper = lu.place(&outlines[i], outlines[i].upper)
	}
	places := make([][]lanes.Place, len(rows))
	for _, o := range outlines {
		for row := o.first; row < o.first+o.height; row++ {
			for j, column := range rows[row] {
				place := o.places[column] + lanes.PlaceOf(row-o.first)
				lu.Entries[slots[row][j]], places[row] = place, append(places[row], place)
			}
		}
	}
	lu.scheduleFactor(outlines, rows, places)
	return lu
}

// among gives the rows of some unknowns, with columns numbered by their place among those, and the slots.
func among(p *sparsity.Pattern, unknowns []int32) (rows, slots [][]int) {
	numbers := slices.Repeat([]int{Omitted}, len(p.Order))
	for i, unknown := range unknowns {
		numbers[unknown] = i
	}
	rows, slots = make([][]int, len(unknowns)), make([][]int, len(unknowns))
	number := func(slot int) int { return numbers[p.Columns[slot]] }
	for row, unknown := range unknowns {
		for slot := int(p.Start[p.Position[unknown]]); slot < int(p.Start[p.Position[unknown]+1]); slot++ {
			if number(slot) != Omitted {
				slots[row] = append(slots[row], slot)
			}
		}
		slices.SortFunc(slots[row], func(a, b int) int { return number(a) - number(b) })
		for _, slot := range slots[row] {
			rows[row] = append(rows[row], number(slot))
		}
	}
	return rows, slots
}

// place makes room for some columns of a band, and pairs each with its unknown.
func (lu *LU) place(o *outline, columns []int) span {
	first := len(lu.pairs)
	for _, column := range columns {
		o.places[column] = lanes.PlaceOf(lu.Len)
		lu.pairs = append(lu.pairs, pair{lanes.PlaceOf(lu.Len), lanes.PlaceOf(column)})
		lu.Len += o.height
	}
	return span{first, len(lu.pairs)}
}

// Matrix has the values of an LU in each lane.
type Matrix struct {
	*lanes.Unit
	LU
	Values lanes.Packed
}

// NewMatrix takes all the memory that a Matrix will need.
func (lu *LU) NewMatrix(unit *lanes.Unit) Matrix {
	return Matrix{unit, *lu, make(lanes.Packed, lu.Len)}
}

// column is one of a band, in registers.
type column = [maxHeight]lanes.Vec

// reduce sets rest to the column at from, less some pairs whose right numbers are in x.
func (m *Matrix) reduce(rest *column, height int, from []lanes.Vec, of *span, x []lanes.Vec) {
	for k := range height {
		rest[k] = from[k]
	}
	values, pairs := m.Values, m.pairs[of.first:of.end]
	if height > 2 {
		for j := range pairs {
			pairs[j].subtractFrom(rest, height, values, x)
		}
	} else { // a second sum hides the latency of an addition
		var odd column
		j := len(pairs) & 1
		if j != 0 {
			pairs[0].subtractFrom(rest, height, values, x)
		}
		for ; j < len(pairs); j += 2 {
			pairs[j].subtractFrom(&odd, height, values, x)
			pairs[j+1].subtractFrom(rest, height, values, x)
		}
		for k := range height {
			for l := range lanes.Width {
				rest[k][l] += odd[k][l]
			}
		}
	}
}

func (p *pair) subtractFrom(rest *column, height int, values, x []lanes.Vec) {
	left, right := values[p.left.Index():], *p.right.In(x)
	for k := range height {
		lanes.SubtractProduct(&rest[k], &left[k], &right)
	}
}

// belowDiagonal applies the first count columns of L in a band's diagonal block.
func belowDiagonal(rest *column, height, count int, block []lanes.Vec) {
	for j := range count {
		for below := range height - 1 - j {
			k := j + 1 + below
			lanes.SubtractProduct(&rest[k], &block[j*height+k], &rest[j])
		}
	}
}

func multiply(x, factor *lanes.Vec) {
	for l := range lanes.Width {
		x[l] *= factor[l]
	}
}

func store(to []lanes.Vec, height int, from *column) {
	for k := range height {
		to[k] = from[k]
	}
}
