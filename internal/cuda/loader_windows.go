//go:build !gorgonia && amd64

package cuda

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

const driverName, builtinsName = "nvcuda.dll", "nvrtc-builtins64_%d%d.dll"

var nvrtcNames = []string{"nvrtc64_130_0.dll", "nvrtc64_120_0.dll"}

const sitePattern = "Lib/site-packages"

var wheelLayouts = []string{`nvidia\cu13\bin\x86_64`, `nvidia\cuda_nvrtc\bin`}

// loaderFolders is the program's own folder, and then those of PATH, which load does not search.
func loaderFolders() []string {
	folders := []string{""}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// libraryLayouts cover CUDA 13 and 12, as the toolkit and as conda install them.
var libraryLayouts = []string{`bin\x64`, "bin", `Library\bin\x64`, `Library\bin`}

// load never takes a library from the working folder.
func load(path string) (uintptr, error) {
	flags := uintptr(windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if filepath.IsAbs(path) {
		flags |= windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
	}
	library, err := windows.LoadLibraryEx(path, 0, flags)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	return uintptr(library), nil
}

func symbol(library uintptr, name string) (uintptr, error) {
	address, err := windows.GetProcAddress(windows.Handle(library), name)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return address, nil
}
