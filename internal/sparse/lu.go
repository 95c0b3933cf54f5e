package sparse

import (
	"slices"

	"github.com/exp4/exp4/internal/lanes"
)

// panel is the number of pivots that are applied to a row in one pass, where
// their rows of U have the same columns.
const panel = 4

// LU factors a matrix of a Pattern in each lane. It keeps all of L before all of
// U, so that a solve reads its way through memory without a gap.
type LU struct {
	// Entries gives the place of each slot of the Pattern among a matrix's values.
	Entries []int32
	Rows    []Row // by unknown

	order   []int32
	columns []int32 // by entry
}

// Row has the entries from Lower up to LowerEnd, and from Pivot up to End.
type Row struct {
	Lower, LowerEnd, Pivot, End int32
	// run counts the rows of U, from this one on, that each have the columns of the
	// last without its pivot.
	run int32
}

// NewLU arranges a Pattern.
func NewLU(p *Pattern) *LU {
	lu := &LU{Entries: make([]int32, len(p.Columns)), Rows: make([]Row, len(p.Order)), order: p.Order}
	place := func(from, to int32) (first, end int32) {
		first = int32(len(lu.columns))
		for slot := from; slot < to; slot++ {
			lu.Entries[slot] = first + slot - from
		}
		lu.columns = append(lu.columns, p.Columns[from:to]...)
		return first, int32(len(lu.columns))
	}
	for i, unknown := range p.Order {
		lu.Rows[unknown].Lower, lu.Rows[unknown].LowerEnd = place(p.Start[i], p.Diagonal[i])
	}
	for i, unknown := range p.Order {
		lu.Rows[unknown].Pivot, lu.Rows[unknown].End = place(p.Diagonal[i], p.Start[i+1])
	}
	next := &Row{}
	for _, unknown := range slices.Backward(p.Order) {
		row := &lu.Rows[unknown]
		if row.run = 1; slices.Equal(lu.columns[row.Pivot+1:row.End], lu.columns[next.Pivot:next.End]) {
			row.run += next.run
		}
		next = row
	}
	return lu
}

// Factor overwrites a with L below the diagonal, U above it and the reciprocal
// pivots on it. A zero pivot leaves Inf or NaN in its lane. work has an entry per unknown.
func (lu *LU) Factor(a, work []lanes.Vec) {
	for _, unknown := range lu.order {
		lu.eliminate(a, work, &lu.Rows[unknown])
	}
}

// eliminateGo factors one row, after those before it.
//
//lanes:kernel eliminate
func (lu *LU) eliminateGo(a, work []lanes.Vec, row *Row) {
	scatter(work, lu.columns[row.Lower:row.LowerEnd], a[row.Lower:])
	scatter(work, lu.columns[row.Pivot:row.End], a[row.Pivot:])
	for e := int(row.Lower); e < int(row.LowerEnd); {
		pivots := &lu.Rows[lu.columns[e]]
		if min(int(pivots.run), int(row.LowerEnd)-e) >= panel {
			lu.subtractPanel(a, work, e, pivots)
			e += panel
		} else {
			lu.subtractRow(a, work, e, pivots)
			e++
		}
	}
	gather(a[row.Pivot:], lu.columns[row.Pivot:row.End], work)
	pivot := &a[row.Pivot]
	for l := range lanes.Width {
		pivot[l] = 1 / pivot[l]
	}
}

// subtractRow turns entry e into its multiplier, and takes that multiple of a row of U from work.
func (lu *LU) subtractRow(a, work []lanes.Vec, e int, u *Row) {
	m, pivot := work[lu.columns[e]], &a[u.Pivot]
	for l := range lanes.Width {
		m[l] *= pivot[l]
	}
	a[e] = m
	values := a[u.Pivot+1:]
	for i, column := range lu.columns[u.Pivot+1 : u.End] {
		to, x := &work[column], &values[i]
		for l := range lanes.Width {
			to[l] -= m[l] * x[l]
		}
	}
}

