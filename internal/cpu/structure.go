package cpu

import (
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/sparse"
)

// structure is a kinetics.Jacobian as the kernels need it. The threads share it.
type structure struct {
	*kinetics.Jacobian
	lu      *sparse.LU
	pivots  []int32 // by unknown, the entry on the diagonal
	borders []int32 // by species, the entry in the column of T
	// From the partials: the entries among species, and each one's ω by the total concentration.
	entries, byTotal *lanes.Sums
	sumRow           []vec // says that the last unknown is Σ z
}

func newStructure(p *program, driven bool) *structure {
	j := p.NewJacobian(driven)
	s := &structure{Jacobian: j, lu: sparse.NewLU(j.Pattern), sumRow: make([]vec, j.Size+1)}
	for _, row := range s.lu.Rows {
		s.pivots = append(s.pivots, row.Pivot)
	}
	for k := range p.Species {
		s.borders = append(s.borders, s.lu.Entries[j.Slot(k, p.Species)])
		s.sumRow[k] = lanes.Splat(1)
	}
	s.sumRow[j.Size] = lanes.Splat(-1)

	// The partial by a collider is a multiple of that by M, and is not stored.
	byM := func(d int, weight float64) lanes.Term {
		return lanes.Term{Weight: weight, Index: len(p.PartialSpecies) + d}
	}
	sources, totals := make([]lanes.Term, len(p.PartialSpecies)), make([]lanes.Term, len(p.Rows))
	for i := range sources {
		sources[i] = lanes.Term{Weight: 1, Index: i}
	}
	for d, row := range p.dependents {
		totals[row] = byM(d, p.extraOf(d).DefaultEfficiency)
		for i, efficiency := range kinetics.Select(p.Terms, p.extraOf(d).Efficiencies) {
			sources[int(p.Rows[row].FirstPartial)+i] = byM(d, efficiency.Value)
		}
	}
	entries := make([][]lanes.Term, len(j.Columns))
	for slot, entry := range s.lu.Entries {
		entries[entry] = convertTerms(j.Entries.Of(slot), substitute(sources))
	}
	s.entries, s.byTotal = lanes.NewSums(entries), newSums(p.Net, substitute(totals))
	return s
}

func substitute(sources []lanes.Term) func(kinetics.Term) lanes.Term {
	return func(term kinetics.Term) lanes.Term {
		return lanes.Term{Weight: term.Value * sources[term.Index].Weight, Index: sources[term.Index].Index}
	}
}
