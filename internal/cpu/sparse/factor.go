package sparse

import (
	"slices"

	"github.com/exp4/exp4/internal/cpu/lanes"
)

// sum takes from a column of a band its products of L and U. In L, pivot then divides it.
type sum struct {
	column, pivot lanes.Place
	pairs         span
}

// scheduleFactor takes the columns of each row's entries, and their places.
func (lu *LU) scheduleFactor(outlines []outline, rows [][]int, places [][]lanes.Place) {
	pivots, products := make([]int, len(rows)), make([][]pair, len(rows))
	for row, columns := range rows {
		pivots[row], _ = slices.BinarySearch(columns, row)
	}
	for i, o := range outlines {
		for _, k := range o.lower {
			left := o.places[k]
			for j := pivots[k] + 1; j < len(rows[k]); j++ {
				products[rows[k][j]] = append(products[rows[k][j]], pair{left, places[k][j]})
			}
		}
		schedule := func(columns []int) span {
			for _, c := range columns {
				lu.sums = append(lu.sums, sum{o.places[c], places[c][pivots[c]], span{len(lu.pairs), len(lu.pairs) + len(products[c])}})
				lu.pairs, products[c] = append(lu.pairs, products[c]...), products[c][:0]
			}
			return span{len(lu.sums) - len(columns), len(lu.sums)}
		}
		lu.bands[i].lowerSums = schedule(o.lower)
		schedule(o.own)
		lu.bands[i].upperSums = schedule(o.upper)
	}
}

// factor overwrites the values with L below the diagonal, U above it and the reciprocal
// pivots on it, by Doolittle's method. A zero pivot leaves Inf or NaN in its lane.
//
//lanes:kernel Factor
func (m *Matrix) factor() {
	for i := 0; i < len(m.bands); i++ {
		switch b := &m.bands[i]; b.height {
		case 1:
			m.factorBand(b, 1)
		case 2:
			m.factorBand(b, 2)
		case 4:
			m.factorBand(b, 4)
		default:
			m.factorBand(b, maxHeight)
		}
	}
}

func (m *Matrix) factorBand(b *band, height int) {
	var rest column
	values := m.Values
	for j := b.lowerSums.first; j < b.lowerSums.end; j++ {
		s := &m.sums[j]
		own := values[s.column.Index():]
		m.reduce(&rest, height, own, &s.pairs, values)
		pivot := *s.pivot.In(values)
		for k := range height {
			multiply(&rest[k], &pivot)
		}
		store(own, height, &rest)
	}
	block := values[b.diagonal.Index():]
	for j := range height {
		m.reduce(&rest, height, block[j*height:], &m.sums[b.lowerSums.end+j].pairs, values)
		belowDiagonal(&rest, height, j, block)
		for l := range lanes.Width {
			rest[j][l] = 1 / rest[j][l]
		}
		for below := range height - 1 - j {
			multiply(&rest[j+1+below], &rest[j])
		}
		store(block[j*height:], height, &rest)
	}
	for j := b.upperSums.first; j < b.upperSums.end; j++ {
		s := &m.sums[j]
		own := values[s.column.Index():]
		m.reduce(&rest, height, own, &s.pairs, values)
		belowDiagonal(&rest, height, height, block)
		store(own, height, &rest)
	}
}
