package outfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// syncFile is a variable, since a test has no other way to see it called.
var syncFile = (*os.File).Sync

// Sync puts a file that was written in place on the disk, with its name.
func Sync(name string) error {
	if IsDirect(name) {
		return nil
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(syncAndClose(file), syncFolderOf(name))
}

func syncAndClose(file *os.File) error {
	err := syncFile(file)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		err = nil // the file system has no such thing
	}
	return cmp.Or(err, file.Close())
}

func syncFolderOf(name string) error {
	if runtime.GOOS == "windows" {
		return nil // which cannot sync a folder
	}
	path, _ := filepath.Split(name)
	folder, err := os.Open(cmp.Or(path, "."))
	if errors.Is(err, fs.ErrPermission) {
		return nil // a folder may take files that it does not list
	}
	if err != nil {
		return err
	}
	return syncAndClose(folder)
}
