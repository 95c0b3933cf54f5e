// Package cudatest emulates a GPU, so that tests run the real host code and the
// real kernels on a machine without one.
//
// A [cuda.Source] is built by g++, with emulator/builtins.h in the place of
// CUDA's built-ins. Blocks run one after another, and their threads as fibers.
// Kernels declare their shared memory as extern __shared__ double shared_memory[].
//
// New memory is poisoned with NaNs. A write next to an allocation or to shared
// memory, a copy out of bounds and a deadlock are errors.
package cudatest

import (
	"os"
	"testing"

	"github.com/exp4/exp4/internal/cuda"
)

// Need skips the test if err says that a tool is missing. With
// EXP4_REQUIRE_TOOLS=1 it fails the test instead.
func Need(t testing.TB, tool string, err error) {
	t.Helper()
	if err == nil {
		return
	}
	if os.Getenv("EXP4_REQUIRE_TOOLS") == "1" {
		t.Fatalf("%s is required: %v", tool, err)
	}
	t.Skipf("needs %s: %v", tool, err)
}

// OpenGPU returns the first real GPU until the test ends, or skips the test.
func OpenGPU(t testing.TB) cuda.Device {
	t.Helper()
	if _, err := cuda.Count(); err != nil {
		t.Skipf("needs a real GPU: %v", err)
	}
	d, err := cuda.Open(0)
	Need(t, "a usable GPU", err)
	return closeAtEnd(t, d)
}

func closeAtEnd(t testing.TB, d cuda.Device) cuda.Device {
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Errorf("closing %s: %v", d.Properties().Name, err)
		}
	})
	return d
}

// Touched returns how far kernels and uploads have written, in bytes from the
// start and to a multiple of four, into any block's shared memory and into each
// live allocation. The device must come from [Open].
func Touched(d cuda.Device) (shared int, allocations map[cuda.Pointer]int) {
	return d.(interface {
		touched() (int, map[cuda.Pointer]int)
	}).touched()
}
