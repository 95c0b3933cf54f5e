// Package outfile writes files that appear whole under their name or not at all.
package outfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// File is an output in progress. A regular file is written under a temporary
// name beside its target; a pipe, a device or an open descriptor is written directly.
type File struct {
	name     string // as the user gave it
	target   string // empty if written directly
	mode     fs.FileMode
	replaces bool
	borrowed bool // a standard stream, which stays open

	mutex     sync.Mutex // for Discard
	file      *os.File
	temporary bool
	discarded bool
}

// Prepare starts an output, and is followed by Stage or StageIn. The name "-" is standard output.
// A symbolic link is followed and kept, and a file that is replaced keeps its permissions.
func Prepare(name string) (*File, error) {
	f := &File{name: name}
	err := f.open()
	return f, f.Explain(err)
}

// Name is the user's name for the output.
func (f *File) Name() string { return f.name }

// Target is the file that Commit makes or replaces. It is empty for an output that is written directly.
func (f *File) Target() string { return f.target }

func (f *File) open() error {
	if f.name == "-" {
		f.name, f.file, f.borrowed = "standard output", os.Stdout, true
		return nil
	}
	old, err := os.Stat(f.name)
	if errors.Is(err, fs.ErrNotExist) {
		return f.aim(0o666)
	}
	if err != nil {
		return err
	}
	if f.file = standardStream(old); f.file != nil {
		f.borrowed = true
		return nil
	}
	// This also refuses a folder and a write-protected file.
	if f.file, err = os.OpenFile(f.name, os.O_WRONLY|os.O_APPEND, 0); err != nil {
		return err
	}
	if IsDirect(f.name) {
		return nil
	}
	_ = f.file.Close()
	f.file, f.replaces = nil, true
	return f.aim(old.Mode().Perm())
}

// standardStream finds a file that the shell has opened. Renaming over it would cut it off from the shell.
func standardStream(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(file, info) {
			return stream
		}
	}
	return nil
}

// IsDirect reports whether an output of this name would be written directly, without opening it.
func IsDirect(name string) bool {
	info, err := os.Stat(name)
	return name == "-" || err == nil && (!info.Mode().IsRegular() || standardStream(info) != nil ||
		strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/"))
}

func (f *File) aim(mode fs.FileMode) error {
	f.target, f.mode = followLinks(f.name), mode
	if _, base := filepath.Split(f.target); base == "" {
		return errors.New("the name of the file is missing")
	}
	return nil
}

// Stage opens a temporary file, unless the output is written directly.
func (f *File) Stage() error {
	if f.target == "" {
		return nil
	}
	folder, _ := filepath.Split(f.target)
	return f.stage(folder+".exp4-"+rand.Text()[:10]+".tmp", 0, true)
}

// StageIn writes to the given file beside the target, after the bytes of it that are to be
// kept. Discard leaves that file.
func (f *File) StageIn(path string, keep int64) error {
	if keep == 0 {
		_ = os.Remove(path) // if that fails, so does what follows
	}
	return f.stage(path, keep, false)
}

func (f *File) stage(path string, keep int64, temporary bool) (err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	switch {
	case f.discarded:
		err = fs.ErrClosed
	case keep == 0:
		f.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode)
	default:
		if f.file, err = os.OpenFile(path, os.O_WRONLY, 0); err == nil {
			_, err = f.file.Seek(keep, io.SeekStart)
			err = cmp.Or(err, f.file.Truncate(keep))
		}
	}
	if f.temporary = temporary && err == nil; f.replaces && err == nil {
		_ = f.file.Chmod(f.mode) // undoes the umask, where the file system has permissions
	}
	return f.Explain(err)
}

// followLinks differs from filepath.EvalSymlinks in that the last target need not exist.
func followLinks(path string) string {
	const maxLinks = 255
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			folder, _ := filepath.Split(path)
			next = folder + next // not Join, which would cancel ".." against a linked folder
		}
		path = next
	}
	return path
}

// Write implements io.Writer.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.Explain(err)
}

// WriteAt implements io.WriterAt, for an output that has a Target.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	n, err := f.file.WriteAt(p, offset)
	return n, f.Explain(err)
}

// IsRegular reports whether the output goes to a file, not to a pipe or a device.
func (f *File) IsRegular() bool {
	if f.target != "" {
		return true
	}
	info, err := f.file.Stat()
	return err == nil && info.Mode().IsRegular()
}

// Divert gives the output a new Target beside the old one, which stays as it is. It reports
// false for an output that is written directly.
func (f *File) Divert() bool {
	if extension := filepath.Ext(f.target); f.target != "" {
		f.target = strings.TrimSuffix(f.target, extension) + "-" + rand.Text()[:6] + extension
	}
	return f.target != ""
}

// Commit ends the output, and puts it on the disk under its name.
func (f *File) Commit() error {
	if f.borrowed {
		return nil
	}
	if f.target == "" {
		return f.Explain(f.file.Close())
	}
	// The file gets its name only once its contents would survive a power cut.
	if err := syncAndClose(f.file); err != nil {
		return f.Explain(err)
	}
	if err := os.Rename(f.file.Name(), f.target); err != nil {
		return f.Explain(err)
	}
	return f.Explain(syncFolderOf(f.target))
}

// Discard removes what has not been committed. It may be called at any time,
// from any goroutine.
func (f *File) Discard() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.discarded = true; f.file != nil && !f.borrowed {
		_ = f.file.Close()
	}
	if f.temporary {
		_ = os.Remove(f.file.Name())
	}
}

// Explain puts the user's name for the file in the place of the temporary one.
func (f *File) Explain(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", f.name, err)
}

// Same reports whether two names lead to one regular file, which need not exist yet.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	pathA, errA := filepath.Abs(followLinks(a))
	pathB, errB := filepath.Abs(followLinks(b))
	return errA == nil && errB == nil && pathA == pathB
}
