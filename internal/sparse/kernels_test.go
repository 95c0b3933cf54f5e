package sparse

import (
	"testing"

	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/lanes/lanestest"
)

func TestKernelsMatchGo(t *testing.T) {
	for name, call := range map[string]func(lu *LU, a, x, weights []lanes.Vec){
		"Factor":  func(lu *LU, a, _, _ []lanes.Vec) { lu.Factor(a, make([]lanes.Vec, lu.WorkSize())) },
		"Solve":   func(lu *LU, a, x, _ []lanes.Vec) { lu.Solve(a, x) },
		"SetRow":  func(lu *LU, a, x, _ []lanes.Vec) { lu.SetRow(a, len(x)/2, x) },
		"AddRows": func(lu *LU, a, x, weights []lanes.Vec) { lu.AddRows(x, weights, a) },
	} {
		lanestest.Compare(t, name, func(s lanestest.Source) (func(), []*lanes.Vec) {
			n := 1 + s.IntN(24)
			graph := NewGraph(n)
			for range s.IntN(5 * n) {
				graph.Add(s.IntN(n), s.IntN(n))
			}
			lu := NewLU(graph.Eliminate(s.IntN(4)))
			a, x, weights := lanestest.Moderate(s.Vecs(len(lu.Entries))), s.Vecs(len(lu.Rows)), s.Vecs(n)
			for _, row := range lu.Rows {
				for l := range lanes.Width {
					a[row.Pivot][l] += 100
				}
			}
			return func() { call(lu, a, x, weights) }, lanestest.Addresses(a, x)
		})
	}
}
