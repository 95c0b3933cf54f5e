//go:build !gorgonia && ((linux && (amd64 || arm64)) || (windows && amd64))

package cuda

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// nvrtcPaths lists where NVRTC may be, best first. A bare name is for the
// loader to find.
func nvrtcPaths() []string {
	if chosen := os.Getenv("EXP4_NVRTC"); chosen != "" {
		if absolute, err := filepath.Abs(chosen); err == nil {
			chosen = absolute
		}
		if info, err := os.Stat(chosen); err != nil || !info.IsDir() {
			return []string{chosen}
		}
		folders := within([]string{chosen}, append([]string{"."}, libraryLayouts...))
		return within(folders, nvrtcNames)
	}
	// These come first, since an NVRTC that Python has loaded also answers to its bare name,
	// and then its builtins would not be found.
	addedSites.Lock()
	defer addedSites.Unlock()
	folders := append(within(addedSites.folders, wheelLayouts), loaderFolders()...)
	for _, root := range []string{
		os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"), os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), installationPrefix(), "/usr/local/cuda",
	} {
		if root != "" {
			sites, _ := fs.Glob(os.DirFS(root), sitePattern) // only a bad pattern is an error
			layouts := slices.Concat(libraryLayouts, within(sites, wheelLayouts))
			folders = append(folders, within([]string{root}, layouts)...)
		}
	}
	return within(folders, nvrtcNames)
}

// installationPrefix is the folder above the program's bin, such as a Python environment that is not activated.
func installationPrefix() string {
	program, err := os.Executable()
	if folder := filepath.Dir(program); err == nil && filepath.Base(folder) == "bin" {
		return filepath.Dir(folder)
	}
	return ""
}

// within gives the path of each name in each folder.
func within(folders, names []string) (paths []string) {
	for _, folder := range folders {
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}
