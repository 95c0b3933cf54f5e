package gpu

import (
	"math"
	"slices"
)

// Long sparse sums are streams: each warp of a team has a list of slices, which it reads
// ahead, so that it seldom waits for device memory. stream.cuh runs them.

// sliceDepth is the number of products that a lane has in a slice, and slicesAhead the number
// of slices that it has asked for at any time.
const sliceDepth, slicesAhead = 4, 2

// A slice's flags are the same for all its lanes. Their lowest byte is the largest group of
// lanes that share a sum, and their high half counts the barriers that follow.
const (
	sliceAdds    = 1 << 8  // it has products
	sliceEnds    = 1 << 9  // they are the last of their sums
	sliceDivides = 1 << 10 // its stage does
	sliceBarrier = 1 << 16
)

// slice has the products and the target of each lane of a warp.
type slice struct {
	addends [][sliceDepth]addend
	targets []uint32
	flags   uint32
}

// streams holds a kernel's programs, numbered in the order of their addition.
type streams struct {
	team   int
	slices []slice
	starts []int32 // by program, each warp's first slice and then the end
	// weights are the distinct factors of weighted sums, which an addend names by its Entry.
	weights []float64
}

func (s *streams) width() int { return min(s.team, warp) }

// addSums adds a program of weighted sums with no barrier.
func (s *streams) addSums(sums []sum) {
	entries := map[float64]int32{}
	entryOf := func(weight float64) int32 {
		if _, known := entries[weight]; !known {
			entries[weight], s.weights = int32(len(s.weights)), append(s.weights, weight)
		}
		return entries[weight]
	}
	for _, sum := range sums {
		for i, a := range sum.addends {
			sum.addends[i].Entry = entryOf(a.Weight)
		}
	}
	s.add([]stage{{sums: sums}}, entryOf(0), 0)
}

// add adds a program whose stages each end with some barriers. zero is an Entry that holds one.
func (s *streams) add(stages []stage, zero int32, barriers uint32) {
	byWarp := make([][]slice, ceilDiv(s.team, warp))
	for _, st := range stages {
		loads := make([]int, len(byWarp))
		for _, round := range s.rounds(st, zero) {
			idlest := slices.Index(loads, slices.Min(loads))
			byWarp[idlest], loads[idlest] = append(byWarp[idlest], round...), loads[idlest]+len(round)+1
		}
		for w := range byWarp {
			if len(byWarp[w]) == 0 {
				byWarp[w] = []slice{s.newSlice()}
			}
			byWarp[w][len(byWarp[w])-1].flags += barriers * sliceBarrier
		}
	}
	for _, own := range byWarp {
		for len(own)%slicesAhead != 0 {
			own = append(own, s.newSlice())
		}
		s.starts, s.slices = append(s.starts, int32(len(s.slices))), append(s.slices, own...)
	}
	s.starts = append(s.starts, int32(len(s.slices)))
}

func (s *streams) newSlice() slice {
	return slice{addends: make([][sliceDepth]addend, s.width()), targets: slices.Repeat([]uint32{noSum}, s.width())}
}

// rounds shares a stage's sums among the lanes of one warp, the longest round first. A short
// stage shares each sum widely, since the team waits for its slowest warp.
func (s *streams) rounds(st stage, zero int32) (rounds [][]slice) {
	const maxSlices = 8
	g := gather{team: s.width()}
	g.arrange(st.sums, sliceDepth*min(max(ceilDiv(countAddends(st.sums), sliceDepth*s.team), 1), maxSlices), addend{Entry: zero})
	for i, r := range g.rounds {
		addends := g.addends[int(r.First)*g.team:][:int(r.Depth)*g.team]
		spreadOverBanks(addends, g.team)
		round := s.cut(addends, zero)
		last := &round[len(round)-1]
		last.targets = g.targets[i*g.team:][:g.team]
		last.flags |= sliceEnds | uint32(r.Group)
		if st.divides {
			last.flags |= sliceDivides
		}
		rounds = append(rounds, round)
	}
	slices.SortStableFunc(rounds, func(a, b []slice) int { return len(b) - len(a) })
	return rounds
}

// cut makes at least one slice of a round's addends, and pads the last with zeros.
func (s *streams) cut(addends []addend, zero int32) (round []slice) {
	if len(addends) == 0 {
		return []slice{s.newSlice()}
	}
	for rows := range slices.Chunk(addends, sliceDepth*s.width()) {
		next := s.newSlice()
		for i := range sliceDepth * s.width() {
			a := addend{Entry: zero, Source: rows[0].Source}
			if i < len(rows) {
				a = rows[i]
			}
			next.addends[i%s.width()][i/s.width()] = a
		}
		next.flags = sliceAdds
		round = append(round, next)
	}
	return round
}

// sliceControl is its namesake in tables.cuh.
type sliceControl struct{ Target, Flags uint32 }

// hasShortIndices reports whether an addend's two fit in a word.
func (s *streams) hasShortIndices() bool {
	for _, slice := range s.slices {
		for _, own := range slice.addends {
			if slices.ContainsFunc(own[:], func(a addend) bool { return max(a.Entry, a.Source) > math.MaxUint16 }) {
				return false
			}
		}
	}
	return true
}

// tables end with the slices that a warp reads past its last.
func (s *streams) tables() []table {
	var words [][sliceDepth]uint32
	var controls []sliceControl
	short := s.hasShortIndices()
	for _, slice := range slices.Concat(s.slices, slices.Repeat([]slice{s.newSlice()}, slicesAhead)) {
		for lane, own := range slice.addends {
			var sources, entries, both [sliceDepth]uint32
			for i, a := range own {
				sources[i], entries[i], both[i] = uint32(a.Source), uint32(a.Entry), uint32(a.Entry)<<16|uint32(a.Source)
			}
			if short {
				words = append(words, both)
			} else {
				words = append(words, sources, entries)
			}
			controls = append(controls, sliceControl{slice.targets[lane], slice.flags})
		}
	}
	return []table{
		newTable("Four<unsigned>", "slice_products", words), newTable("SliceControl", "slice_controls", controls),
		newTable("int", "stream_starts", s.starts).in(inConstantMemory), newTable("double", "stream_weights", s.weights),
	}
}
