package job

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"sync"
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

// InParallel does some shares of work at once, each Guarded, and returns the error of the
// earliest that has one.
func InParallel(shares int, work func(share int) error) error {
	errs := make([]error, shares)
	var group sync.WaitGroup
	for i := range shares {
		group.Go(func() { errs[i] = Guarded(func() error { return work(i) }) })
	}
	group.Wait()
	return cmp.Or(errs...)
}
