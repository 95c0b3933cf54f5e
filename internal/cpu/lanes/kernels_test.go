package lanes_test

import (
	"testing"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/cpu/lanes/lanestest"
)

// operands are vectors of one length, which may be 0. dst is followed by a guard.
type operands struct {
	lanes.Unit
	dst, x, y, weights []lanes.Vec
	a                  *lanes.Vec
	vectors            [][]lanes.Vec
	numbers            []float64
	lists              [][]lanes.Term
}

func TestKernelsMatchGo(t *testing.T) {
	for name, call := range map[string]func(o operands){
		"Sum":         func(o operands) { *o.a = o.Sum(o.x) },
		"Norm":        func(o operands) { *o.a = o.Norm(o.x, o.y) },
		"Dot":         func(o operands) { *o.a = o.Dot(o.x, o.y) },
		"ScaleTo":     func(o operands) { o.ScaleTo(o.dst, *o.a, o.x) },
		"Multiply":    func(o operands) { o.Multiply(o.dst, o.x) },
		"AxpyTo":      func(o operands) { o.AxpyTo(o.dst, *o.a, o.x, o.dst) },
		"Combine":     func(o operands) { o.Combine(o.dst, o.numbers, o.vectors...) },
		"Accumulate":  func(o operands) { o.Accumulate(o.dst, o.weights, o.vectors) },
		"ApplyPacked": func(o operands) { lanestest.Pack(o.dst, func() { o.ApplyPacked(lanes.NewSums(o.lists), o.dst, o.x) }) },
		"Apply":       func(o operands) { o.Apply(lanes.NewSums(o.lists), o.dst, o.x) },
	} {
		lanestest.Compare(t, name, func(s lanestest.Source) (func(), []*lanes.Vec) {
			n, count := s.IntN(12), 1+s.IntN(9)
			guarded := s.Vecs(n + 2)
			o := operands{dst: guarded[:n], a: &guarded[n+1], x: s.Vecs(n), y: s.Vecs(n), weights: s.Vecs(count)}
			o.lists = make([][]lanes.Term, n)
			for range count {
				o.vectors, o.numbers = append(o.vectors, s.Vecs(n)), append(o.numbers, s.NormFloat64())
			}
			for range n * count {
				list := &o.lists[s.IntN(1+s.IntN(n))] // some are much longer than others
				*list = append(*list, lanes.Term{Weight: s.NormFloat64(), Index: s.IntN(n)})
			}
			return func() { call(o) }, lanestest.Addresses(guarded)
		})
	}
}

func TestSumsGoToTheirOwnEntries(t *testing.T) {
	const n = 1500
	length := func(i int) int { return i%7 + 1000/(1+i) }
	lists, x, dst := make([][]lanes.Term, n), make([]lanes.Vec, n), make([]lanes.Vec, n)
	for i := range n {
		x[i], dst[i] = lanes.Splat(float64(i)), lanes.Splat(-1)
		for range length(i) {
			lists[i] = append(lists[i], lanes.Term{Weight: 2, Index: n - 1 - i})
		}
	}
	new(lanes.Unit).Apply(lanes.NewSums(lists), dst, x)
	for i, got := range dst {
		if want := lanes.Splat(float64(2 * length(i) * (n - 1 - i))); got != want {
			t.Fatalf("sum %d is %v, want %v", i, got, want)
		}
	}
}
