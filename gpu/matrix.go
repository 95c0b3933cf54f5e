package gpu

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/engine/kinetics"
)

// matrix places the Jacobian's entries in invA: first the diagonal and the border,
// as entry in jacobian.cuh has them, and then the rest of the block of species.
type matrix struct {
	*kinetics.Jacobian
	species int
	head    int // the unknowns that come before the dense tail
	// places gives each slot's entry. It is −1 for fill if there is no head.
	places  []int32
	entries int
}

func newMatrix(t *kinetics.Tables, j *kinetics.Jacobian, tail int) *matrix {
	n, unknowns := t.Species, j.Size+1
	border := unknowns - n
	m := &matrix{Jacobian: j, species: n, head: unknowns - tail, places: make([]int32, len(j.Columns))}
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
		case m.head > 0 || !m.isFill(slot, row, column):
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

// assembly gives the block of species from the partial derivatives. A partial serves one
// column, so an order by columns keeps it in a register only briefly.
func (m *matrix) assembly(byColumns bool) []sum {
	lists := make([][]sum, m.species)
	m.eachSlot(func(slot, row, column int) {
		if list := &lists[0]; max(row, column) < m.species && m.places[slot] >= 0 {
			if byColumns {
				list = &lists[column]
			}
			*list = append(*list, weightedSum(m.places[slot], m.Entries.Of(slot)))
		}
	})
	return slices.Concat(lists...)
}

// hasShortOffsets reports whether two of tileOffsets fit in a word.
func (m *matrix) hasShortOffsets() bool { return 8*m.entries <= math.MaxUint16 }

// tileOffsets gives, by place in a tile and then by lane, the byte in invA at which the
// tail's entry is. After the last entry there is a zero. Without a head, the tail is in
// the state's order.
func (m *matrix) tileOffsets(l layout) []uint32 {
	rows, columns := l.tile()
	perWord := 1
	if m.hasShortOffsets() {
		perWord = 2
	}
	offsets := make([]uint32, 2*rows*columns/perWord*l.team)
	for i := range 2 * rows * columns {
		a, b, half := i/2%rows, i/2/rows, i%2
		for lane := range l.team {
			entry := m.tailEntry((a*l.team+lane)/4, 8*b+4*half+lane%4)
			offsets[i/perWord*l.team+lane] |= uint32(8*entry) << (i % perWord * 16)
		}
	}
	return offsets
}

func (m *matrix) tailEntry(row, column int) int {
	if m.head+max(row, column) >= len(m.Order) {
		return m.entries
	}
	if m.head > 0 {
		row, column = int(m.Order[m.head+row]), int(m.Order[m.head+column])
	}
	if slot := m.Slot(row, column); slot >= 0 && m.places[slot] >= 0 {
		return int(m.places[slot])
	}
	return m.entries
}

func netProduction(t *kinetics.Tables) (sums []sum) {
	for k := range t.Species {
		sums = append(sums, weightedSum(int32(k), t.Net.Of(k)))
	}
	return sums
}
