//go:build !gorgonia && (amd64 || arm64)

package cuda

import (
	"runtime"

	"github.com/ebitengine/purego"
)

const driverName, builtinsName = "libcuda.so.1", "libnvrtc-builtins.so.%d.%d"

var nvrtcNames = []string{"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"}

const sitePattern = "lib/python3*/site-packages"

// wheelLayouts are those of nvidia-cuda-nvrtc, which is CUDA 13, and of nvidia-cuda-nvrtc-cu12.
var wheelLayouts = []string{"nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib"}

// loaderFolders leaves the search to the loader.
func loaderFolders() []string { return []string{""} }

var libraryLayouts = []string{"lib64", "lib"}

// load stays on one OS thread, which is where the loader keeps the reason for a failure.
func load(path string) (uintptr, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func symbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }
