package gpu

import "math"

// stage is sums of products between two barriers; none of its targets is an operand.
type stage struct {
	index map[int32]int
	sums  []sum
}

func (s *stage) add(target, entry, source int32) {
	i, known := s.index[target]
	if !known {
		if s.index == nil {
			s.index = map[int32]int{}
		}
		i = len(s.sums)
		s.index[target], s.sums = i, append(s.sums, sum{target: target})
	}
	s.sums[i].addends = append(s.sums[i].addends, addend{Source: source, Entry: entry})
}

// sweeps is a program for sweep and divide in program.cuh.
type sweeps struct {
	gather
	firstRounds []int32 // of each stage, and then the end
}

// add appends stages, and returns how many there now are. zero is an entry that holds one.
func (s *sweeps) add(stages []stage, zero int) int {
	const shortestShare = 4
	for _, st := range stages {
		total := 0
		for _, sum := range st.sums {
			total += len(sum.addends)
		}
		s.arrange(st.sums, max(shortestShare, total/s.team), addend{Entry: int32(zero)})
		s.firstRounds = append(s.firstRounds, int32(len(s.rounds)))
	}
	return len(s.firstRounds) - 1
}

type product[I uint16 | uint32] struct{ Entry, Source I }

func (s *sweeps) tables() []table {
	addends := newTable("Product<unsigned short>", "products", products[uint16](s.addends))
	for _, a := range s.addends {
		if max(a.Entry, a.Source) > math.MaxUint16 {
			addends = newTable("Product<unsigned>", "products", products[uint32](s.addends))
			break
		}
	}
	return []table{
		addends, newTable("Round", "sweep_rounds", s.rounds), newTable("unsigned", "sweep_targets", s.targets),
		newTable("int", "first_rounds", s.firstRounds),
	}
}

func products[I uint16 | uint32](addends []addend) []product[I] {
	encoded := make([]product[I], len(addends))
	for i, a := range addends {
		encoded[i] = product[I]{I(a.Entry), I(a.Source)}
	}
	return encoded
}
