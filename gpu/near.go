package gpu

import "slices"

// nowhere is the place of what is left out of an array.
const nowhere = -1

// near is what an unrolled kernel's thread keeps in shared memory, since its stack would
// overflow the cache: first the partial derivatives and then the factors, as far as they fit.
type near struct {
	doubles           int     // odd, so that a warp's threads meet in no bank
	partials, factors []int32 // the place of each
}

func (p *plan) fitNear(room int) near {
	room -= 1 - room%2
	partials, placed := number(p.livePartials(), room)
	factors, alsoPlaced := number(p.liveFactors(), room)
	return near{min(max(placed, alsoPlaced)|1, max(room, 0)), partials, factors}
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

// moves reports whether a step works on an unknown. An unrolled kernel leaves inert species out.
func (p *plan) moves(unknown int) bool {
	return !p.unrolled || unknown >= p.tables.Species || len(p.tables.Net.Of(unknown)) > 0
}

// movingPlaces numbers the unknowns that move, and counts those of the state.
func (p *plan) movingPlaces() (places []int32, moving int) {
	live := make([]bool, p.unknowns)
	for i := range live {
		live[i] = p.moves(i)
	}
	places, end := number(live, p.unknowns)
	return places, end - 1
}

func (p *plan) livePartials() (live []bool) {
	for _, species := range p.tables.PartialSpecies {
		live = append(live, p.moves(int(species)))
	}
	return live
}

func (p *plan) liveFactors() []bool {
	live := make([]bool, p.matrix.entries+1)
	p.matrix.eachSlot(func(slot, row, column int) { live[p.matrix.places[slot]] = p.moves(row) && p.moves(column) })
	return live
}
