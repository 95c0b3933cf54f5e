package lanes

import (
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C generate . ../../../.. ./internal/cpu/lanes ./internal/cpu/sparse ./internal/cpu ./krylov

// Set is an instruction set that the kernels have a version for.
type Set int

// The sets. All but Go give the same bits.
const (
	Go Set = iota
	AVX2
	AVX512
	// Narrow is the instructions of AVX2 on the first NarrowWidth lanes only. A Unit chooses it.
	Narrow
)

// NarrowWidth is the number of lanes in the shortest vector register.
const NarrowWidth = 2

// Unit runs the kernels of one worker. Each kernel is a method of a type that embeds one.
type Unit struct {
	// Narrow lets kernels skip the lanes from NarrowWidth on, whose results are then undefined.
	Narrow bool
}

// Width is the number of lanes that the Unit's kernels work on.
func (unit *Unit) Width() int {
	if unit.Version() == Narrow {
		return NarrowWidth
	}
	return Width
}

// Version is that of the kernels that the Unit runs.
func (unit *Unit) Version() Set {
	if unit.Narrow && Active != Go {
		return Narrow
	}
	return Active
}

func (s Set) String() string { return [...]string{"go", "avx2", "avx512", "narrow"}[s] }

// Active is the set in use: the best, or the one that EXP4_SIMD names. ErrSet is
// not nil if that one cannot be had.
var Active, ErrSet = choose(os.Getenv("EXP4_SIMD"), Supported())

// Rechoose reads EXP4_SIMD again. No kernel may have run yet.
func Rechoose() { Active, ErrSet = choose(os.Getenv("EXP4_SIMD"), Supported()) }

// Supported lists the sets of this processor, the best last.
func Supported() []Set {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return []Set{Go}
	case !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ:
		return []Set{Go, AVX2}
	}
	return []Set{Go, AVX2, AVX512}
}

func choose(name string, supported []Set) (Set, error) {
	if name == "" {
		return supported[len(supported)-1], nil
	}
	i := slices.IndexFunc(supported, func(s Set) bool { return s.String() == name })
	if i < 0 {
		return Go, fmt.Errorf("EXP4_SIMD is %q, and this processor has only %v", name, supported)
	}
	return supported[i], nil
}
