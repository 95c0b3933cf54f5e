package sparse

import "github.com/exp4/exp4/internal/lanes"

// Factor overwrites a, which holds a value per slot, with L below the diagonal,
// U above it and the reciprocal pivots on it. A zero pivot leaves Inf or NaN in
// its lane. work has an entry per unknown.
func (p *Pattern) Factor(a, work []lanes.Vec) {
	for i, diagonal := range p.Diagonal {
		start, end := p.Start[i], p.Start[i+1]
		for slot := start; slot < end; slot++ {
			work[p.Columns[slot]] = a[slot]
		}
		for _, unknown := range p.Columns[start:diagonal] {
			k := p.Position[unknown]
			pivot, pivotEnd := p.Diagonal[k], p.Start[k+1]
			work[unknown] = lanes.Mul(&work[unknown], &a[pivot])
			lanes.ScatterSub(work, p.Columns[pivot+1:pivotEnd], &work[unknown], a[pivot+1:pivotEnd])
		}
		for slot := start; slot < end; slot++ {
			a[slot] = work[p.Columns[slot]]
		}
		for l, pivot := range a[diagonal] {
			a[diagonal][l] = 1 / pivot
		}
	}
}

// Solve overwrites x with the solution of L U x = x, from the result of Factor.
func (p *Pattern) Solve(lu, x []lanes.Vec) {
	for i, unknown := range p.Order {
		start, diagonal := p.Start[i], p.Diagonal[i]
		lanes.GatherSub(&x[unknown], lu[start:diagonal], x, p.Columns[start:diagonal])
	}
	for i := len(p.Order) - 1; i >= 0; i-- {
		unknown, diagonal, end := p.Order[i], p.Diagonal[i], p.Start[i+1]
		lanes.GatherSub(&x[unknown], lu[diagonal+1:end], x, p.Columns[diagonal+1:end])
		x[unknown] = lanes.Mul(&x[unknown], &lu[diagonal])
	}
}
