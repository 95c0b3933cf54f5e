package gpu

import (
	"slices"

	"github.com/exp4/exp4/internal/engine/phi"
)

// array is a part of the solver memory; workspace.cuh has a pointer of its name.
type array struct {
	name    string
	doubles int
	life    lifetime
}

// lifetime says when an array is in use. Arrays that are never in use together share their place.
type lifetime int

const (
	always      lifetime = iota
	linearising          // from the rates with derivatives to the factors of the head
	stepping             // from then on
)

// workspace is the offset of every array, in doubles. Those below near are in shared memory,
// and the others in device memory. In an unrolled kernel the first kind are for registers, and
// the second are those that it indexes by variables.
type workspace struct {
	offsets       []constant
	near, doubles int
}

const (
	// exchanged is the most numbers that a team sums at once.
	exchanged = 4
	// systemDoubles is room for System in system.cuh, which asserts that it is enough.
	systemDoubles = 18
)

func (p *plan) size() int        { return p.unknowns - 1 }
func (p *plan) border() int      { return p.unknowns - p.tables.Species }
func (p *plan) krylovLimit() int { return min(p.active(), phi.MaxSize) }

func (p *plan) active() int {
	_, active := p.activePlaces()
	return active
}

// arrays lists those that an unrolled kernel indexes by constants, and then the others. Each list is
// in the order of their claim to shared memory: first those that are read at scattered places.
func (p *plan) arrays() (fixed, indexed []array) {
	n, species, rows := p.size(), p.tables.Species, len(p.tables.Rows)
	m, ofExp4, stages, ofTeam := p.krylovLimit(), 1, 7, min(p.team-1, 1)
	if p.method.Tableau != nil {
		m, ofExp4, stages = 0, 0, p.method.Tableau.Stages()
	}
	// work serves the dense elimination, and then each solve with sparse factors.
	_, columns := p.tile()
	work := max(p.unknowns, ofTeam*2*(16+32*columns)) // two of Panel in gauss_jordan.cuh
	// invA holds the Jacobian and then its factors. slopes has each row's q, and then what
	// it adds to each column after the species.
	invA, slopes := p.matrix.entries+1, (1+p.border())*rows
	if p.dense() {
		invA, slopes = max(invA, p.slopesInMatrix()+slopes), 0
	}
	return []array{
			{"exchange", 2 * exchanged * (p.team / warp), always}, {"system", systemDoubles, always}, {"work", work, stepping},
			{"as_reactant", 2 * (species + 1), always}, {"as_product", 2 * (species + 1), always}, {"energy", species + 1, always},
			{"progress", max(rows, p.pairsEnd()), stepping}, // the last pairs write past the rows
			{"y1", n, stepping}, {"d", n, stepping}, {"invA", invA, linearising}, {"hAw", n, stepping},
			{"inverse_pivots", p.matrix.head, always}, {"heating", species, always}, {"capacity", species, always}, {"y0", n, always},
			{"metric", n, always}, {"error_metric", n, always}, {"f0", n, always}, {"hAw7", ofExp4 * n, stepping},
			{"partials", len(p.tables.PartialSpecies), linearising}, {"slopes", slopes, linearising},
		}, []array{
			{"Hm", m * (m + 3) / 2, stepping}, {"subdiagonal_inverse", m, stepping},
			{"residuals", ofExp4 * ofTeam * 2 * (phi.Poles + phi.Probes) * (m + 1), stepping},
			{"phiHm", ofExp4 * ofTeam * 6 * (m + 1), stepping}, // and its image
			{"Vm", ofExp4 * (m + 1) * p.active(), stepping},
			{"k1", stages * n, stepping}, // and the other stages
			{"hAk", ofExp4 * 3 * n, stepping},
		}
}

// factorPairs is the number of lanes in the slices that the substitutions read. Each has two pairs of factors.
func (p *plan) factorPairs() int {
	if p.solveSlices == 0 {
		return 0
	}
	return (p.solveSlices + slicesAhead) * p.streams.width()
}

// slopesInMatrix is where a dense layout has its slopes: they are summed before the block of species is assembled there.
func (p *plan) slopesInMatrix() int { return even(p.matrix.placedByFormula()) }

// layOutMemory gives some room in shared memory to the arrays that gain most from it.
func (p *plan) layOutMemory(room int) (w workspace) {
	near, far := p.arrays()
	if p.unrolled { // the compiler finds which arrays can share registers
		for i := range near {
			near[i].life = always
		}
	} else {
		near, far = fit(slices.Concat(near, far), room)
	}
	// The factors are in the order in which a solve reads them, once each.
	far = append(far, array{"factors", 4 * p.factorPairs(), always})
	w.near = w.place(0, near)
	w.doubles = w.place(w.near, far)
	w.offsets = append(w.offsets, constant{"SLOPES_IN_MATRIX", p.slopesInMatrix()})
	return w
}

// isNear reports whether an array is in shared memory.
func (w *workspace) isNear(name string) bool {
	return slices.ContainsFunc(w.offsets, func(c constant) bool { return c.name == "AT_"+name && c.value.(int) < w.near })
}

// fit takes each array in turn that still fits in some room.
func fit(arrays []array, room int) (taken, left []array) {
	for _, a := range arrays {
		if more := append(slices.Clip(taken), a); new(workspace).place(0, more) <= room {
			taken = more
		} else {
			left = append(left, a)
		}
	}
	return taken, left
}

// place lays some arrays out from an offset on, and returns their end.
func (w *workspace) place(start int, arrays []array) int {
	placeAll := func(offset int, life lifetime) int {
		for _, a := range arrays {
			if a.life == life {
				w.offsets = append(w.offsets, constant{"AT_" + a.name, offset})
				offset += even(a.doubles)
			}
		}
		return offset
	}
	shared := placeAll(start, always)
	return max(placeAll(shared, linearising), placeAll(shared, stepping))
}

// even rounds up to the alignment of a pair.
func even(doubles int) int { return doubles + doubles%2 }
