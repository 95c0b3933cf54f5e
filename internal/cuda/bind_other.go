//go:build !gorgonia && !(linux && (amd64 || arm64))

package cuda

import (
	"fmt"
	"runtime"
)

var errPlatform = fmt.Errorf("exp4 has no CUDA on %s/%s, only on linux/amd64 and linux/arm64", runtime.GOOS, runtime.GOARCH)

func openDriver() (*driver, error) { return nil, errPlatform }

func nvrtcLibraries(yield func(*nvrtc, error) bool) { yield(nil, errPlatform) }
