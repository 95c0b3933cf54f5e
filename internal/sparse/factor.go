package sparse

import (
	"cmp"
	"slices"

	"github.com/exp4/exp4/internal/lanes"
)

const (
	// band is the number of rows that are spread out in work together. They take each
	// earlier row of U in turns, while it is in the cache, and need not wait for each other.
	band = 4
	// panel is the number of rows of U that one update takes, where each has the
	// columns of the last without its pivot.
	panel = 4
)

// update turns entries of L into multipliers, and takes those multiples of U from their row.
type update struct {
	work       int32 // where the row is spread out
	entry      int32 // the first of rows
	rows       int32 // 1, 2 or panel
	pivot, end int32 // of the first row of U
}

// turn spreads out the rows of some turns, does some updates, and finishes one row.
type turn struct {
	row        Row
	work       int32
	spread     int32 // the number of turns, from this one on
	first, end int32 // of the updates
}

func (lu *LU) schedule() {
	runs := lu.runs()
	for unknowns := range slices.Chunk(lu.order, band) {
		var shared []update
		own, first := make([][]update, len(unknowns)), lu.Rows[unknowns[0]].Pivot
		for i, unknown := range unknowns {
			row, work := lu.Rows[unknown], int32(i*len(lu.order))
			for e := row.Lower; e < row.LowerEnd; {
				u := lu.Rows[lu.columns[e]]
				next := update{work, e, min(runs[lu.columns[e]], row.LowerEnd-e, panel), u.Pivot, u.End}
				if next.rows > 2 && next.rows < panel {
					next.rows = 2
				}
				if e += next.rows; lu.Rows[lu.columns[e-1]].Pivot < first {
					shared = append(shared, next)
				} else {
					own[i] = append(own[i], next)
				}
			}
		}
		slices.SortStableFunc(shared, func(a, b update) int { return cmp.Compare(a.pivot, b.pivot) })
		own[0] = append(shared, own[0]...)
		for i, unknown := range unknowns {
			t := turn{row: lu.Rows[unknown], work: int32(i * len(lu.order)), first: int32(len(lu.updates))}
			if i == 0 {
				t.spread = int32(len(unknowns))
			}
			lu.updates = append(lu.updates, own[i]...)
			t.end = int32(len(lu.updates))
			lu.turns = append(lu.turns, t)
		}
	}
}

// runs counts, for each unknown, the rows of U from its own on that could share an update.
func (lu *LU) runs() []int32 {
	runs := make([]int32, len(lu.order))
	next, run := Row{}, int32(0)
	for _, unknown := range slices.Backward(lu.order) {
		row := lu.Rows[unknown]
		if !slices.Equal(lu.columns[row.Pivot+1:row.End], lu.columns[next.Pivot:next.End]) {
			run = 0
		}
		next, run = row, run+1
		runs[unknown] = run
	}
	return runs
}

// WorkSize is the length of the work that Factor needs.
func (lu *LU) WorkSize() int { return band * len(lu.order) }

// Factor overwrites a with L below the diagonal, U above it and the reciprocal
// pivots on it. A zero pivot leaves Inf or NaN in its lane.
func (lu *LU) Factor(a, work []lanes.Vec) {
	f := factoring{a[:len(lu.columns)], work[:lu.WorkSize()], lu.columns}
	for i := range lu.turns {
		t := &lu.turns[i]
		if t.spread > 0 {
			f.spread(lu.turns[i:][:t.spread])
		}
		f.eliminate(lu.updates[t.first:t.end])
		f.finish(t)
	}
}

type factoring struct {
	a, work []lanes.Vec
	columns []int32
}

// spreadGo copies the rows of some turns to work, each entry to the place of its column.
//
//lanes:kernel spread
func (f *factoring) spreadGo(turns []turn) {
	a, work, columns := f.a, f.work, f.columns
	for i := range turns {
		row, to := &turns[i].row, work[turns[i].work:]
		scatter(to, columns[row.Lower:row.LowerEnd], a[row.Lower:])
		scatter(to, columns[row.Pivot:row.End], a[row.Pivot:])
	}
}

