package gpu

import (
	"sync"
	"sync/atomic"

	"github.com/exp4/exp4/internal/engine"
)

// transfer copies a chunk's systems in and out while the kernel works on others. The portions grow
// at first and shrink at last, so that the device waits for little at either end.
type transfer struct {
	placed
	least int // the systems in a portion

	// Each counts the systems, from the first, that have come so far.
	uploaded, taken, finished, downloaded int

	// No launch waits for a download. These take the latest count of finished systems from released.
	released           chan int
	uploads, downloads sync.WaitGroup
	failure            atomic.Pointer[error] // the first
}

// startTransfer begins to upload the first portion. The caller must stop the transfer.
func startTransfer(buffers placed, least int) *transfer {
	t := &transfer{placed: buffers, least: least, released: make(chan int, 1)}
	t.inBackground(&t.downloads, t.downloadReleased)
	t.exchange()
	return t
}

func (t *transfer) inBackground(group *sync.WaitGroup, copies func() error) {
	group.Go(func() {
		if err := engine.Guarded(copies); err != nil {
			t.failure.CompareAndSwap(nil, &err)
		}
	})
}

// upTo ends a portion, with the whole chunk if too little would be left.
func (t *transfer) upTo(end int) int {
	if end+t.least > t.systems {
		return t.systems
	}
	return end
}

// offer is the number of systems, from the first, that the next launch may take.
func (t *transfer) offer() int {
	return min(t.uploaded, t.upTo(t.taken+max(t.least, (t.systems-t.taken)*3/4)))
}

// exchange starts to upload the next portion, and releases the systems that have finished.
func (t *transfer) exchange() {
	const growth = 4
	from, to := t.uploaded, t.upTo(max(t.least, growth*t.uploaded))
	t.uploaded = to
	t.inBackground(&t.uploads, func() error { return t.upload(from, to) })
	select {
	case <-t.released: // a count that is now stale
	default:
	}
	t.released <- t.finished
}

func (t *transfer) downloadReleased() error {
	for end := range t.released {
		if err := t.download(t.downloaded, end); err != nil {
			return err
		}
		t.downloaded = end
	}
	return nil
}

// wait waits for the upload alone, but gives the failure of any copy.
func (t *transfer) wait() error {
	t.uploads.Wait()
	if err := t.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// stop returns when no copy uses the job's memory any more.
func (t *transfer) stop() {
	close(t.released)
	t.uploads.Wait()
	t.downloads.Wait()
}

// finish downloads what is left after stop.
func (t *transfer) finish() error {
	if err := t.wait(); err != nil {
		return err
	}
	return t.download(t.downloaded, t.systems)
}
