package cuda

import (
	"slices"
	"sync"
)

var addedSites struct {
	sync.Mutex
	folders []string
}

// AddSitePackages names a folder of Python packages, in which pip may have installed NVRTC.
func AddSitePackages(folder string) {
	addedSites.Lock()
	defer addedSites.Unlock()
	if !slices.Contains(addedSites.folders, folder) {
		addedSites.folders = append(addedSites.folders, folder)
	}
}
