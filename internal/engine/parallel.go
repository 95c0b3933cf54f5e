package engine

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"golang.org/x/sync/errgroup"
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
	if shares == 1 { // a goroutine would take longer to start than a small job takes
		return Guarded(func() error { return work(0) })
	}
	errs := make([]error, shares)
	var group sync.WaitGroup
	for i := range shares {
		group.Go(func() { errs[i] = Guarded(func() error { return work(i) }) })
	}
	group.Wait()
	return cmp.Or(errs...)
}

// RunWorkers runs some workers at once, each Guarded. The first error ends the context of the others.
func RunWorkers(ctx context.Context, workers int, work func(ctx context.Context, worker int) error) error {
	if workers == 1 { // as in InParallel
		err := Guarded(func() error { return work(ctx, 0) })
		return cmp.Or(context.Cause(ctx), err)
	}
	group, shared := errgroup.WithContext(ctx)
	for i := range workers {
		group.Go(func() error { return Guarded(func() error { return work(shared, i) }) })
	}
	err := group.Wait()
	return cmp.Or(context.Cause(ctx), err)
}
