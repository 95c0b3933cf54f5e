package exp4

import (
	"runtime"

	"github.com/exp4/exp4/internal/job"
)

// leastShare is the number of values below which a goroutine is not worth starting.
const leastShare = 1 << 16

// inParallel shares rows of the given width among the cores, and returns the
// error of the earliest share that has one.
func inParallel(rows, width int, work func(from, to int) error) error {
	shares := min(runtime.GOMAXPROCS(0), 1+rows*width/leastShare)
	return job.InParallel(shares, func(i int) error { return work(rows*i/shares, rows*(i+1)/shares) })
}
