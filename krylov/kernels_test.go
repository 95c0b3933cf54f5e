package krylov

import (
	"math"
	"testing"
	"unsafe"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/cpu/lanes/lanestest"
	"github.com/exp4/exp4/internal/engine/phi"
)

func positive(x []vec) []vec {
	for _, v := range lanestest.Addresses(lanestest.Moderate(x)) {
		for l := range v {
			v[l] = math.Abs(v[l])
		}
	}
	return x
}

func TestKernelsMatchGo(t *testing.T) {
	const n = 20
	for name, call := range map[string]func(s *Space, m int){
		"begin":         func(s *Space, _ int) { s.begin(s.vm[1]) },
		"orthogonalise": func(s *Space, m int) { s.orthogonalise(m) },
		"GrowthLimit":   func(s *Space, _ int) { s.beta = s.GrowthLimit(8) },
		"mix":           func(s *Space, _ int) { s.mix(&[3]float64{0.5, -2, 1.25}) },
		"sumPoles":      func(s *Space, m int) { s.sumPoles(s.phiHm[0][:m], &s.poles[m%3]) },
		"image":         func(s *Space, m int) { s.image(s.mixed[:m]) },
		"extend":        func(s *Space, m int) { s.extend(m, &s.poles[m%3]) },
		"estimateError": func(s *Space, m int) {
			relative := lanes.Splat(1e-3)
			s.estimateError(m, &s.poles[m%3], &s.mixed[0], &relative, m%4 != 0)
		},
	} {
		lanestest.Compare(t, name, func(source lanestest.Source) (func(), []*vec) {
			s, m := NewSpace(new(lanes.Unit), nil, positive(source.Vecs(n)), positive(source.Vecs(n))), 1+source.IntN(phi.MaxSize)
			s.largest = m
			all := unsafe.Slice(&s.hm[0][0], unsafe.Sizeof(*s.projection)/unsafe.Sizeof(vec{}))
			copy(all, source.Vecs(len(all)))
			for i := range s.vm {
				s.vm[i] = lanestest.Moderate(source.Vecs(n))
			}
			return func() { call(s, m) }, lanestest.Addresses(all, s.vm[0], s.vm[m])
		})
	}
}
