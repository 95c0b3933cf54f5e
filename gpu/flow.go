package gpu

import (
	"cmp"
	"sync"

	"github.com/exp4/exp4/internal/job"
)

// flow copies a chunk's systems in and out while the kernel works on others. The portions grow
// at first and shrink at last, so that the device waits for little at either end.
type flow struct {
	placed
	outcomes []job.Outcome
	least    int // the systems in a portion

	// Each counts the systems, from the first, that have come so far.
	uploaded, taken, settled, downloaded int

	copies            sync.WaitGroup
	inError, outError error
}

// upTo ends a portion, with the whole chunk if too little would be left.
func (f *flow) upTo(end int) int {
	if end+f.least > f.systems {
		return f.systems
	}
	return end
}

// offer is the number of systems, from the first, that the next launch may take.
func (f *flow) offer() int {
	return min(f.uploaded, f.upTo(f.taken+max(f.least, (f.systems-f.taken)*3/4)))
}

// exchange starts to upload the next portion, and to download the systems that have settled.
func (f *flow) exchange() {
	const growth = 4
	from, to, first, end := f.uploaded, f.upTo(max(f.least, growth*f.uploaded)), f.downloaded, f.settled
	f.uploaded, f.downloaded = to, end
	f.copies.Go(func() { f.inError = job.Guarded(func() error { return f.upload(from, to) }) })
	f.copies.Go(func() { f.outError = job.Guarded(func() error { return f.download(first, end) }) })
	// This takes the page faults now, and not in the driver, where copies wait their turn.
	f.copies.Go(func() { clear(f.outcomes[from:to]) })
}

func (f *flow) wait() error {
	f.copies.Wait()
	return cmp.Or(f.inError, f.outError)
}

func (f *flow) finish() error { return f.download(f.downloaded, f.systems) }
