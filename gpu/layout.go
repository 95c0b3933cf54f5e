package gpu

import (
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/kinetics"
)

const (
	warp = 32
	// A thread of its own is fastest for a mechanism up to the first size. Up to
	// the second, such a thread is still given unrolled code.
	loneSpecies, loneRows         = 16, 100
	unrolledSpecies, unrolledRows = 24, 160
	// mostTile is the share of a dense inverse, in doubles, that a thread can hold.
	mostTile = 72
	// sparseTeam serves every mechanism that is too large for a dense inverse.
	sparseTeam = 128

	registersPerMultiprocessor = 1 << 16
	// reservedShared is what the driver takes from each block's shared memory.
	reservedShared = 1024
)

// Teams lists the numbers of threads that can share a system.
func Teams() []int { return []int{1, 32, 64, 128, 256} }

// layout is how a system is spread over threads.
type layout struct {
	team     int
	unknowns int
	unrolled bool // the tables are compiled in, and the solver memory is the thread's own
	dense    bool // the team holds a dense inverse in its registers
}

// newLayout chooses the team by the mechanism's size, unless one is given.
func newLayout(t *kinetics.Tables, driven bool, team int) layout {
	l := layout{team: team, unknowns: t.StateSize(driven) + 1}
	if team == 0 {
		l.team = l.bestTeam(t)
	}
	l.unrolled = l.team == 1 && t.Species <= unrolledSpecies && len(t.Rows) <= unrolledRows
	l.dense = l.team > 1 && l.holdsInverse()
	return l
}

func (l layout) bestTeam(t *kinetics.Tables) int {
	if t.Species <= loneSpecies && len(t.Rows) <= loneRows {
		return 1
	}
	for _, l.team = range Teams()[1:] {
		if l.holdsInverse() {
			return l.team
		}
	}
	return sparseTeam
}

// grid arranges a team's lanes over a dense matrix.
func (l layout) grid() (rows, columns int) {
	columns = 8
	if l.team > 64 {
		columns = 16
	}
	return max(l.team/columns, 1), columns
}

// tile is each lane's part of a dense matrix.
func (l layout) tile() (rows, columns int) {
	gridRows, gridColumns := l.grid()
	return ceilDiv(l.unknowns, gridRows), ceilDiv(l.unknowns, gridColumns)
}

// holdsInverse reports whether a tile fits in registers, and its rows in one fold.
func (l layout) holdsInverse() bool {
	rows, columns := l.tile()
	_, gridColumns := l.grid()
	return rows*columns <= mostTile && rows <= gridColumns
}

// block is the number of threads in a block: one team, or many of one thread.
func (l layout) block() int {
	if l.team == 1 {
		return 4 * warp
	}
	return l.team
}

// placement is where the solver memory lives, and how many blocks can then be resident.
type placement struct {
	sharedBytes int // 0 if it is the thread's own, or in device memory
	resident    int
}

func (l layout) place(solverBytes int, p cuda.Properties) placement {
	if l.unrolled {
		// More threads than these would push each other's solver memory out of the cache.
		return placement{0, 1}
	}
	registers := 128
	if rows, columns := l.tile(); l.dense {
		registers = min(2*rows*columns+100, 256)
	}
	// Each of a multiprocessor's four schedulers has its own registers.
	warps := 4 * (registersPerMultiprocessor / 4 / (registers * warp))
	resident := max(warps*warp/l.block(), 1)
	fitting := p.SharedPerMultiprocessor / (solverBytes + reservedShared)
	if l.team == 1 || solverBytes > p.SharedPerBlock || 3*fitting < resident {
		return placement{0, resident}
	}
	return placement{solverBytes, max(min(resident, fitting), 1)}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
