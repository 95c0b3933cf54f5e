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
	work  lanes.Place // where the row is spread out
	entry lanes.Place // the first of rows
	rows  int32       // 1, 2 or panel
	// The first row of U has length entries, from pivot on.
	pivot, length int32
}

// turn spreads out the rows of some turns, does some updates, and finishes one row.
type turn struct {
	row        Row
	work       lanes.Place
	spread     int32 // the number of turns, from this one on
	first, end int32 // of the updates
}

// scheduleFactor takes, for each row, the columns of L that are not there only for a band.
func (lu *LU) scheduleFactor(needed [][]int) {
	runs, n := lu.runs(), len(lu.Rows)
	for first := 0; first < n; first += band {
		var shared []update
		own := make([][]update, min(band, n-first))
		for i := range own {
			for _, u := range lu.updatesOf(lu.Rows[first+i], needed[first+i], runs) {
				if u.work = lanes.PlaceOf(i * n); lu.columns[u.pivot].Index()+int(u.rows) <= first {
					shared = append(shared, u)
				} else {
					own[i] = append(own[i], u)
				}
			}
		}
		slices.SortStableFunc(shared, func(a, b update) int { return cmp.Compare(a.pivot, b.pivot) })
		own[0] = append(shared, own[0]...)
		for i, updates := range own {
			t := turn{row: lu.Rows[first+i], work: lanes.PlaceOf(i * n), first: int32(len(lu.updates))}
			if i == 0 {
				t.spread = int32(len(own))
			}
			lu.updates = append(lu.updates, updates...)
			t.end = int32(len(lu.updates))
			lu.turns = append(lu.turns, t)
		}
	}
}

func (lu *LU) updatesOf(row Row, needed, runs []int) (updates []update) {
	for len(needed) > 0 {
		k, rows := needed[0], 1
		for rows < min(runs[k], len(needed), panel) && needed[rows] == k+rows {
			rows++
		}
		if rows > 2 && rows < panel {
			rows = 2
		}
		i, _ := slices.BinarySearch(lu.columns[row.Lower:row.LowerEnd], lanes.PlaceOf(k))
		u := lu.Rows[k]
		updates = append(updates, update{entry: lanes.PlaceOf(row.Lower + int32(i)), rows: int32(rows), pivot: u.Pivot, length: u.End - u.Pivot})
		needed = needed[rows:]
	}
	return updates
}

// runs counts, for each row of U, the rows from it on that could share an update.
func (lu *LU) runs() []int {
	runs := make([]int, len(lu.Rows))
	next, run := Row{}, 0
	for i, row := range slices.Backward(lu.Rows) {
		if !slices.Equal(lu.columns[row.Pivot+1:row.End], lu.columns[next.Pivot:next.End]) {
			run = 0
		}
		next, run = row, run+1
		runs[i] = run
	}
	return runs
}

// factor overwrites the values with L below the diagonal, U above it and the reciprocal
// pivots on it. A zero pivot leaves Inf or NaN in its lane.
//
//lanes:kernel Factor
func (m *Matrix) factor() {
	for i := 0; i < len(m.turns); i++ {
		for j := i; j < i+int(m.turns[i].spread); j++ {
			m.spread(&m.turns[j])
		}
		for j := m.turns[i].first; j < m.turns[i].end; j++ {
			m.eliminate(&m.updates[j])
		}
		m.finish(&m.turns[i])
	}
}

// spread copies a row to work, each entry to the place of its column.
func (m *Matrix) spread(t *turn) {
	row, to := &t.row, m.work[t.work.Index():]
	scatter(to, m.columns[row.Lower:row.LowerEnd], m.Values[row.Lower:])
	scatter(to, m.columns[row.Pivot:row.End], m.Values[row.Pivot:])
}

func scatter(dst []lanes.Vec, columns []lanes.Place, values []lanes.Vec) {
	for i, column := range columns {
		*column.In(dst) = values[i]
	}
}

// finish stores a row of U.
func (m *Matrix) finish(t *turn) {
	u, work := m.Values[t.row.Pivot:], m.work[t.work.Index():]
	for i, column := range m.columns[t.row.Pivot:t.row.End] {
		u[i] = *column.In(work)
	}
	for l := range lanes.Width {
		u[0][l] = 1 / u[0][l]
	}
}

func (m *Matrix) eliminate(u *update) {
	row, multipliers := m.work[u.work.Index():], m.Values[u.entry.Index():]
	upper, columns := m.Values[u.pivot:], m.columns[u.pivot:][:u.length]
	switch u.rows {
	case 1:
		subtractRow(row, multipliers, upper, columns)
	case 2:
		subtractPair(row, multipliers, upper, columns)
	default:
		subtractPanel(row, multipliers, upper, columns)
	}
}

func subtractRow(work, multipliers, u []lanes.Vec, columns []lanes.Place) {
	m := *columns[0].In(work)
	for l := range lanes.Width {
		m[l] *= u[0][l]
	}
	multipliers[0] = m
	for i := 1; i < len(columns); i++ {
		subtract(columns[i].In(work), &m, &u[i])
	}
}

// subtractPair finds the second row of U after the first. Each starts at its pivot.
func subtractPair(work, multipliers, u0 []lanes.Vec, columns []lanes.Place) {
	m0, m1, u1 := *columns[0].In(work), *columns[1].In(work), u0[len(columns):]
	for l := range lanes.Width {
		m0[l] *= u0[0][l]
		m1[l] = (m1[l] - m0[l]*u0[1][l]) * u1[0][l]
	}
	multipliers[0], multipliers[1] = m0, m1
	for i := 2; i < len(columns); i++ {
		to, x, y := columns[i].In(work), &u0[i], &u1[i-1]
		for l := range lanes.Width {
			to[l] = to[l] - m0[l]*x[l] - m1[l]*y[l]
		}
	}
}

func subtractPanel(work, multipliers, u0 []lanes.Vec, columns []lanes.Place) {
	own := work[columns[0].Index():]
	m0, m1, m2, m3 := own[0], own[1], own[2], own[3]
	u1 := u0[len(columns):]
	u2 := u1[len(columns)-1:]
	u3 := u2[len(columns)-2:]
	for l := range lanes.Width {
		m0[l] *= u0[0][l]
		m1[l] = (m1[l] - m0[l]*u0[1][l]) * u1[0][l]
		m2[l] = (m2[l] - m0[l]*u0[2][l] - m1[l]*u1[1][l]) * u2[0][l]
		m3[l] = (m3[l] - m0[l]*u0[3][l] - m1[l]*u1[2][l] - m2[l]*u2[1][l]) * u3[0][l]
	}
	multipliers[0], multipliers[1], multipliers[2], multipliers[3] = m0, m1, m2, m3
	for i := panel; i < len(columns); i++ {
		to, w, x, y, z := columns[i].In(work), &u0[i], &u1[i-1], &u2[i-2], &u3[i-3]
		for l := range lanes.Width {
			to[l] = to[l] - m0[l]*w[l] - m1[l]*x[l] - m2[l]*y[l] - m3[l]*z[l]
		}
	}
}
