package cudatest

import (
	"math"
	"slices"
	"testing"
)

func TestWritesOutOfBounds(t *testing.T) {
	for _, index := range []int{-1, 4, 1000} {
		r := load(t, Open(t, 1<<20))
		_, _, err := r.run(launch{"use_shared", 1, 1, 32, index})
		r.refuses(err, "in shared memory of 32 bytes")
		_, output, err := r.run(launch{"faulty_write", 1, 4, 0, index})
		r.refuses(err, "in an allocation of 32 bytes")
		r.refuses(r.device.Free(output), "out of bounds")
	}
}

func TestMemoryIsBounded(t *testing.T) {
	r := load(t, Open(t, 100))
	address, err := r.device.Alloc(61)
	r.must(err)
	_, err = r.device.Alloc(40)
	r.refuses(err, "39 are free")
	r.must(r.device.Upload(address+1, make([]byte, 60)))
	r.refuses(r.device.Upload(address+2, make([]byte, 60)), "out of bounds")
	r.refuses(r.device.Download(make([]byte, 1), address-1), "out of bounds")
	r.must(r.device.Free(address))
	r.refuses(r.device.Free(address), "not a live allocation")
	if free, err := r.device.FreeMemory(); free != 100 || err != nil {
		t.Errorf("%d bytes are free, error %v", free, err)
	}
	symbol, size, err := r.module.Symbol("tickets")
	r.must(err)
	r.refuses(r.device.Upload(symbol, make([]byte, size+1)), "out of bounds")
}

func TestUndefinedValuesAreNaN(t *testing.T) {
	r := load(t, Open(t, 1<<20))
	for _, l := range []launch{{"faulty_read", 3, 1, 8, 0}, {"faulty_shuffle", 1, 32, 0, 0}} {
		values, _, err := r.run(l)
		r.must(err)
		if slices.ContainsFunc(values, func(x float64) bool { return !math.IsNaN(x) }) {
			t.Errorf("%s gave %v", l.kernel, values)
		}
	}
}

func TestMissingBarrierShows(t *testing.T) {
	r := load(t, Open(t, 1<<20))
	for _, offset := range []int{-32, -1, 1, 32} {
		values, _, err := r.run(launch{"faulty_race", 2, 64, 8 * 64, offset})
		r.must(err)
		if !slices.ContainsFunc(values, math.IsNaN) {
			t.Errorf("reading from the thread %+d went unnoticed", offset)
		}
	}
}

func TestDeadlockIsReported(t *testing.T) {
	r := load(t, Open(t, 1<<20))
	_, _, err := r.run(launch{"faulty_deadlock", 1, 64, 0, 0})
	r.refuses(err, "deadlock: thread 32 waits at __syncthreads and thread 40 at __syncwarp")
	_, _, err = r.run(launch{"faulty_mask", 1, 64, 0, 0})
	r.refuses(err, "not a full warp")
	r.expect(launch{"tick", 2, 64, 0, 0}, func(int, int) int { return 100000 })
}

func TestTouched(t *testing.T) {
	r := load(t, Open(t, 1<<20))
	_, whole, err := r.run(launch{"use_shared", 2, 3, 9000, 700})
	r.must(err)
	_, part, err := r.run(launch{"faulty_write", 1, 100, 0, 9})
	r.must(err)
	unused, err := r.device.Alloc(64)
	r.must(err)
	shared, allocations := Touched(r.device)
	if shared != 8*701 || len(allocations) != 3 || allocations[whole] != 48 || allocations[part] != 80 || allocations[unused] != 0 {
		t.Errorf("touched %d bytes of shared memory and %v", shared, allocations)
	}
}
