package gpu

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/exp4/exp4/internal/engine/kinetics"
)

const (
	// noSum is the target of a lane that has no sum to give.
	noSum = 1<<24 - 1
	// maxInlined bounds the length, and the registers, of a gather whose loops a team unrolls.
	maxInlined = 200
)

// sum is what a target gets.
type sum struct {
	target  int32
	addends []addend
}

func weightedSum(target int32, terms []kinetics.Term) sum {
	s := sum{target, make([]addend, len(terms))}
	for i, term := range terms {
		s.addends[i] = addend{Weight: term.Value, Source: term.Index}
	}
	return s
}

// transpose gives, for each source, the targets that it adds to.
func transpose(sums []sum, sources int) []sum {
	bySource := make([]sum, sources)
	for _, s := range sums {
		for _, a := range s.addends {
			bySource[a.Source].addends = append(bySource[a.Source].addends, addend{Weight: a.Weight, Source: s.target})
		}
	}
	return bySource
}

func countAddends(sums []sum) (count int) {
	for _, s := range sums {
		count += len(s.addends)
	}
	return count
}

// addend is Weight·in[Source] or, in an elimination, matrix[Entry]·in[Source].
type addend struct {
	Weight        float64
	Source, Entry int32
}

// round and shortAddend are their namesakes in tables.cuh.
type (
	round       struct{ First, Depth, Group int32 }
	shortAddend struct{ Word uint32 }
)

// gather is a program for gather in gather.cuh. In each round a lane takes one sum,
// or shares a long one with a group of neighbours.
type gather struct {
	team    int
	rounds  []round
	addends []addend
	targets []uint32
}

// newGather tries several lengths at which to share a sum, and keeps the best.
func newGather(sums []sum, team int) (best gather) {
	for longest := 4; longest <= 32; longest += 1 + longest/10 {
		g := gather{team: team}
		if g.arrange(sums, longest, addend{}); best.team == 0 || g.cost() < best.cost() {
			best = g
		}
		if team == 1 {
			break
		}
	}
	for _, r := range best.rounds {
		spreadOverBanks(best.addends[int(r.First)*team:][:int(r.Depth)*team], team)
	}
	return best
}

// cost is about the number of instructions.
func (g gather) cost() (cost int) {
	for _, r := range g.rounds {
		cost += 6*int(r.Depth) + 8*(1+bits.Len(uint(r.Group-1)))
	}
	return cost
}

type sharedSum struct {
	sum
	group, depth int
}

// arrange appends rounds, with a zero in the places that are left over.
func (g *gather) arrange(sums []sum, longest int, zero addend) {
	team := g.team
	waiting := make([]sharedSum, len(sums))
	for i, s := range sums {
		group := min(max(ceilDiv(len(s.addends), longest), 1), team, warp)
		waiting[i] = sharedSum{s, group, ceilDiv(len(s.addends), group)}
	}
	if team > 1 {
		slices.SortStableFunc(waiting, func(a, b sharedSum) int { return cmp.Or(b.group-a.group, b.depth-a.depth) })
	}
	for len(waiting) > 0 {
		var taken []sharedSum
		for lanes := 0; len(waiting) > 0 && lanes < team; {
			// A group stays within a warp, so the largest that fits comes next.
			room := min(team, warp) - lanes%warp
			next := sharedSum{sum{target: noSum}, room, 0}
			if i := sort.Search(len(waiting), func(i int) bool { return waiting[i].group <= room }); i < len(waiting) {
				next = waiting[i]
				copy(waiting[1:], waiting[:i])
				waiting = waiting[1:]
			}
			taken, lanes = append(taken, next), lanes+next.group
		}
		g.addRound(taken, zero)
	}
}

func (g *gather) addRound(sums []sharedSum, zero addend) {
	r := round{First: int32(len(g.addends) / g.team), Group: int32(sums[0].group)}
	for _, s := range sums {
		if r.Depth = max(r.Depth, int32(s.depth)); s.depth > 0 {
			zero.Source = s.addends[0].Source // which is sure to be set
		}
	}
	addends, targets := slices.Repeat([]addend{zero}, int(r.Depth)*g.team), slices.Repeat([]uint32{noSum}, g.team)
	lane := 0
	for _, s := range sums {
		for i, term := range s.addends {
			addends[i/s.group*g.team+lane+i%s.group] = term
		}
		targets[lane] = uint32(s.target)
		for left := s.group; left > 0; left-- {
			targets[lane] |= uint32(left) << 24
			lane++
		}
	}
	g.rounds, g.addends, g.targets = append(g.rounds, r), append(g.addends, addends...), append(g.targets, targets...)
}

// spreadOverBanks reorders each lane's addends, so that the sixteen lanes that read shared
// memory together meet in as few banks as may be.
func spreadOverBanks(addends []addend, team int) {
	const banks, window = 16, 32
	for row := 0; row < len(addends); row += team {
		for first := 0; first+banks <= team; first += banks {
			var readers [banks][]int32
			clashes := func(a addend) int {
				if slices.Contains(readers[a.Source%banks], a.Source) {
					return 0
				}
				return len(readers[a.Source%banks]) + 1
			}
			for at := row + first; at < row+first+banks; at++ {
				for later := at + team; later < min(len(addends), at+window*team); later += team {
					if clashes(addends[later]) < clashes(addends[at]) {
						addends[at], addends[later] = addends[later], addends[at]
					}
				}
				if a := addends[at]; clashes(a) > 0 {
					readers[a.Source%banks] = append(readers[a.Source%banks], a.Source)
				}
			}
		}
	}
}

// newShortGather has no rounds if the sums are too many for a team to inline.
func newShortGather(sums []sum, team int) gather {
	if team > 1 && countAddends(sums) <= maxInlined*team {
		if g := newGather(sums, team); len(g.addends)/team+2*len(g.rounds) <= maxInlined {
			return g
		}
	}
	return gather{}
}

func (g gather) tables(name string, unrolled bool) []table {
	addends := newTable("Addend", name+"_addends", g.addends)
	if short, exact := shorten(g.addends); exact && !unrolled {
		addends = newTable("Four<ShortAddend>", addends.name, inFours(short, g.team))
	}
	return []table{newTable("Round", name+"_rounds", g.rounds).in(compiledIn), addends, newTable("unsigned", name+"_targets", g.targets)}
}

// inFours puts each lane's addends together by fours, so that one instruction loads them.
func inFours(addends []shortAddend, team int) [][4]shortAddend {
	fours := make([][4]shortAddend, ceilDiv(len(addends)/team, 4)*team)
	for i, a := range addends {
		fours[i/team/4*team+i%team][i/team%4] = a
	}
	return fours
}

func shorten(addends []addend) (short []shortAddend, exact bool) {
	for _, a := range addends {
		weight := math.Float64bits(a.Weight)
		if weight<<16 != 0 || 8*a.Source > math.MaxUint16 {
			return nil, false
		}
		short = append(short, shortAddend{uint32(8*a.Source)<<16 | uint32(weight>>48)})
	}
	return short, true
}
