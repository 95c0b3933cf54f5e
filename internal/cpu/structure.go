package cpu

import (
	"cmp"
	"slices"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/cpu/sparse"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// structure is a kinetics.Jacobian as the kernels need it. The threads share it.
//
// A state is in the order of the Tables. A change of state, such as f, has only the
// active components, in the order of elimination: the species that some reaction
// or a feed changes, then T, and then any clock.
type structure struct {
	*kinetics.Jacobian
	active   []int32 // by component of a change, that of the state
	reacting int     // the component of T in a change, and so the number of species before it
	lu       *sparse.LU
	pivots   []lanes.Place // by unknown
	places   []lanes.Place // of all entries
	borders  []border      // by reacting species
	// The rows of T and of any clock, in the columns after the species.
	corner, clockCorner borderColumns
	// By reacting species: ω from the rates of progress, the same without the bimolecular rows,
	// and the derivative of ω by the total concentration. entries gives the block of species.
	production, byDensity, byTotal, entries *lanes.Sums
}

// border is a species' entries outside the block of species.
type border struct {
	columns                borderColumns
	temperatureRow, sumRow lanes.Place
}

// borderColumns is a row's entries in the columns after the species. byClock is unused without a clock.
type borderColumns struct{ byT, byClock, byMoles lanes.Place }

func newStructure(p *program, r engine.Reactor) *structure {
	j := p.NewJacobian(r.HasClock())
	isInert := func(k int32) bool { return !r.Fed() && int(k) < p.Species && len(p.Net.Of(int(k))) == 0 }
	return structureOf(p, j, slices.DeleteFunc(slices.Clone(j.Order), isInert))
}

// structureOf has only some of a Jacobian's unknowns.
func structureOf(p *program, j *kinetics.Jacobian, unknowns []int32) *structure {
	unknowns = sparse.Regroup(j.Pattern, unknowns)
	s := &structure{Jacobian: j, active: unknowns[:len(unknowns)-1], reacting: slices.Index(unknowns, int32(p.Species))}
	s.lu = sparse.NewLU(j.Pattern, unknowns)
	s.places = slices.DeleteFunc(slices.Clone(s.lu.Entries), func(p lanes.Place) bool { return p == sparse.Omitted })
	s.findBorders(unknowns)
	sources, totals := partialSources(p)
	bySpecies := func(convert func(kinetics.Term) lanes.Term) *lanes.Sums {
		lists := make([][]lanes.Term, s.reacting)
		for i := range lists {
			lists[i] = convertTerms(p.Net.Of(int(s.active[i])), convert)
		}
		return lanes.NewSums(lists)
	}
	s.production, s.byTotal, s.entries = bySpecies(keep), bySpecies(substitute(totals)), s.entrySums(sources)
	s.byDensity = bySpecies(func(term kinetics.Term) lanes.Term {
		if p.isBimolecular(term.Index) {
			return lanes.Term{}
		}
		return keep(term)
	})
	return s
}

func (s *structure) findBorders(unknowns []int32) {
	at := func(row, column int) lanes.Place {
		return s.lu.Entries[s.Slot(int(unknowns[row]), int(unknowns[column]))]
	}
	lastColumns := func(row int) borderColumns {
		return borderColumns{at(row, s.reacting), at(row, s.reacting+1), at(row, len(unknowns)-1)}
	}
	for i := range unknowns {
		if s.pivots = append(s.pivots, at(i, i)); i < s.reacting {
			s.borders = append(s.borders, border{lastColumns(i), at(s.reacting, i), at(len(unknowns)-1, i)})
		}
	}
	s.corner, s.clockCorner = lastColumns(s.reacting), lastColumns(s.reacting+1)
}

// partialSources says where each partial of the Tables is, and each row's by the total
// concentration. The partial by a collider is a multiple of that by M, and is not stored.
func partialSources(p *program) (sources, totals []lanes.Term) {
	byM := func(d int, weight float64) lanes.Term {
		return lanes.Term{Weight: weight, Index: len(p.PartialSpecies) + d}
	}
	sources, totals = make([]lanes.Term, len(p.PartialSpecies)), make([]lanes.Term, len(p.Rows))
	for i := range sources {
		sources[i] = lanes.Term{Weight: 1, Index: i}
	}
	for d, row := range p.dependents {
		totals[row] = byM(d, p.extraOf(d).DefaultEfficiency)
		for i, efficiency := range kinetics.Select(p.Terms, p.extraOf(d).Efficiencies) {
			sources[int(p.Rows[row].FirstPartial)+i] = byM(d, efficiency.Value)
		}
	}
	return sources, totals
}

// entrySums goes a column at a time, since all of one are made of the same few partials.
func (s *structure) entrySums(sources []lanes.Term) *lanes.Sums {
	lists, columns, order := make([][]lanes.Term, s.lu.Len), make([]int32, s.lu.Len), make([]int, s.lu.Len)
	for slot, entry := range s.lu.Entries {
		if entry != sparse.Omitted {
			lists[entry.Index()], columns[entry.Index()] = convertTerms(s.Entries.Of(slot), substitute(sources)), s.Position[s.Columns[slot]]
		}
	}
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(columns[a], columns[b]), a-b) })
	return lanes.NewSumsInOrder(lists, order)
}

func substitute(sources []lanes.Term) func(kinetics.Term) lanes.Term {
	return func(term kinetics.Term) lanes.Term {
		return lanes.Term{Weight: term.Value * sources[term.Index].Weight, Index: sources[term.Index].Index}
	}
}
