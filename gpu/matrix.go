package gpu

import (
	"math"

	"github.com/exp4/exp4/internal/kinetics"
)

// matrix places the Jacobian's entries in invA: first the diagonal and the border,
// as entry in jacobian.cuh has them, and then the rest of the block of species.
type matrix struct {
	*kinetics.Jacobian
	species int
	// places gives each slot's entry. It is −1 for fill if the inverse is dense.
	places  []int32
	entries int
}

func newMatrix(t *kinetics.Tables, j *kinetics.Jacobian, dense bool) *matrix {
	n, unknowns := t.Species, j.Size+1
	border := unknowns - n
	m := &matrix{Jacobian: j, species: n, places: make([]int32, len(j.Columns))}
	m.entries = m.placedByFormula()
	m.eachSlot(func(slot, row, column int) {
		place := -1
		switch {
		case row >= n:
			place = (border+1)*n + (row-n)*unknowns + column
		case column >= n:
			place = (column-n+1)*n + row
		case column == row:
			place = row
		case !dense || !m.isFill(slot, row, column):
			place = m.entries
			m.entries++
		}
		m.places[slot] = int32(place)
	})
	return m
}

// eachSlot visits the slots in the order of elimination.
func (m *matrix) eachSlot(visit func(slot, row, column int)) {
	for position, row := range m.Order {
		for slot := m.Start[position]; slot < m.Start[position+1]; slot++ {
			visit(int(slot), int(row), int(m.Columns[slot]))
		}
	}
}

func (m *matrix) isFill(slot, row, column int) bool {
	return max(row, column) < m.species && row != column && len(m.Entries.Of(slot)) == 0
}

// placedByFormula is the number of entries on the diagonal and in the border.
func (m *matrix) placedByFormula() int {
	border := m.Size + 1 - m.species
	return (border+1)*m.species + border*(m.Size+1)
}

// assembly gives the block of species from the partial derivatives.
func (m *matrix) assembly() (sums []sum) {
	m.eachSlot(func(slot, row, column int) {
		if max(row, column) < m.species && m.places[slot] >= 0 {
			sums = append(sums, sum{m.places[slot], m.Entries.Of(slot)})
		}
	})
	return sums
}

// tileOffsetUnit is what tileOffsets counts in, in bytes.
func (m *matrix) tileOffsetUnit() int {
	if 8*m.entries <= math.MaxUint16 {
		return 1
	}
	return 8
}

// tileOffsets gives, by pair of places in a tile and then by lane, where in invA their
// entries are. After the last entry there is a zero.
func (m *matrix) tileOffsets(l layout) []uint32 {
	gridRows, gridColumns := l.grid()
	rows, columns := l.tile()
	offsets := make([]uint32, ceilDiv(rows*columns, 2)*l.team)
	for i := range rows * columns {
		for lane := range l.team {
			row, column := i/columns*gridRows+lane/gridColumns, i%columns*gridColumns+lane%gridColumns
			entry := m.entries
			if max(row, column) < l.unknowns {
				if slot := m.Slot(row, column); slot >= 0 && m.places[slot] >= 0 {
					entry = int(m.places[slot])
				}
			}
			offsets[i/2*l.team+lane] |= uint32(8*entry/m.tileOffsetUnit()) << (i % 2 * 16)
		}
	}
	return offsets
}

func netProduction(t *kinetics.Tables) (sums []sum) {
	for k := range t.Species {
		sums = append(sums, sum{int32(k), t.Net.Of(k)})
	}
	return sums
}
