//go:build !gorgonia && !(linux && (amd64 || arm64)) && !(windows && amd64)

package cuda

import (
	"fmt"
	"runtime"
)

var errPlatform = fmt.Errorf("%w: exp4 has no CUDA on %s/%s, only on linux/amd64, linux/arm64 and windows/amd64",
	ErrNoDriver, runtime.GOOS, runtime.GOARCH)

func openDriver() (*driver, error) { return nil, errPlatform }

func nvrtcLibraries(yield func(*nvrtc, error) bool) { yield(nil, errPlatform) }
