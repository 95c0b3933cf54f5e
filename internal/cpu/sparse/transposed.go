package sparse

import "github.com/exp4/exp4/internal/cpu/lanes"

// solveTransposed overwrites x with the solution of Uᵀ Lᵀ x = x, from the result of Factor.
//
//lanes:kernel SolveTransposed
func (m *Matrix) solveTransposed(x []lanes.Vec) {
	for i := range m.bands {
		switch b := &m.bands[i]; b.height {
		case 1:
			m.forwardTransposed(b, 1, x)
		case 2:
			m.forwardTransposed(b, 2, x)
		case 4:
			m.forwardTransposed(b, 4, x)
		default:
			m.forwardTransposed(b, maxHeight, x)
		}
	}
	for i := len(m.bands) - 1; i >= 0; i-- {
		switch b := &m.bands[i]; b.height {
		case 1:
			m.backwardTransposed(b, 1, x)
		case 2:
			m.backwardTransposed(b, 2, x)
		case 4:
			m.backwardTransposed(b, 4, x)
		default:
			m.backwardTransposed(b, maxHeight, x)
		}
	}
}

func (m *Matrix) forwardTransposed(b *band, height int, x []lanes.Vec) {
	var solved column
	own, block := x[b.row.Index():], m.Values[b.diagonal.Index():]
	for j := range height {
		solved[j] = own[j]
		for k := range j {
			lanes.SubtractProduct(&solved[j], &block[j*height+k], &solved[k])
		}
		multiply(&solved[j], &block[j*height+j])
	}
	store(own, height, &solved)
	m.scatter(&solved, height, &b.upper, x)
}

func (m *Matrix) backwardTransposed(b *band, height int, x []lanes.Vec) {
	var solved column
	own, block := x[b.row.Index():], m.Values[b.diagonal.Index():]
	for done := range height {
		j := height - 1 - done
		solved[j] = own[j]
		for below := range done {
			k := j + 1 + below
			lanes.SubtractProduct(&solved[j], &block[j*height+k], &solved[k])
		}
	}
	store(own, height, &solved)
	m.scatter(&solved, height, &b.lower, x)
}

// scatter takes from the unknown of each pair its column of a band times the band's solution.
func (m *Matrix) scatter(solved *column, height int, of *span, x []lanes.Vec) {
	values, pairs := m.Values, m.pairs[of.first:of.end]
	for j := range pairs {
		left, rest := values[pairs[j].left.Index():], *pairs[j].right.In(x)
		for k := range height {
			lanes.SubtractProduct(&rest, &left[k], &solved[k])
		}
		*pairs[j].right.In(x) = rest
	}
}
