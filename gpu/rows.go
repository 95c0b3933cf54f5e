package gpu

import (
	"slices"

	"github.com/exp4/exp4/internal/kinetics"
)

// pressureRows counts the rows, first in the tables, whose k needs more than a product with M.
func pressureRows(t *kinetics.Tables) (count int) {
	for count < len(t.Extras) && t.Extras[count].Rate.Form > kinetics.ThreeBody {
		count++
	}
	return count
}

// firstPlainRows shares the rows without an Extra among a team's warps, a batch of
// one row a lane at a time, so as to even out what the others cost them.
func firstPlainRows(t *kinetics.Tables, team int) []int32 {
	const pressureCost, colliderCost = 6, 2 // in plain batches
	width, warps := min(team, warp), ceilDiv(team, warp)
	load, batches := make([]int, warps), make([]int, warps)
	for first := 0; first < len(t.Extras); first += width {
		cost := colliderCost
		if first < pressureRows(t) {
			cost = pressureCost
		}
		load[first/width%warps] += cost
	}
	for range ceilDiv(len(t.Rows)-len(t.Extras), width) {
		idlest := slices.Index(load, slices.Min(load))
		load[idlest]++
		batches[idlest]++
	}
	firsts := []int32{int32(len(t.Extras))}
	for w, count := range batches {
		firsts = append(firsts, min(firsts[w]+int32(count*width), int32(len(t.Rows))))
	}
	return firsts
}

func rowReactions(t *kinetics.Tables) (reactions []int32) {
	for _, source := range t.Sources {
		reactions = append(reactions, int32(source.Reaction))
	}
	return reactions
}

// efficiencyBatch is how many efficiencies a team reads at once, of the most that a row has.
func efficiencyBatch(t *kinetics.Tables) (batch, most int) {
	const largest = 12
	for _, extra := range t.Extras {
		most = max(most, extra.Efficiencies.Len())
	}
	return max(ceilDiv(most, max(ceilDiv(most, largest), 1)), 1), most
}

// efficiencyTable has every Extra's first efficiency, then every second one, and so
// on, padded with zeros to whole batches.
func efficiencyTable(t *kinetics.Tables) []kinetics.Term {
	batch, most := efficiencyBatch(t)
	table := make([]kinetics.Term, ceilDiv(most, batch)*batch*len(t.Extras))
	for i, extra := range t.Extras {
		for j, term := range kinetics.Select(t.Terms, extra.Efficiencies) {
			table[j*len(t.Extras)+i] = term
		}
	}
	return table
}

// fitTables has every species' first fit, then every second one, and so on, and the same
// for their upper limits.
func fitTables(t *kinetics.Tables) (fits []kinetics.Fit, limits []float64) {
	for i := range t.FitsPerSpecies {
		for k := range t.Species {
			fit := t.Fits[k*t.FitsPerSpecies+i]
			fits, limits = append(fits, fit), append(limits, fit.TMax)
		}
	}
	return fits, limits
}

func elementMasses(t *kinetics.Tables) []float64 {
	masses := make([]float64, t.ElementMasses.Len()*t.Species)
	for e := range t.ElementMasses.Len() {
		for _, term := range t.ElementMasses.Of(e) {
			masses[e*t.Species+int(term.Index)] = term.Value
		}
	}
	return masses
}