// subtractPanel does the work of four calls of subtractRow, for a run of rows.
func (lu *LU) subtractPanel(a, work []lanes.Vec, e int, u *Row) {
	unknowns := lu.columns[u.Pivot:u.End]
	m0, m1, m2, m3 := work[unknowns[0]], work[unknowns[1]], work[unknowns[2]], work[unknowns[3]]
	// Each row starts at its pivot, and is one shorter than the last.
	u0 := a[u.Pivot:]
	u1 := u0[len(unknowns):]
	u2 := u1[len(unknowns)-1:]
	u3 := u2[len(unknowns)-2:]
	for l := range lanes.Width {
		m0[l] *= u0[0][l]
		m1[l] = (m1[l] - m0[l]*u0[1][l]) * u1[0][l]
		m2[l] = (m2[l] - m0[l]*u0[2][l] - m1[l]*u1[1][l]) * u2[0][l]
		m3[l] = (m3[l] - m0[l]*u0[3][l] - m1[l]*u1[2][l] - m2[l]*u2[1][l]) * u3[0][l]
	}
	a[e], a[e+1], a[e+2], a[e+3] = m0, m1, m2, m3
	for i, column := range unknowns[panel:] {
		to, w, x, y, z := &work[column], &u0[i+4], &u1[i+3], &u2[i+2], &u3[i+1]
		for l := range lanes.Width {
			to[l] = to[l] - m0[l]*w[l] - m1[l]*x[l] - m2[l]*y[l] - m3[l]*z[l]
		}
	}
}

func scatter(dst []lanes.Vec, columns []int32, values []lanes.Vec) {
	for i, column := range columns {
		dst[column] = values[i]
	}
}

func gather(values []lanes.Vec, columns []int32, src []lanes.Vec) {
	for i, column := range columns {
		values[i] = src[column]
	}
}

// solve overwrites x with the solution of L U x = x, from the result of Factor.
//
//lanes:kernel Solve
func (lu *LU) solve(a, x []lanes.Vec) {
	columns := lu.columns
	for _, unknown := range lu.order {
		row := &lu.Rows[unknown]
		x[unknown] = reduce(&x[unknown], a, x, columns, int(row.Lower), int(row.LowerEnd), 1)
	}
	for i := len(lu.order) - 1; i >= 0; i-- {
		row := &lu.Rows[lu.order[i]]
		to := &x[lu.order[i]]
		rest, pivot := reduce(to, a, x, columns, int(row.End)-1, int(row.Pivot), -1), &a[row.Pivot]
		for l := range lanes.Width {
			to[l] = rest[l] * pivot[l]
		}
	}
}

// reduce is b − Σ a[e]·x[columns[e]], for e from first in steps of ±1 and short of
// end. Two partial sums hide the latency of an addition. The last term comes after
// them, since it is the one that may have to wait for its x.
func reduce(b *lanes.Vec, a, x []lanes.Vec, columns []int32, first, end, step int) (rest lanes.Vec) {
	rest = *b
	if first != end {
		var odd lanes.Vec
		e, last := first, end-step
		if (last-e)&1 != 0 {
			p, u := &a[e], &x[columns[e]]
			for l := range lanes.Width {
				odd[l] -= p[l] * u[l]
			}
			e += step
		}
		for ; e != last; e += 2 * step {
			p, q, u, v := &a[e], &a[e+step], &x[columns[e]], &x[columns[e+step]]
			for l := range lanes.Width {
				rest[l] -= p[l] * u[l]
				odd[l] -= q[l] * v[l]
			}
		}
		p, u := &a[e], &x[columns[e]]
		for l := range lanes.Width {
			rest[l] = rest[l] + odd[l] - p[l]*u[l]
		}
	}
	return rest
}

// setRow copies a row of a from x, which has an entry per unknown.
//
//lanes:kernel SetRow
func (lu *LU) setRow(a []lanes.Vec, unknown int, x []lanes.Vec) {
	row := &lu.Rows[unknown]
	gather(a[row.Lower:], lu.columns[row.Lower:row.LowerEnd], x)
	gather(a[row.Pivot:], lu.columns[row.Pivot:row.End], x)
}

// addRows adds weights[i] times the row of a of each unknown i to x.
//
//lanes:kernel AddRows
func (lu *LU) addRows(x, weights, a []lanes.Vec) {
	for i := range weights {
		row := &lu.Rows[i]
		addScattered(x, lu.columns[row.Lower:row.LowerEnd], &weights[i], a[row.Lower:])
		addScattered(x, lu.columns[row.Pivot:row.End], &weights[i], a[row.Pivot:])
	}
}

func addScattered(dst []lanes.Vec, columns []int32, weight *lanes.Vec, values []lanes.Vec) {
	w := *weight
	for i, column := range columns {
		to, x := &dst[column], &values[i]
		for l := range lanes.Width {
			to[l] += w[l] * x[l]
		}
	}
}
