package exp4

import (
	"cmp"
	"runtime"
	"sync"

	"github.com/exp4/exp4/internal/job"
)

// leastShare is the number of values below which a goroutine is not worth starting.
const leastShare = 1 << 16

// inParallel shares rows of the given width among the cores, and returns the
// error of the earliest share that has one.
func inParallel(rows, width int, work func(from, to int) error) error {
	shares := min(runtime.GOMAXPROCS(0), 1+rows*width/leastShare)
	errs := make([]error, shares)
	var group sync.WaitGroup
	for i := range shares {
		group.Go(func() { errs[i] = job.Guarded(func() error { return work(rows*i/shares, rows*(i+1)/shares) }) })
	}
	group.Wait()
	return cmp.Or(errs...)
}
