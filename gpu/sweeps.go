package gpu

// sweepBuilder groups the products of one stage by their targets.
type sweepBuilder struct {
	index   map[int32]int
	targets []int32
	sums    [][]instruction
}

func (b *sweepBuilder) add(target, entry, source int32) {
	i, known := b.index[target]
	if !known {
		if b.index == nil {
			b.index = map[int32]int{}
		}
		i = len(b.sums)
		b.index[target], b.targets, b.sums = i, append(b.targets, target), append(b.sums, nil)
	}
	b.sums[i] = append(b.sums[i], instruction{entry: entry, source: source})
}

func (b *sweepBuilder) tasks() []task {
	tasks := make([]task, len(b.sums))
	for i, sum := range b.sums {
		tasks[i] = newTask(int(b.targets[i]), sum)
	}
	return tasks
}

// staged is a sequence of stages with a barrier after each.
type staged []sweepBuilder

func (s *staged) at(level int) *sweepBuilder {
	for len(*s) <= level {
		*s = append(*s, sweepBuilder{})
	}
	return &(*s)[level]
}

// stageOf places a product whose operands are ready at one level and whose target
// is needed at a later one. A team takes it at once, which keeps each stage short;
// a lone thread at the last moment, which gives each target one store.
func stageOf(ready, needed, team int) int {
	if team == 1 {
		return needed - 1
	}
	return ready
}

// pivotLevels gives each unknown's level: its pivot needs only those of lower ones.
func (m *matrix) pivotLevels() []int {
	levels := make([]int, len(m.Order))
	m.eachSlot(func(_, row, column int) {
		// A row's L part comes first, so its own level is final when its U part passes it on.
		if m.Position[column] < m.Position[row] {
			levels[row] = max(levels[row], levels[column]+1)
		} else if column != row {
			levels[column] = max(levels[column], levels[row]+1)
		}
	})
	return levels
}

// factorisation turns invA into L D U. For each level, one stage divides the pivots'
// rows by them and one updates the rest; a last stage divides their columns.
func (m *matrix) factorisation(team int) staged {
	levels := m.pivotLevels()
	last := 2 * levels[m.Size]
	stages := make(staged, last+1)
	places := make([]int32, len(m.Order)) // of the current row, by column
	for position, row := range m.Order {
		start, diagonal, end := m.Start[position], m.Diagonal[position], m.Start[position+1]
		for slot := start; slot < end; slot++ {
			places[m.Columns[slot]] = m.places[slot]
		}
		for slot := diagonal + 1; slot < end; slot++ {
			stages[2*levels[row]].add(m.places[slot], m.places[diagonal], 0)
		}
		for slot := start; slot < diagonal; slot++ {
			pivot := m.Columns[slot]
			k := m.Position[pivot]
			stages[last].add(m.places[slot], m.places[m.Diagonal[k]], 0)
			for upper := m.Diagonal[k] + 1; upper < m.Start[k+1]; upper++ {
				column := m.Columns[upper]
				level := stageOf(levels[pivot], min(levels[row], levels[column]), team)
				stages[2*level+1].add(places[column], m.places[slot], m.places[upper])
			}
		}
	}
	return stages
}

// substitution solves with the unit triangle below or above the diagonal.
func (m *matrix) substitution(lower bool, team int) (stages staged) {
	levels := make([]int, len(m.Order))
	for i := range m.Order {
		position, first, end := i, m.Start[i], m.Diagonal[i]
		if !lower {
			position = len(m.Order) - 1 - i
			first, end = m.Diagonal[position]+1, m.Start[position+1]
		}
		row := m.Order[position]
		for _, column := range m.Columns[first:end] {
			levels[row] = max(levels[row], levels[column]+1)
		}
		for slot := first; slot < end; slot++ {
			column := m.Columns[slot]
			stages.at(stageOf(levels[column], levels[row], team)).add(row, m.places[slot], column)
		}
	}
	return stages
}