func scatter(dst []lanes.Vec, columns []int32, values []lanes.Vec) {
	for i, column := range columns {
		dst[column] = values[i]
	}
}

// finishGo stores a row of U.
//
//lanes:kernel finish
func (f *factoring) finishGo(t *turn) {
	a, work, columns, row := f.a, f.work[t.work:], f.columns, &t.row
	gather(a[row.Pivot:], columns[row.Pivot:row.End], work)
	pivot := &a[row.Pivot]
	for l := range lanes.Width {
		pivot[l] = 1 / pivot[l]
	}
}

// eliminateGo does some updates.
//
//lanes:kernel eliminate
func (f *factoring) eliminateGo(updates []update) {
	for i := range updates {
		u := &updates[i]
		row, multipliers, upper, unknowns := f.work[u.work:], f.a[u.entry:], f.a[u.pivot:], f.columns[u.pivot:u.end]
		switch u.rows {
		case 1:
			subtractRow(row, multipliers, upper, unknowns)
		case 2:
			subtractPair(row, multipliers, upper, unknowns)
		default:
			subtractPanel(row, multipliers, upper, unknowns)
		}
	}
}

func subtractRow(work, multipliers, u []lanes.Vec, unknowns []int32) {
	m := work[unknowns[0]]
	for l := range lanes.Width {
		m[l] *= u[0][l]
	}
	multipliers[0] = m
	for i := 1; i < len(unknowns); i++ {
		to, x := &work[unknowns[i]], &u[i]
		for l := range lanes.Width {
			to[l] -= m[l] * x[l]
		}
	}
}

// subtractPair finds the second row of U after the first. Each starts at its pivot.
func subtractPair(work, multipliers, u0 []lanes.Vec, unknowns []int32) {
	m0, m1, u1 := work[unknowns[0]], work[unknowns[1]], u0[len(unknowns):]
	for l := range lanes.Width {
		m0[l] *= u0[0][l]
		m1[l] = (m1[l] - m0[l]*u0[1][l]) * u1[0][l]
	}
	multipliers[0], multipliers[1] = m0, m1
	for i := 2; i < len(unknowns); i++ {
		to, x, y := &work[unknowns[i]], &u0[i], &u1[i-1]
		for l := range lanes.Width {
			to[l] = to[l] - m0[l]*x[l] - m1[l]*y[l]
		}
	}
}

func subtractPanel(work, multipliers, u0 []lanes.Vec, unknowns []int32) {
	m0, m1, m2, m3 := work[unknowns[0]], work[unknowns[1]], work[unknowns[2]], work[unknowns[3]]
	u1 := u0[len(unknowns):]
	u2 := u1[len(unknowns)-1:]
	u3 := u2[len(unknowns)-2:]
	for l := range lanes.Width {
		m0[l] *= u0[0][l]
		m1[l] = (m1[l] - m0[l]*u0[1][l]) * u1[0][l]
		m2[l] = (m2[l] - m0[l]*u0[2][l] - m1[l]*u1[1][l]) * u2[0][l]
		m3[l] = (m3[l] - m0[l]*u0[3][l] - m1[l]*u1[2][l] - m2[l]*u2[1][l]) * u3[0][l]
	}
	multipliers[0], multipliers[1], multipliers[2], multipliers[3] = m0, m1, m2, m3
	for i := panel; i < len(unknowns); i++ {
		to, w, x, y, z := &work[unknowns[i]], &u0[i], &u1[i-1], &u2[i-2], &u3[i-3]
		for l := range lanes.Width {
			to[l] = to[l] - m0[l]*w[l] - m1[l]*x[l] - m2[l]*y[l] - m3[l]*z[l]
		}
	}
}
