package gpu

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/kinetics"
)

const (
	// noSum is the target of a lane that has no sum to give.
	noSum = 1<<24 - 1
	// mostSpelled bounds the length, and the registers, of a gather whose loops a team unrolls.
	mostSpelled = 200
)

// sum is Σ Value·in[Index] for a target.
type sum struct {
	target int32
	terms  []kinetics.Term
}

// round, addend and shortAddend are their namesakes in tables.cuh.
type (
	round       struct{ First, Depth, Group, _ int32 }
	shortAddend struct{ Word uint32 }
	addend      = kinetics.Term
)

// gather is a program for gather in program.cuh. In each round a lane takes one sum,
// or shares a long one with a group of neighbours.
type gather struct {
	team    int
	rounds  []round
	addends []addend
	targets []uint32
}

// newGather tries several lengths at which to share a sum, and keeps the best.
func newGather(sums []sum, team int) (best gather) {
	for i, longest := range []int{4, 6, 8, 10, 12, 16, 20, 24, 32} {
		if g := arrange(sums, team, longest); i == 0 || g.cost() < best.cost() {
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
		cost += 6*int(r.Depth) + 8*bits.Len(uint(r.Group))
	}
	return cost
}

type sharedSum struct {
	sum
	group, depth int
}

func arrange(sums []sum, team, longest int) gather {
	waiting := make([]sharedSum, len(sums))
	for i, s := range sums {
		group := 1
		for group < min(team, warp) && group*longest < len(s.terms) {
			group *= 2
		}
		waiting[i] = sharedSum{s, group, ceilDiv(len(s.terms), group)}
	}
	if team > 1 {
		// Falling group sizes keep every group aligned, and within a warp.
		slices.SortStableFunc(waiting, func(a, b sharedSum) int { return cmp.Or(b.group-a.group, b.depth-a.depth) })
	}
	g := gather{team: team}
	for len(waiting) > 0 {
		count := 0
		for lanes := 0; count < len(waiting) && lanes < team; count++ {
			lanes += waiting[count].group
		}
		g.addRound(waiting[:count])
		waiting = waiting[count:]
	}
	return g
}

func (g *gather) addRound(sums []sharedSum) {
	r := round{First: int32(len(g.addends) / g.team), Group: int32(sums[0].group)}
	var padding addend // a zero times something that a real addend reads
	for _, s := range sums {
		if r.Depth = max(r.Depth, int32(s.depth)); s.depth > 0 {
			padding.Index = s.terms[0].Index
		}
	}
	addends, targets := slices.Repeat([]addend{padding}, int(r.Depth)*g.team), slices.Repeat([]uint32{noSum}, g.team)
	lane := 0
	for _, s := range sums {
		for i, term := range s.terms {
			addends[i/s.group*g.team+lane+i%s.group] = term
		}
		targets[lane] = uint32(s.target)
		for range s.group {
			targets[lane] |= uint32(s.group) << 24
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
				if slices.Contains(readers[a.Index%banks], a.Index) {
					return 0
				}
				return len(readers[a.Index%banks]) + 1
			}
			for at := row + first; at < row+first+banks; at++ {
				for later := at + team; later < min(len(addends), at+window*team); later += team {
					if clashes(addends[later]) < clashes(addends[at]) {
						addends[at], addends[later] = addends[later], addends[at]
					}
				}
				if a := addends[at]; clashes(a) > 0 {
					readers[a.Index%banks] = append(readers[a.Index%banks], a.Index)
				}
			}
		}
	}
}

func (g gather) spelled(unrolled bool) bool {
	return unrolled || g.team > 1 && len(g.addends)/g.team+2*len(g.rounds) <= mostSpelled
}

func (g gather) constants(name string, unrolled bool) []constant {
	name = strings.ToUpper(name)
	return []constant{{name + "_ROUNDS", len(g.rounds)}, {name + "_SPELLED", g.spelled(unrolled)}}
}

func (g gather) tables(name string, unrolled bool) []table {
	rounds, addends := newTable("Round", name+"_rounds", g.rounds), newTable("Addend", name+"_addends", g.addends)
	if g.spelled(unrolled) {
		rounds.storage = compiledIn
	}
	if short, exact := shorten(g.addends); exact && !unrolled {
		addends = newTable("ShortAddend", addends.name, short)
	}
	return []table{rounds, addends, newTable("unsigned", name+"_targets", g.targets)}
}

func shorten(addends []addend) (short []shortAddend, exact bool) {
	for _, a := range addends {
		weight := math.Float64bits(a.Value)
		if weight<<16 != 0 || 8*a.Index > math.MaxUint16 {
			return nil, false
		}
		short = append(short, shortAddend{uint32(weight>>32) | uint32(8*a.Index)})
	}
	return short, true
}
