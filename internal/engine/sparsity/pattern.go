// Package sparsity orders the unknowns of a sparse matrix, and finds the pattern of its LU factors.
package sparsity

import (
	"math/bits"
	"slices"
)

// Pattern is a square matrix with room for its LU factors. Rows are stored in
// the order of elimination, and so are the entries within a row. An index into
// Columns is a slot.
type Pattern struct {
	Order    []int32 // the unknown that is eliminated at each position
	Position []int32 // the inverse of Order
	Start    []int32 // by position, the first slot of the row, and then the end
	Diagonal []int32 // by position, the slot of the pivot
	Columns  []int32 // by slot, the unknown
}

// Slot finds an entry by its unknowns; it is −1 outside the pattern.
func (p *Pattern) Slot(row, column int) int {
	start, end := p.Start[p.Position[row]], p.Start[p.Position[row]+1]
	i, found := slices.BinarySearchFunc(p.Columns[start:end], p.Position[column],
		func(unknown, position int32) int { return int(p.Position[unknown] - position) })
	if !found {
		return -1
	}
	return int(start) + i
}

type bitset []uint64

func (b bitset) has(i int) bool { return b[i/64]>>(i%64)&1 != 0 }
func (b bitset) add(i int)      { b[i/64] |= 1 << (i % 64) }

func eachBit(word uint64, base int, visit func(int)) {
	for ; word != 0; word &= word - 1 {
		visit(base + bits.TrailingZeros64(word))
	}
}

// Graph collects the entries of a square matrix. The diagonal is always present.
type Graph struct {
	rows []bitset
	// The counts are of entries whose row and column are both still to be eliminated.
	rowCount, columnCount []int
}

// NewGraph starts with the diagonal of size n.
func NewGraph(n int) *Graph {
	g := &Graph{rows: make([]bitset, n), rowCount: make([]int, n), columnCount: make([]int, n)}
	for i := range n {
		g.rows[i] = make(bitset, (n+63)/64)
		g.Add(i, i)
	}
	return g
}

// Add includes an entry.
func (g *Graph) Add(row, column int) {
	if !g.rows[row].has(column) {
		g.rows[row].add(column)
		g.rowCount[row]++
		g.columnCount[column]++
	}
}

// Eliminate orders the diagonal pivots by Markowitz's rule, and borders the
// matrix with full rows and columns that come last. It uses the Graph up.
func (g *Graph) Eliminate(border int) *Pattern {
	n := len(g.rows)
	p := &Pattern{Position: make([]int32, n+border)}
	done := make(bitset, (n+63)/64)
	for range n {
		pivot := g.cheapest(done)
		done.add(pivot)
		g.fill(pivot, done)
		p.Order = append(p.Order, int32(pivot))
	}
	for i := n; i < n+border; i++ {
		p.Order = append(p.Order, int32(i))
	}
	for position, row := range p.Order {
		p.Position[row] = int32(position)
		p.Start = append(p.Start, int32(len(p.Columns)))
		for _, column := range p.Order {
			if column == row {
				p.Diagonal = append(p.Diagonal, int32(len(p.Columns)))
			}
			if int(max(row, column)) >= n || g.rows[row].has(int(column)) {
				p.Columns = append(p.Columns, column)
			}
		}
	}
	p.Start = append(p.Start, int32(len(p.Columns)))
	return p
}

func (g *Graph) cheapest(done bitset) int {
	best, least := -1, 0
	for i := range g.rows {
		if cost := (g.rowCount[i] - 1) * (g.columnCount[i] - 1); !done.has(i) && (best < 0 || cost < least) {
			best, least = i, cost
		}
	}
	return best
}

// fill adds the pivot's row to every remaining row that has its column.
func (g *Graph) fill(pivot int, done bitset) {
	for w, word := range g.rows[pivot] {
		eachBit(word&^done[w], 64*w, func(column int) { g.columnCount[column]-- })
	}
	for i, row := range g.rows {
		if done.has(i) || !row.has(pivot) {
			continue
		}
		g.rowCount[i]--
		for w, word := range g.rows[pivot] {
			eachBit(word&^done[w]&^row[w], 64*w, func(column int) { g.Add(i, column) })
		}
	}
}
