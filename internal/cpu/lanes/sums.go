package lanes

import (
	"cmp"
	"slices"
)

// groupSize is the number of sums that advance together.
const groupSize = 4

// Sums is a sparse matrix that is the same in every lane.
type Sums struct {
	groups []group
	rounds []round
}

// Term is Weight·x[Index].
type Term struct {
	Weight float64
	Index  int
}

// group is some sums of about one length. The shorter ones end in terms of no weight.
type group struct {
	targets    [groupSize]Place
	first, end int32 // of the rounds
	shared     bool  // they are parts of one long sum
}

// round has a term for each sum of a group.
type round struct {
	weights [groupSize]float64
	places  [groupSize]Place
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
	const neighbours = 512
	for chunk := range slices.Chunk(others, neighbours) {
		slices.SortStableFunc(chunk, func(a, b int) int { return cmp.Compare(len(lists[b]), len(lists[a])) })
	}
	for members := range slices.Chunk(empty, groupSize) {
		s.addGroup(members, [groupSize][]Term{}, false)
	}
	for len(others) > 0 {
		others = others[s.addNext(lists, others[:min(groupSize, len(others))]):]
	}
	return s
}

// addNext makes a group of some sums, or of the first alone if it is much the longest.
// It returns the number taken.
func (s *Sums) addNext(lists [][]Term, members []int) int {
	var parts [groupSize][]Term
	first, waste := lists[members[0]], 0
	for k := range parts {
		parts[k] = lists[members[min(k, len(members)-1)]]
		waste += len(first) - len(parts[k])
	}
	const maxWaste = 12
	if waste <= maxWaste || len(first) < groupSize {
		s.addGroup(members, parts, false)
		return len(members)
	}
	for k := range parts {
		parts[k] = first[k*len(first)/groupSize : (k+1)*len(first)/groupSize]
	}
	s.addGroup(members[:1], parts, true)
	return 1
}

// addGroup repeats the last of too few targets.
func (s *Sums) addGroup(targets []int, parts [groupSize][]Term, shared bool) {
	rounds := make([]round, len(slices.MaxFunc(parts[:], func(a, b []Term) int { return len(a) - len(b) })))
	t := group{first: int32(len(s.rounds)), end: int32(len(s.rounds) + len(rounds)), shared: shared}
	for k, part := range parts {
		t.targets[k] = PlaceOf(targets[min(k, len(targets)-1)])
		for j := range rounds {
			term := part[min(j, len(part)-1)]
			if rounds[j].places[k] = PlaceOf(term.Index); j < len(part) {
				rounds[j].weights[k] = term.Weight
			}
		}
	}
	s.groups, s.rounds = append(s.groups, t), append(s.rounds, rounds...)
}

// apply sets each entry of dst to its sum over x. An infinite term may make that NaN.
//
//lanes:kernel Apply
func (unit *Unit) apply(s *Sums, dst, x []Vec) {
	groups, all := s.groups, s.rounds
	for i := range groups {
		var totals [groupSize]Vec
		t := &groups[i]
		rounds := all[t.first:t.end]
		for j := range rounds {
			r := &rounds[j]
			for k := range groupSize {
				weight, term := r.weights[k], r.places[k].In(x)
				for l := range Width {
					totals[k][l] += weight * term[l]
				}
			}
		}
		if t.shared { // the last store is the one that counts
			for l := range Width {
				totals[3][l] += totals[2][l] + (totals[1][l] + totals[0][l])
			}
		}
		for k := range groupSize {
			*t.targets[k].In(dst) = totals[k]
		}
	}
}

// applyPacked is Apply for a Packed dst.
//
//lanes:kernel ApplyPacked
func (unit *Unit) applyPacked(s *Sums, dst Packed, x []Vec) { unit.apply(s, dst, x) }
