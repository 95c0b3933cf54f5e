package gpu

import (
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/phi"
	"github.com/exp4/exp4/internal/rodas"
)

// array is a part of the solver memory; workspace.cuh has a pointer of its name.
type array struct {
	name    string
	doubles int
}

// workspace is the offset of every array, in doubles. Those that the kernel indexes
// by variables count from indexedStart.
type workspace struct {
	offsets               []constant
	indexedStart, doubles int
}

func (w workspace) bytes() int { return 8 * w.doubles }

const (
	// exchanged is the most numbers that a team sums at once.
	exchanged = 4
	// systemDoubles is room for System in system.cuh, which asserts that it is enough.
	systemDoubles = 18
)

func (p *plan) size() int        { return p.unknowns - 1 }
func (p *plan) border() int      { return p.unknowns - p.tables.Species }
func (p *plan) krylovLimit() int { return min(p.moving(), phi.MaxSize) }

func (p *plan) moving() int {
	_, moving := p.movingPlaces()
	return moving
}

// lasting are the arrays that are in use all through a step.
func (p *plan) lasting() []array {
	n, species := p.size(), p.tables.Species
	return []array{
		{"exchange", 2 * exchanged * (p.team / warp)}, {"system", systemDoubles},
		{"y0", n}, {"f0", n}, {"metric", n}, {"error_metric", n}, {"heating", species},
		{"as_reactant", 2 * (species + 1)}, {"as_product", 2 * (species + 1)}, {"energy", species + 1}, {"capacity", species},
	}
}

// stepping are those that are only needed once the Jacobian is assembled.
func (p *plan) stepping() (fixed, indexed []array) {
	n, m, ofExp4, stages := p.size(), p.krylovLimit(), 1, 7
	if p.method == job.Rodas4 {
		m, ofExp4, stages = 0, 0, rodas.Stages
	}
	ofTeam := min(p.team-1, 1)
	// work serves the dense elimination, and then each solve with sparse factors.
	_, columns := p.tile()
	work := max(p.unknowns, ofTeam*2*(16+32*columns)) // two of Panel in gauss_jordan.cuh
	fixed = []array{{"work", work}, {"y1", n}, {"d", n}, {"hAw", n}, {"hAw7", ofExp4 * n}}
	return fixed, []array{
		{"k1", stages * n}, // and k2 to k7
		{"hAk", ofExp4 * 3 * n}, {"residuals", ofExp4 * ofTeam * 2 * (phi.Poles + phi.Probes) * (m + 1)},
		{"phiHm", ofExp4 * ofTeam * 6 * (m + 1)}, // and its image
		{"Hm", m * (m + 3) / 2}, {"subdiagonal_inverse", m}, {"Vm", ofExp4 * (m + 1) * p.moving()},
	}
}

// carve lays the solver memory out. Arrays that are never in use together share their
// place, except in an unrolled kernel, where the compiler sees to that.
func (p *plan) carve() (w workspace) {
	rows := len(p.tables.Rows)
	partials := array{"partials", len(p.tables.PartialSpecies)}
	// progress has each row's q and then, for the Jacobian, what it adds to each column
	// after the species. The last pairs write past the rows.
	progress := array{"progress", max((1+p.border())*rows, pairsEnd(p.tables, min(p.team, warp)))}
	// invA holds the Jacobian and then its factors, unless its whole inverse is in registers.
	invA := array{"invA", p.matrix.entries + 1}
	fixed, indexed := p.stepping()

	shared := w.place(0, p.lasting()...)
	if !p.dense() {
		shared = w.place(shared, progress, invA)
	}
	end := w.place(shared, partials)
	if p.unrolled {
		shared = end
	}
	w.indexedStart = w.place(shared, fixed...)
	w.doubles = w.indexedStart + w.place(0, indexed...)
	if p.dense() {
		// The rates are summed before the block of species is, and the border meanwhile.
		w.doubles = w.place(max(w.doubles, even(end+p.matrix.placedByFormula())), progress)
		end = w.place(end, invA)
	}
	w.doubles = max(w.doubles, end)
	return w
}

func (w *workspace) place(offset int, arrays ...array) (end int) {
	for _, a := range arrays {
		w.offsets = append(w.offsets, constant{"AT_" + a.name, offset})
		offset += even(a.doubles)
	}
	return offset
}

// even rounds up to the alignment of a pair.
func even(doubles int) int { return doubles + doubles%2 }
