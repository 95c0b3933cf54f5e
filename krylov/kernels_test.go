package krylov

import (
	"testing"
	"unsafe"

	"github.com/exp4/exp4/internal/lanes/lanestest"
	"github.com/exp4/exp4/internal/phi"
)

func TestKernelsMatchGo(t *testing.T) {
	const n = 20
	for name, call := range map[string]func(s *Space, m int){
		"project":  func(s *Space, m int) { project(s.mixed[:m], s.coordinates[:m], s.vm, s.vm[m], s.operator.Metric) },
		"invert":   func(s *Space, m int) { invert(&s.beta, &s.mixed[m-1]) },
		"sumPoles": func(s *Space, m int) { s.sumPoles(s.phiHm[0][:m], &s.poles[m%3]) },
		"image":    func(s *Space, m int) { s.image(s.mixed[:m]) },
		"extend":   func(s *Space, m int) { s.extend(m, s.poles[m%3][:]) },
		"sampleError": func(s *Space, m int) {
			s.mixed[0], s.mixed[1] = s.sampleError(&s.poles[m%3], &s.hm[0][1], s.mixed[2])
		},
	} {
		lanestest.Compare(t, name, func(source lanestest.Source) (func(), []*vec) {
			s, m := NewSpace(&phi.Operator{Metric: source.Vecs(n)}), 1+source.IntN(phi.MaxSize)
			all := unsafe.Slice(&s.hm[0][0], unsafe.Sizeof(*s.projection)/unsafe.Sizeof(vec{}))
			copy(all, source.Vecs(len(all)))
			for i := range s.vm {
				s.vm[i] = source.Vecs(n)
			}
			return func() { call(s, m) }, lanestest.Addresses(all)
		})
	}
}
