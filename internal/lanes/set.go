package lanes

import (
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C generate . ../../.. ./internal/lanes ./internal/sparse ./internal/kinetics ./internal/cpu ./krylov

// Set is an instruction set that the kernels have a version for.
type Set int

// The sets. AVX2 and AVX512 give the same bits.
const (
	Go Set = iota
	AVX2
	AVX512
)

func (s Set) String() string { return [...]string{"go", "avx2", "avx512"}[s] }

// Active is the set in use: the best, or the one that EXP4_SIMD names. ErrSet is
// not nil if that one cannot be had.
var Active, ErrSet = choose(os.Getenv("EXP4_SIMD"), Supported())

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
