package gpu

import (
	"cmp"
	"math"
	"slices"
)

const noTarget = -1

// instruction is a Product of tables.cuh.
type instruction struct{ entry, source, target int32 }

// task is the instructions of one sum; only the last has a target.
type task []instruction

func newTask(target int, instructions []instruction) task {
	for i := range instructions {
		instructions[i].target = noTarget
	}
	instructions[len(instructions)-1].target = int32(target)
	return instructions
}

// schedule is instructions for some lanes, interleaved so that a warp reads them together.
type schedule struct {
	instructions []instruction
	width, depth int
}

// pack shares tasks among at most the given lanes: the longest first, each to the
// lane with the least work. A lone lane keeps their order.
func pack(tasks []task, lanes int) schedule {
	if len(tasks) == 0 {
		return schedule{}
	}
	if lanes > 1 {
		slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(len(b), len(a)) })
	}
	streams := make([][]instruction, lanes)
	for i, t := range tasks {
		lane := i % lanes
		if len(tasks[0]) > 1 {
			for other := range streams {
				if len(streams[other]) < len(streams[lane]) {
					lane = other
				}
			}
		}
		streams[lane] = append(streams[lane], t...)
	}
	s := schedule{width: lanes}
	for _, stream := range streams {
		s.depth = max(s.depth, len(stream))
	}
	// Padding reads what a real instruction reads, and stores nothing.
	padding := instruction{entry: tasks[0][0].entry, source: tasks[0][0].source, target: noTarget}
	s.instructions = slices.Repeat([]instruction{padding}, s.width*s.depth)
	for lane, stream := range streams {
		for i, in := range stream {
			s.instructions[i*s.width+lane] = in
		}
	}
	return s
}

// usefulLanes is how many lanes some tasks can keep as busy as the longest does.
func usefulLanes(tasks []task, team int) int {
	total, longest := 0, 1
	for _, t := range tasks {
		total, longest = total+len(t), max(longest, len(t))
	}
	return min(team, len(tasks), ceilDiv(2*total, longest))
}

type product[I uint16 | uint32] struct{ Entry, Source, Target, _ I }

type stage struct{ First, Width, Depth, _ int32 }

// productTable takes the narrow form where that loses nothing.
func productTable(name string, instructions []instruction) table {
	if slices.ContainsFunc(instructions, func(in instruction) bool { return max(in.entry, in.source, in.target) >= math.MaxUint16 }) {
		return newTable("Product<unsigned>", name, products[uint32](instructions))
	}
	return newTable("Product<unsigned short>", name, products[uint16](instructions))
}

func products[I uint16 | uint32](instructions []instruction) []product[I] {
	encoded := make([]product[I], len(instructions))
	for i, in := range instructions {
		encoded[i] = product[I]{Entry: I(in.entry), Source: I(in.source), Target: I(in.target)}
	}
	return encoded
}
