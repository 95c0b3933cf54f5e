//go:build !gorgonia && ((linux && (amd64 || arm64)) || (windows && amd64))

package cuda

import (
	"io/fs"
	"os"
	"path/filepath"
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
		return nvrtcIn(append([]string{chosen}, libraryFolders(chosen)...))
	}
	// These come first, since an NVRTC that Python has loaded also answers to its bare name,
	// and then its builtins would not be found.
	addedSites.Lock()
	defer addedSites.Unlock()
	folders := append(wheelFolders(addedSites.folders), loaderFolders()...)
	for _, root := range []string{
		os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"), os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), "/usr/local/cuda",
	} {
		if root != "" {
			folders = append(folders, libraryFolders(root)...)
			folders = append(folders, wheelFolders(sitesOf(root))...)
		}
	}
	return nvrtcIn(folders)
}

func nvrtcIn(folders []string) (paths []string) {
	for _, folder := range folders {
		for _, name := range nvrtcNames {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// sitesOf gives the folders of packages in a Python environment.
func sitesOf(root string) (sites []string) {
	matches, _ := fs.Glob(os.DirFS(root), sitePattern) // only a bad pattern is an error
	for _, match := range matches {
		sites = append(sites, filepath.Join(root, match))
	}
	return sites
}

// wheelFolders gives where pip puts NVRTC among folders of packages.
func wheelFolders(sites []string) (folders []string) {
	for _, site := range sites {
		for _, layout := range wheelLayouts {
			folders = append(folders, filepath.Join(site, layout))
		}
	}
	return folders
}
