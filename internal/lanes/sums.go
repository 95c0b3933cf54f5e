package lanes

import (
	"cmp"
	"slices"
)

// Sums is a sparse matrix that is the same in every lane.
type Sums struct {
	sums  []span
	terms []Term
}

// Term is Weight·x[Index].
type Term struct {
	Weight float64
	Index  int
}

type span struct{ target, first, last int32 }

// NewSums prepares dst[i] = Σ lists[i].
func NewSums(lists [][]Term) *Sums {
	s := &Sums{sums: make([]span, len(lists))}
	for i := range lists {
		s.sums[i].target = int32(i)
	}
	// Sums of one length in a row make the branches predictable. Sorting only
	// among neighbours keeps the memory that they touch in the cache.
	const neighbours = 512
	for chunk := range slices.Chunk(s.sums, neighbours) {
		slices.SortStableFunc(chunk, func(a, b span) int { return cmp.Compare(len(lists[a.target]), len(lists[b.target])) })
	}
	for i := range s.sums {
		sum := &s.sums[i]
		sum.first = int32(len(s.terms))
		s.terms = append(s.terms, lists[sum.target]...)
		sum.last = int32(len(s.terms) - 1)
	}
	return s
}

// apply sets each entry of dst to its sum over x.
//
//lanes:kernel Apply
func (s *Sums) apply(dst, x []Vec) {
	terms, sums := s.terms, s.sums
	for i := range sums {
		sum := &sums[i]
		var even, odd Vec
		j, last := int(sum.first), int(sum.last)
		for ; j < last; j += 2 {
			a, b, u, v := terms[j].Weight, terms[j+1].Weight, &x[terms[j].Index], &x[terms[j+1].Index]
			for l := range Width {
				even[l] += a * u[l]
				odd[l] += b * v[l]
			}
		}
		if j == last {
			a, u := terms[j].Weight, &x[terms[j].Index]
			for l := range Width {
				even[l] += a * u[l]
			}
		}
		to := &dst[sum.target]
		for l := range Width {
			to[l] = even[l] + odd[l]
		}
	}
}
