package gpu

import (
	"slices"

	"github.com/exp4/exp4/internal/engine/kinetics"
)

// loads is the work that each warp of a team has been given.
type loads struct {
	work  []int
	width int // the lanes in a warp
}

// The relative costs of a batch of one row a lane.
const pressureCost, colliderCost, plainCost, derivedPairCost, pairCost = 15, 7, 4, 3, 1

// extraLoads counts the rows with an Extra, which go round the team.
func extraLoads(t *kinetics.Tables, team int) loads {
	l := loads{make([]int, ceilDiv(team, warp)), min(team, warp)}
	for first := 0; first < len(t.Extras); first += l.width {
		cost := colliderCost
		if first < pressureRows(t) {
			cost = pressureCost
		}
		l.work[first/l.width%len(l.work)] += cost
	}
	return l
}

// share gives each warp its first row of a range, and then the end, so as to even out the
// loads. A warp takes some batches at once.
func (l loads) share(first, end, cost, atOnce int) []int32 {
	counts := make([]int, len(l.work))
	for range ceilDiv(end-first, atOnce*l.width) {
		idlest := slices.Index(l.work, slices.Min(l.work))
		l.work[idlest] += atOnce * cost
		counts[idlest] += atOnce * l.width
	}
	firsts := []int32{int32(first)}
	for w, count := range counts {
		firsts = append(firsts, min(firsts[w]+int32(count), int32(end)))
	}
	return firsts
}

// rowShares shares the plain rows among the warps, for evaluations with derivatives and without.
func (p *plan) rowShares() []table {
	t := p.tables
	with := extraLoads(t, p.team)
	triples := with.share(len(t.Extras), firstPair(t), plainCost, 1)
	without := loads{slices.Clone(with.work), with.width}
	return []table{
		newTable("int", "first_triples", triples).in(inConstantMemory),
		newTable("int", "first_derived_pairs", with.share(firstPair(t), len(t.Rows), derivedPairCost, 1)).in(inConstantMemory),
		newTable("int", "first_pairs", without.share(firstPair(t), len(t.Rows), pairCost, p.pairsAtOnce())).in(inConstantMemory),
	}
}
