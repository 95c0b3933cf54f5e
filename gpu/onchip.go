package gpu

import "slices"

// nowhere is the place of what is left out of an array.
const nowhere = -1

// onChip is what an unrolled kernel's thread keeps in shared memory, since its stack would
// overflow the cache: first the partial derivatives and then the factors, as far as they fit.
type onChip struct {
	doubles           int     // odd, so that a warp's threads meet in no bank
	partials, factors []int32 // the place of each
}

func (p *plan) fitOnChip(room int) onChip {
	room -= 1 - room%2
	partials, placed := number(p.livePartials(), room)
	factors, alsoPlaced := number(p.liveFactors(), room)
	return onChip{min(max(placed, alsoPlaced)|1, max(room, 0)), partials, factors}
}

// number gives places to the elements that are live, up to a limit.
func number(live []bool, limit int) (places []int32, end int) {
	places = slices.Repeat([]int32{nowhere}, max(len(live), 1))
	for i := range live {
		if live[i] && end < limit {
			places[i] = int32(end)
			end++
		}
	}
	return places, end
}

// isActive reports whether a step works on an unknown. An unrolled kernel leaves inert species out, unless they are fed.
func (p *plan) isActive(unknown int) bool {
	return !p.unrolled || p.reactor.Fed() || unknown >= p.tables.Species || len(p.tables.Net.Of(unknown)) > 0
}

// activePlaces numbers the unknowns that move, and counts those of the state.
func (p *plan) activePlaces() (places []int32, active int) {
	live := make([]bool, p.unknowns)
	for i := range live {
		live[i] = p.isActive(i)
	}
	places, end := number(live, p.unknowns)
	return places, end - 1
}

func (p *plan) livePartials() (live []bool) {
	for _, species := range p.tables.PartialSpecies {
		live = append(live, p.isActive(int(species)))
	}
	return live
}

func (p *plan) liveFactors() []bool {
	live := make([]bool, p.matrix.entries+1)
	p.matrix.eachSlot(func(slot, row, column int) { live[p.matrix.places[slot]] = p.isActive(row) && p.isActive(column) })
	return live
}
