package kinetics

import "github.com/exp4/exp4/internal/engine/sparsity"

// Jacobian is the structure of a reactor's linear systems.
//
// Every rate depends on every species through Σ z, which would make the matrix
// dense. So Σ z is one more unknown, after those of the state, and its row says
// that it is the sum. The rows and columns after the species are full.
type Jacobian struct {
	// Size is the length of the state, and so the index of the unknown Σ z.
	Size int
	*sparsity.Pattern
	// Entries gives each slot's value from the partial derivatives. It is empty
	// for fill and outside the block of species.
	Entries Sums
}

// StateSize is the length of the state.
func (t *Tables) StateSize(clock bool) int {
	if clock {
		return t.Species + 2
	}
	return t.Species + 1
}

// NewJacobian finds the structure, for a state with or without a clock.
func (t *Tables) NewJacobian(clock bool) *Jacobian {
	j := &Jacobian{Size: t.StateSize(clock)}
	graph := sparsity.NewGraph(t.Species)
	t.eachContribution(func(row, column int, _ Term) { graph.Add(row, column) })
	j.Pattern = graph.Eliminate(j.Size + 1 - t.Species)
	entries := make([][]Term, len(j.Columns))
	t.eachContribution(func(row, column int, term Term) {
		slot := j.Slot(row, column)
		entries[slot] = append(entries[slot], term)
	})
	j.Entries = newSums(entries)
	return j
}

func (t *Tables) eachContribution(visit func(row, column int, term Term)) {
	for species := range t.Species {
		for _, net := range t.Net.Of(species) {
			partials := t.Partials(int(net.Index))
			for i := partials.First; i < partials.End; i++ {
				visit(species, int(t.PartialSpecies[i]), Term{Index: i, Value: net.Value})
			}
		}
	}
}
