package sparse

import "github.com/exp4/exp4/internal/cpu/lanes"

// solve overwrites x with the solution of L U x = x, from the result of Factor.
//
//lanes:kernel Solve
func (m *Matrix) solve(x []lanes.Vec) {
	for i := range m.bands {
		switch b := &m.bands[i]; b.height {
		case 1:
			m.forward(b, 1, x)
		case 2:
			m.forward(b, 2, x)
		case 4:
			m.forward(b, 4, x)
		default:
			m.forward(b, maxHeight, x)
		}
	}
	for i := len(m.bands) - 1; i >= 0; i-- {
		switch b := &m.bands[i]; b.height {
		case 1:
			m.backward(b, 1, x)
		case 2:
			m.backward(b, 2, x)
		case 4:
			m.backward(b, 4, x)
		default:
			m.backward(b, maxHeight, x)
		}
	}
}

func (m *Matrix) forward(b *band, height int, x []lanes.Vec) {
	var rest column
	own := x[b.row.Index():]
	m.reduce(&rest, height, own, &b.lower, x)
	belowDiagonal(&rest, height, height, m.Values[b.diagonal.Index():])
	store(own, height, &rest)
}

func (m *Matrix) backward(b *band, height int, x []lanes.Vec) {
	var rest column
	own := x[b.row.Index():]
	m.reduce(&rest, height, own, &b.upper, x)
	block := m.Values[b.diagonal.Index():]
	for done := range height {
		j := height - 1 - done
		multiply(&rest[j], &block[j*height+j])
		for k := range j {
			lanes.SubtractProduct(&rest[k], &block[j*height+k], &rest[j])
		}
	}
	store(own, height, &rest)
}
