package sparse

import "github.com/exp4/exp4/internal/lanes"

// LU factors a matrix of a Pattern in each lane. It keeps all of L before all of
// U, so that a solve reads its way through memory without a gap.
type LU struct {
	// Entries gives the place of each slot of the Pattern among a matrix's values.
	Entries []int32
	Rows    []Row // by unknown

	order   []int32
	columns []int32 // by entry
	updates []update
	turns   []turn // in order
}

// Row has the entries from Lower up to LowerEnd, and from Pivot up to End.
type Row struct {
	Lower, LowerEnd, Pivot, End int32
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
	lu.schedule()
	return lu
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
