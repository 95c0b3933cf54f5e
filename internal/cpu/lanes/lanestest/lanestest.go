// Package lanestest holds the assembly of a kernel to its Go.
package lanestest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/cpu/lanes"
)

const (
	trials = 40
	huge   = 1e200 // its square overflows
)

// Source gives the same numbers for every instruction set.
type Source struct{ *rand.Rand }

// NewSource starts a sequence.
func NewSource(seed uint64) Source { return Source{rand.New(rand.NewPCG(seed, 0))} }

// edges has the value that Spoil puts in each lane. The first lane is left alone.
var edges = lanes.Vec{1: 0, 2: 3e-320, 3: -1e-3, 4: huge, 5: math.Inf(1), 6: math.Inf(-1), 7: math.NaN()}

// Vecs gives numbers of either sign and many sizes, with edge values among them.
func (s Source) Vecs(n int) []lanes.Vec {
	x := make([]lanes.Vec, n)
	for i := range x {
		for l := range x[i] {
			x[i][l] = math.Ldexp(s.NormFloat64(), s.IntN(9)-4)
		}
	}
	s.Spoil(Addresses(x), 0.1)
	return x
}

// Spoil replaces a share of the values with edge values, of one kind in each lane.
func (s Source) Spoil(x []*lanes.Vec, share float64) {
	turn := s.IntN(lanes.Width)
	for _, v := range x {
		for l := 1; l < lanes.Width; l++ {
			if s.Float64() < share {
				v[(l+turn)%lanes.Width] = edges[l]
			}
		}
	}
}

// Moderate takes the huge values out of x. In a long computation they swamp all
// else, and leave results that are only rounding.
func Moderate(x []lanes.Vec) []lanes.Vec {
	for _, v := range Addresses(x) {
		for l := range v {
			if v[l] == huge {
				v[l] = 1
			}
		}
	}
	return x
}

// Addresses lists the entries of some vectors.
func Addresses(vectors ...[]lanes.Vec) (all []*lanes.Vec) {
	for _, x := range vectors {
		for i := range x {
			all = append(all, &x[i])
		}
	}
	return all
}

// Pack lays x out as the active kernels do for the length of a call, so that Go can set and read it.
func Pack(x lanes.Packed, call func()) {
	if lanes.Active != lanes.Narrow {
		call()
		return
	}
	packed := func(i int) []float64 {
		at := i * lanes.NarrowWidth
		return x[at/lanes.Width][at%lanes.Width:][:lanes.NarrowWidth]
	}
	for i := range x {
		copy(packed(i), x[i][:])
	}
	call()
	for i := range slices.Backward(x) {
		copy(x[i][:], packed(i))
	}
}

// Trial prepares the input of a kernel, and gives the call and all that it may write.
type Trial func(Source) (call func(), outputs []*lanes.Vec)

// Compare makes the call with each instruction set, on random input. Assembly may
// differ from Go by rounding, since it fuses products, but not from other assembly.
// It switches lanes.Active, so no other test may run in parallel.
func Compare(t *testing.T, name string, trial Trial) {
	for _, set := range []lanes.Set{lanes.AVX2, lanes.AVX512, lanes.Narrow} {
		needed, width := set, lanes.Width
		if set == lanes.Narrow {
			needed, width = lanes.AVX2, lanes.NarrowWidth
		}
		t.Run(name+"/"+set.String(), func(t *testing.T) {
			if !slices.Contains(lanes.Supported(), needed) {
				t.Skipf("this processor lacks %v", needed)
			}
			for seed := range uint64(trials) {
				got := trial.run(set, seed)
				require(t, seed, width, got, trial.run(lanes.Go, seed), near)
				require(t, seed, width, got, trial.run(lanes.AVX2, seed), same)
			}
		})
	}
}

func (trial Trial) run(set lanes.Set, seed uint64) []*lanes.Vec {
	defer func(before lanes.Set) { lanes.Active = before }(lanes.Active)
	lanes.Active = lanes.Go
	call, outputs := trial(NewSource(seed))
	lanes.Active = set
	call()
	return outputs
}

func require(t *testing.T, seed uint64, width int, got, want []*lanes.Vec, agree func(a, b float64) bool) {
	for i := range want {
		for l := range width {
			if !agree(got[i][l], want[i][l]) {
				t.Fatalf("seed %d, output %d, lane %d: got %v, want %v", seed, i, l, got[i][l], want[i][l])
			}
		}
	}
}

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

// near counts NaN and ±Inf as one, since a fused product does not overflow on its own.
func near(a, b float64) bool {
	if math.IsNaN(a-a) || math.IsNaN(b-b) {
		return math.IsNaN(a-a) == math.IsNaN(b-b)
	}
	return math.Abs(a-b) <= 1e-9*math.Abs(b)+1e-290
}
