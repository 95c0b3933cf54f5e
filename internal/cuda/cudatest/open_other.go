//go:build !(linux && (amd64 || arm64))

package cudatest

import (
	"testing"

	"github.com/exp4/exp4/internal/cuda"
)

// Open skips the test.
func Open(t testing.TB, _ int) cuda.Device {
	t.Helper()
	t.Skip("the GPU emulator needs linux/amd64 or linux/arm64")
	return nil
}
