package sparse

import (
	"testing"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/cpu/lanes/lanestest"
	"github.com/exp4/exp4/internal/engine/sparsity"
)

func TestKernelsMatchGo(t *testing.T) {
	for name, call := range map[string]func(m *Matrix, x []lanes.Vec){
		"Factor":          func(m *Matrix, _ []lanes.Vec) { m.Factor() },
		"Solve":           (*Matrix).Solve,
		"SolveTransposed": (*Matrix).SolveTransposed,
	} {
		lanestest.Compare(t, name, func(s lanestest.Source) (func(), []*lanes.Vec) {
			n := 1 + s.IntN(24)
			graph := sparsity.NewGraph(n)
			for range s.IntN(5 * n) {
				graph.Add(s.IntN(n), s.IntN(n))
			}
			p := graph.Eliminate(s.IntN(4))
			m := NewLU(p, p.Order).NewMatrix(new(lanes.Unit))
			values, x := lanestest.Moderate(s.Vecs(m.Len)), s.Vecs(len(p.Order))
			for _, entry := range m.Entries {
				*entry.In(m.Values) = *entry.In(values)
			}
			for _, slot := range p.Diagonal {
				for l := range lanes.Width {
					m.Entries[slot].In(m.Values)[l] += 100
				}
			}
			return func() { lanestest.Pack(m.Values, func() { call(&m, x) }) }, lanestest.Addresses(m.Values, x)
		})
	}
}
