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
	m := &matrix{Jacobian: j, species: n, places: make([]int32, len(j.Columns)), entries: (border+1)*n + border*unknowns}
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

// assembly gives the block of species from the partial derivatives.
func (m *matrix) assembly() []task {
	var tasks []task
	m.eachSlot(func(slot, row, column int) {
		if max(row, column) < m.species && m.places[slot] >= 0 {
			tasks = append(tasks, sumTask(int(m.places[slot]), m.Entries.Of(slot)))
		}
	})
	return tasks
}

// sumTask stores a zero if there are no terms.
func sumTask(target int, terms []kinetics.Term) task {
	instructions := make([]instruction, max(len(terms), 1))
	for i, term := range terms {
		instructions[i] = instruction{weight: term.Value, source: term.Index}
	}
	return newTask(target, instructions)
}

// temperatureRow subtracts the species' rows, each times its weight, from that of T.
func (m *matrix) temperatureRow() []task {
	var sums sweepBuilder
	m.eachSlot(func(slot, row, column int) {
		if row < m.species && !m.isFill(slot, row, column) {
			sums.add(m.places[m.Slot(m.species, column)], m.places[slot], int32(row))
		}
	})
	return sums.tasks()
}

// tileEntries gives, by place in a tile and then by lane, the entry that goes there.
func (m *matrix) tileEntries(l layout) []uint16 {
	gridRows, gridColumns := l.grid()
	rows, columns := l.tile()
	var entries []uint16
	for i := range rows * columns {
		for lane := range l.team {
			row, column := i/columns*gridRows+lane/gridColumns, i%columns*gridColumns+lane%gridColumns
			entry := uint16(math.MaxUint16) // past the end, for a zero
			if max(row, column) < l.unknowns {
				if slot := m.Slot(row, column); slot >= 0 {
					entry = uint16(m.places[slot])
				}
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

// netProduction sums each species' reactions in pieces, so that a radical that takes
// part in most of them does not hold up a whole team.
func netProduction(t *kinetics.Tables, team int) (tasks []task, firstPiece []int32) {
	longest := max(ceilDiv(len(t.Net.Terms), team), 1)
	for k := range t.Species {
		firstPiece = append(firstPiece, int32(len(tasks)))
		terms := t.Net.Of(k)
		for pieces := ceilDiv(len(terms), longest); pieces > 0; pieces-- {
			length := ceilDiv(len(terms), pieces)
			tasks, terms = append(tasks, sumTask(len(tasks), terms[:length])), terms[length:]
		}
	}
	return tasks, append(firstPiece, int32(len(tasks)))
}
