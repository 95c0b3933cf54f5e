package gpu

// The unknowns of a matrix's head are eliminated by sparse factors L D U. That leaves
// the Schur complement of the tail, which is nearly full, for a dense inverse. Every sum
// is taken at the last moment, so that its target is stored once.

// stage is sums of products between two barriers; none of its targets is an operand.
type stage struct {
	index map[int32]int
	sums  []sum
	// divides is set if each target is divided by the Entry of its one addend instead.
	divides bool
}

func (s *stage) add(target, entry, source int32) {
	i, known := s.index[target]
	if !known {
		if s.index == nil {
			s.index = map[int32]int{}
		}
		i = len(s.sums)
		s.index[target], s.sums = i, append(s.sums, sum{target: target})
	}
	s.sums[i].addends = append(s.sums[i].addends, addend{Source: source, Entry: entry})
}

// pivotLevels gives each unknown's level: its pivot needs only those of lower ones.
// The whole tail is at the top level.
func (m *matrix) pivotLevels() (levels []int, top int) {
	levels = make([]int, len(m.Order))
	m.eachSlot(func(_, row, column int) {
		// A row's L part comes first, so its own level is final when its U part passes it on.
		if m.Position[column] < m.Position[row] {
			levels[row] = max(levels[row], levels[column]+1)
		} else if column != row {
			levels[column] = max(levels[column], levels[row]+1)
		}
	})
	for _, unknown := range m.Order[:m.head] {
		top = max(top, levels[unknown]+1)
	}
	for _, unknown := range m.Order[m.head:] {
		levels[unknown] = top
	}
	return levels, top
}

// factorisation has, for each level, a stage that divides the pivots' rows by them and
// one that completes the entries of the next level. A last stage divides the columns.
func (m *matrix) factorisation() []stage {
	levels, top := m.pivotLevels()
	stages := make([]stage, 2*top+1)
	for level := range top + 1 {
		stages[2*level].divides = true
	}
	places := make([]int32, len(m.Order)) // of the current row, by column
	for position, row := range m.Order {
		start, diagonal, end := m.Start[position], m.Diagonal[position], m.Start[position+1]
		for slot := start; slot < end; slot++ {
			places[m.Columns[slot]] = m.places[slot]
		}
		for slot := diagonal + 1; slot < end && position < m.head; slot++ {
			stages[2*levels[row]].add(m.places[slot], m.places[diagonal], 0)
		}
		for slot := start; slot < diagonal && m.inHead(m.Columns[slot]); slot++ {
			k := m.Position[m.Columns[slot]]
			stages[2*top].add(m.places[slot], m.places[m.Diagonal[k]], 0)
			for upper := m.Diagonal[k] + 1; upper < m.Start[k+1]; upper++ {
				column := m.Columns[upper]
				stages[2*min(levels[row], levels[column])-1].add(places[column], m.places[slot], m.places[upper])
			}
		}
	}
	return stages
}

func (m *matrix) inHead(unknown int32) bool { return int(m.Position[unknown]) < m.head }

// substitution is the stages of a solve with a unit triangle, on a vector in the order
// of elimination.
type substitution struct {
	*matrix
	levels []int // by position
	stages []stage
}

// addRow subtracts the products over some slots, once their unknowns are known and at a
// level that is at least the given one.
func (s *substitution) addRow(position int, first, end int32, level int) {
	if first == end {
		return
	}
	for _, column := range s.Columns[first:end] {
		level = max(level, s.levels[s.Position[column]]+1)
	}
	s.levels[position] = level
	for len(s.stages) < level {
		s.stages = append(s.stages, stage{})
	}
	for slot := first; slot < end; slot++ {
		s.stages[level-1].add(int32(position), s.places[slot], s.Position[s.Columns[slot]])
	}
}

func (m *matrix) forwardSubstitution() []stage {
	s := substitution{matrix: m, levels: make([]int, len(m.Order))}
	for position := range m.head {
		s.addRow(position, m.Start[position], m.Diagonal[position], 0)
	}
	last := len(s.stages) + 1
	for position := m.head; position < len(m.Order); position++ {
		end := m.Start[position]
		for m.inHead(m.Columns[end]) {
			end++
		}
		s.addRow(position, m.Start[position], end, last)
	}
	return s.stages
}

func (m *matrix) backwardSubstitution() []stage {
	s := substitution{matrix: m, levels: make([]int, len(m.Order))}
	for position := m.head - 1; position >= 0; position-- {
		s.addRow(position, m.Diagonal[position]+1, m.Start[position+1], 0)
	}
	return s.stages
}

// operation is its namesake in tables.cuh.
type operation struct{ Target, Entry, Source int32 }

// operationTables lists the addends of some stages one by one, for an unrolled kernel.
func operationTables(stages []stage) []table {
	var operations []operation
	firsts := []int32{0}
	for _, st := range stages {
		for _, s := range st.sums {
			for _, a := range s.addends {
				operations = append(operations, operation{s.target, a.Entry, a.Source})
			}
		}
		firsts = append(firsts, int32(len(operations)))
	}
	return []table{newTable("Operation", "operations", operations), newTable("int", "first_operations", firsts)}
}
