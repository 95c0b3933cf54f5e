package cuda

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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

func (c *compiler) cachedImage(src Source, major, minor int) ([]byte, error) {
	options := compileOptions(major, minor)
	dir, err := CacheDir()
	if err != nil {
		return c.compile(src, options)
	}
	path := filepath.Join(dir, src.Key(c.String(), options)+".cubin")
	if image, ok := readEntry(path); ok {
		return image, nil
	}
	image, err := c.compile(src, options)
	if err != nil {
		return nil, err
	}
	_ = writeEntry(path, image) // an unwritable cache only costs time
	return image, nil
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
	file, err := os.CreateTemp(filepath.Dir(path), "*.tmp")
	if err != nil {
		return err
	}
	sum := sha256.Sum256(image)
	_, err = file.Write(append(bytes.Clone(image), sum[:]...))
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
