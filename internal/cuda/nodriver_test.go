//go:build !gorgonia && linux && (amd64 || arm64)

package cuda

import (
	"errors"
	"path/filepath"
	"testing"
)

func TestNoDriverIsToldFromAMissingLibrary(t *testing.T) {
	if _, err := load(driverName); err == nil {
		t.Skip("needs a machine without an NVIDIA driver")
	}
	defer func(before string) { kernelModule = before }(kernelModule)
	dir := t.TempDir()
	for path, absent := range map[string]bool{dir: false, filepath.Join(dir, "absent"): true} {
		kernelModule = path
		if _, err := openDriver(); err == nil || errors.Is(err, ErrNoDriver) != absent {
			t.Errorf("with the kernel's module absent: %v, the error is %v", absent, err)
		}
	}
}
