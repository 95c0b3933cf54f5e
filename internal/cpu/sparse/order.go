package sparse

import (
	"slices"

	"github.com/exp4/exp4/internal/engine/sparsity"
)

// Regroup reorders some unknowns so that rows with many columns in common follow each
// other. Any two that share an entry keep their order, and so the fill stays as it is.
func Regroup(p *sparsity.Pattern, unknowns []int32) (order []int32) {
	rows, _ := among(p, unknowns)
	later, waits := make([][]int, len(rows)), make([]int, len(rows))
	for row, columns := range rows {
		for _, column := range columns {
			if first, second := min(row, column), max(row, column); first != second {
				later[first] = append(later[first], second)
				waits[second]++
			}
		}
	}
	var ready, last []int
	for row, count := range waits {
		if count == 0 {
			ready = append(ready, row)
		}
	}
	for len(ready) > 0 {
		const candidates = 64
		i := mostAlike(last, rows, ready[:min(len(ready), candidates)])
		row := ready[i]
		order, last, ready = append(order, unknowns[row]), rows[row], slices.Delete(ready, i, i+1)
		for _, next := range later[row] {
			if waits[next]--; waits[next] == 0 {
				ready = slices.Insert(ready, 0, next)
			}
		}
	}
	return order
}

// mostAlike finds the candidate whose row differs least from some columns.
func mostAlike(columns []int, rows [][]int, candidates []int) (best int) {
	least := 0
	for i, candidate := range candidates {
		differences := len(columns) + len(rows[candidate])
		for a, b := columns, rows[candidate]; len(a) > 0 && len(b) > 0; {
			switch {
			case a[0] < b[0]:
				a = a[1:]
			case a[0] > b[0]:
				b = b[1:]
			default:
				a, b, differences = a[1:], b[1:], differences-2
			}
		}
		if i == 0 || differences < least {
			best, least = i, differences
		}
	}
	return best
}
