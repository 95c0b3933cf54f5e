//go:build unix

package jobfile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// noFollow keeps a link in a shared folder from steering the journal onto another file.
const noFollow = unix.O_NOFOLLOW

// tryLock takes a lock that ends with the process, however that ends.
func tryLock(file *os.File) error {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return errBusy
	}
	return err
}
