//go:build cgo && unix

package main

// #include <stdlib.h>
import "C"

import (
	"os"
	"sync"

	"github.com/exp4/exp4/internal/cpu/lanes"
)

// variables are those that choose the GPU's compiler and cache, and the CPU's instructions.
var variables = []string{
	"EXP4_NVRTC", "EXP4_CACHE", "EXP4_LINEINFO", "EXP4_SIMD",
	"CUDA_HOME", "CUDA_PATH", "VIRTUAL_ENV", "CONDA_PREFIX", "XDG_CACHE_HOME", "HOME",
}

// All solvers share one instruction set, so only the first can choose it.
var chooseInstructions = sync.OnceFunc(lanes.Rechoose)

// followEnvironment brings the variables up to date in Go, whose copy of the environment is from the start
// of the process. Go writes a change back to C, where it is none.
func followEnvironment() (err error) {
	for _, name := range variables {
		switch value := C.getenv(intern(name)); {
		case C.GoString(value) == os.Getenv(name):
		case value == nil:
			err = os.Unsetenv(name)
		default:
			err = os.Setenv(name, C.GoString(value))
		}
		if err != nil {
			return err
		}
	}
	chooseInstructions()
	return nil
}
