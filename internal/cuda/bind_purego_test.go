//go:build !gorgonia && linux && (amd64 || arm64)

package cuda_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/exp4/exp4/internal/cuda"
)

// The gorgonia build does not start in these cases.
func TestOpenSaysWhatIsMissing(t *testing.T) {
	openFails(t, "FAKE_INIT=100", 0, "finds no GPU")
	openFails(t, "FAKE_INIT=34", 0, "stub")
	openFails(t, "FAKE_INIT=803", 0, "reboot")
	openFails(t, "FAKE_INIT=999", 0, "cuInit: CUDA_ERROR_FAKE (999)")
	openFails(t, "EXP4_NVRTC=testdata", 0, "no NVRTC")
	openFails(t, "EXP4_NVRTC=absent.so", 0, "absent.so")
}

func TestNVRTCIsFoundWherePipPutsIt(t *testing.T) {
	for major, layout := range map[int]string{12: "nvidia/cuda_nvrtc/lib", 13: "nvidia/cu13/lib"} {
		for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
			t.Run(fmt.Sprint(variable, major), func(t *testing.T) {
				withFakeDriver(t, func() {
					root := filepath.Join(t.TempDir(), "env[1]")
					dir := filepath.Join(root, "lib/python3.12/site-packages", layout)
					buildLibrary(t, fmt.Sprintf("%s/libnvrtc.so.%d", dir, major), fmt.Sprint("-DMAJOR=", major), "testdata/nvrtc.cpp")
					buildLibrary(t, fmt.Sprintf("%s/libnvrtc-builtins.so.%d.9", dir, major), "-xc++", "/dev/null")
					t.Setenv(variable, root)
					succeeds(t, must(cuda.Open(0)).Close())
				}, "EXP4_NVRTC=", "FAKE_MAJOR=77") // which no NVRTC of the machine's own compiles for
			})
		}
	}
}
