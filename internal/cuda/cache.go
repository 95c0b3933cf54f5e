package cuda

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// CacheDir returns the folder for compiled kernels: $EXP4_CACHE, or else exp4
// in the user's cache folder.
func CacheDir() (string, error) {
	if dir := os.Getenv("EXP4_CACHE"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "exp4"), nil
}

// Key names the outcome of compiling s with the given compiler and options.
func (s Source) Key(compiler string, options []string) string {
	// A map prints in the order of its keys.
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", compiler, options, s.Main, s.Files)))
}

// withImage passes the machine code of src to use. It compiles unless the cache has an image that use accepts.
func (c *compiler) withImage(src Source, major, minor int, use func(image []byte) error) error {
	options := compileOptions(major, minor)
	dir, err := CacheDir()
	path, caching := filepath.Join(dir, src.Key(c.String(), options)+".cubin"), err == nil
	if caching {
		if image, ok := readEntry(path); ok && use(image) == nil {
			return nil
		}
	}
	image, err := c.compile(src, options)
	if err != nil {
		return err
	}
	if caching {
		_ = writeEntry(path, image) // an unwritable cache only costs time
	}
	return use(image)
}

// An entry is the image and then its checksum, so that tools such as cuobjdump
// read it as it is.
func readEntry(path string) (image []byte, ok bool) {
	entry, err := os.ReadFile(path)
	if err != nil || len(entry) < sha256.Size {
		return nil, false
	}
	image = entry[:len(entry)-sha256.Size]
	sum := sha256.Sum256(image)
	return image, bytes.HasSuffix(entry, sum[:])
}

// writeEntry renames a finished file into place, so that processes that share
// the cache never see a part of one.
func writeEntry(path string, image []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// os.CreateTemp would keep the file from a group that shares the cache, whatever the umask.
	temporary := path + "." + rand.Text() + ".tmp"
	defer func() { _ = os.Remove(temporary) }()
	sum := sha256.Sum256(image)
	if err := os.WriteFile(temporary, slices.Concat(image, sum[:]), 0o666); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
