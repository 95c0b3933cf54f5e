package lanes

import (
	"cmp"
	"slices"
)

// abreast is the number of sums that advance together.
const abreast = 4

// Sums is a sparse matrix that is the same in every lane.
type Sums struct {
	teams  []team
	rounds []round
}

// Term is Weight·x[Index].
type Term struct {
	Weight float64
	Index  int
}

// team is some sums of about one length. The shorter ones end in terms of no weight.
type team struct {
	targets    [abreast]Place
	first, end int32 // of the rounds
}

// round has a term for each sum of a team.
type round struct {
	weights [abreast]float64
	places  [abreast]Place
}

// NewSums prepares dst[i] = Σ lists[i].
func NewSums(lists [][]Term) *Sums {
	order := make([]int, len(lists))
	for i := range order {
		order[i] = i
	}
	return NewSumsInOrder(lists, order)
}

// NewSumsInOrder prepares only the given sums. Neighbours in the order should have terms in common.
func NewSumsInOrder(lists [][]Term, order []int) *Sums {
	s := new(Sums)
	var empty, others []int
	for _, i := range order {
		if len(lists[i]) == 0 {
			empty = append(empty, i)
		} else {
			others = append(others, i)
		}
	}
	// Sorting only among neighbours keeps the memory that they touch in the cache.
	const neighbours = 128
	for chunk := range slices.Chunk(others, neighbours) {
		slices.SortStableFunc(chunk, func(a, b int) int { return cmp.Compare(len(lists[b]), len(lists[a])) })
	}
	for _, targets := range [][]int{empty, others} {
		for members := range slices.Chunk(targets, abreast) {
			s.addTeam(lists, members)
		}
	}
	return s
}

// addTeam takes the longest sum first, and repeats the last of too few.
func (s *Sums) addTeam(lists [][]Term, members []int) {
	rounds := make([]round, len(lists[members[0]]))
	t := team{first: int32(len(s.rounds)), end: int32(len(s.rounds) + len(rounds))}
	for k := range abreast {
		target := members[min(k, len(members)-1)]
		t.targets[k] = PlaceOf(target)
		for j := range rounds {
			term := lists[target][min(j, len(lists[target])-1)]
			if rounds[j].places[k] = PlaceOf(term.Index); j < len(lists[target]) {
				rounds[j].weights[k] = term.Weight
			}
		}
	}
	s.teams, s.rounds = append(s.teams, t), append(s.rounds, rounds...)
}

// Apply is Unit.Apply in all lanes.
func (s *Sums) Apply(dst, x []Vec) { new(Unit).Apply(s, dst, x) }

// apply sets each entry of dst to its sum over x. An infinite term may make that NaN.
//
//lanes:kernel Apply
func (unit *Unit) apply(s *Sums, dst, x []Vec) {
	teams, all := s.teams, s.rounds
	for i := range teams {
		var totals [abreast]Vec
		t := &teams[i]
		rounds := all[t.first:t.end]
		for j := range rounds {
			r := &rounds[j]
			for k := range abreast {
				weight, term := r.weights[k], r.places[k].In(x)
				for l := range Width {
					totals[k][l] += weight * term[l]
				}
			}
		}
		for k := range abreast {
			*t.targets[k].In(dst) = totals[k]
		}
	}
}
