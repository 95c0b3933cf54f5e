package job

import (
	"fmt"
	"runtime/debug"
)

// Guarded turns a panic into an error. One in a goroutine of ours would otherwise end a
// program that only called the library.
func Guarded(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v\n%s", fault, debug.Stack())
		}
	}()
	return work()
}
