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

// exchanged is the most numbers that a team sums at once.
const exchanged = 4

func (p *plan) size() int        { return p.unknowns - 1 }
func (p *plan) border() int      { return p.unknowns - p.tables.Species }
func (p *plan) krylovLimit() int { return min(p.size(), phi.MaxSize) }

// pivotBuffer holds a row, a column and the pivot of a dense elimination.
func (p *plan) pivotBuffer() int {
	gridRows, gridColumns := p.grid()
	rows, columns := p.tile()
	return rows*gridRows + columns*gridColumns + 1
}

// carve lays the solver memory out.
func (p *plan) carve() (w workspace) {
	n, species, rows, m := p.size(), p.tables.Species, len(p.tables.Rows), p.krylovLimit()
	ofExp4, stages := 1, 7
	if p.method == job.Rodas4 {
		ofExp4, stages, m = 0, rodas.Stages, 0
	}
	lasting := []array{
		{"exchange", 2 * exchanged * (p.team / warp)},
		{"y0", n}, {"f0", n}, {"y1", n}, {"metric", n}, {"error_metric", n},
		{"d", n}, {"hAw", n}, {"hAw7", ofExp4 * n}, {"hAk", ofExp4 * 3 * n},
		{"concentration", species + 1}, {"energy", species + 1}, {"capacity", species},
		{"affinity", species + 1}, {"inverse_affinity", species + 1},
		{"progress", rows}, // q of each row
		{"pieces", p.pieces()},
	}
	assembly := []array{
		{"border", p.border() * rows}, // what each row adds to the columns after the species
		{"border_pieces", p.border() * p.pieces()},
		{"partials", len(p.tables.PartialSpecies)},
	}
	indexed := []array{
		{"k1", even(stages * n)}, // and k2 to k7
		{"residuals", ofExp4 * 2 * (phi.Poles + phi.Probes) * (m + 1)},
		{"Hm", m * (m + 3) / 2}, {"subdiagonal_inverse", m},
		{"phiHm", 3 * m}, {"image", ofExp4 * 3 * (m + 1)},
		{"Vm", ofExp4 * (m + 1) * n},
	}
	// invA holds the Jacobian and then its factors, unless its inverse is in registers.
	if invA := (array{"invA", p.matrix.entries}); p.dense {
		lasting, assembly = append(lasting, array{"work", 2 * p.pivotBuffer()}), append(assembly, invA)
	} else {
		lasting = append(lasting, array{"work", p.unknowns}, invA)
	}

	// The stages and the Krylov space take the place of what only the Jacobian's assembly needs.
	w.indexedStart = even(w.place(0, lasting))
	end := w.place(w.indexedStart, assembly)
	if p.unrolled {
		w.indexedStart = even(end)
	}
	w.doubles = even(max(end, w.indexedStart+w.place(0, indexed)))
	return w
}

func (w *workspace) place(offset int, arrays []array) (end int) {
	for _, a := range arrays {
		w.offsets = append(w.offsets, constant{"AT_" + a.name, offset})
		offset += a.doubles
	}
	return offset
}

// even rounds up to the alignment of a complex number.
func even(doubles int) int { return doubles + doubles%2 }
