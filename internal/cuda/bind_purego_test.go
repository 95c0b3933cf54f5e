//go:build !gorgonia && linux && (amd64 || arm64)

package cuda_test

import "testing"

// The gorgonia build does not start in these cases.
func TestOpenSaysWhatIsMissing(t *testing.T) {
	testRefusals(t,
		refusal{"FAKE_INIT=100", 0, "finds no GPU"},
		refusal{"FAKE_INIT=34", 0, "stub"},
		refusal{"FAKE_INIT=803", 0, "reboot"},
		refusal{"FAKE_INIT=999", 0, "cuInit: CUDA_ERROR_FAKE (999)"},
		refusal{"EXP4_NVRTC=testdata", 0, "no NVRTC"},
		refusal{"EXP4_NVRTC=absent.so", 0, "absent.so"},
	)
}
