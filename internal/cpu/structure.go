package cpu

import (
	"cmp"
	"slices"

	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/sparse"
)

// structure is a kinetics.Jacobian as the kernels need it. The threads share it.
//
// A state is in the order of the Tables. A change of state, such as f, has only the
// components that can move, in the order of elimination: the species that some reaction
// makes or uses up, then T, and then any clock.
type structure struct {
	*kinetics.Jacobian
	moving  []int32 // by component of a change, that of the state
	heat    int     // the component of T in a change, and so the number of species before it
	lu      *sparse.LU
	pivots  []lanes.Place  // by unknown
	borders []border       // by moving species
	corner  [3]lanes.Place // the row of T, in the columns after the species
	// By moving species: ω from the rates of progress, the same without the bimolecular rows,
	// and the derivative of ω by the total concentration. entries gives the block of species.
	production, byDensity, byTotal, entries *lanes.Sums
}

// border is a species' entries outside the block of species.
type border struct {
	columns         [3]lanes.Place // of T, any clock, and Σ z
	heatRow, sumRow lanes.Place
}

func newStructure(p *program, driven bool) *structure {
	j := p.NewJacobian(driven)
	unknowns := slices.DeleteFunc(slices.Clone(j.Order), func(k int32) bool { return int(k) < p.Species && len(p.Net.Of(int(k))) == 0 })
	unknowns = j.Regroup(unknowns)
	s := &structure{Jacobian: j, moving: unknowns[:len(unknowns)-1], heat: slices.Index(unknowns, int32(p.Species))}
	s.lu = sparse.NewLU(j.Pattern, unknowns)
	s.findBorders(unknowns)
	sources, totals := partialSources(p)
	bySpecies := func(convert func(kinetics.Term) lanes.Term) *lanes.Sums {
		lists := make([][]lanes.Term, s.heat)
		for i := range lists {
			lists[i] = convertTerms(p.Net.Of(int(s.moving[i])), convert)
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
	lastColumns := func(row int) (places [3]lanes.Place) {
		for j := range len(unknowns) - s.heat {
			places[j] = at(row, s.heat+j)
		}
		return places
	}
	for i := range unknowns {
		if s.pivots = append(s.pivots, at(i, i)); i < s.heat {
			s.borders = append(s.borders, border{lastColumns(i), at(s.heat, i), at(len(unknowns)-1, i)})
		}
	}
	s.corner = lastColumns(s.heat)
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
