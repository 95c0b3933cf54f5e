package gpu

import (
	"context"
	"sync"

	"github.com/exp4/exp4/internal/job"
)

// queue deals a job out to the workers, in chunks.
type queue struct {
	*job.Job
	workers int

	dealing sync.Mutex
	dealt   int
}

// take gives a chunk of at most the given size. Several workers get ever smaller ones, so that
// they finish together, but none too small to fill a device while the job could fill them all.
func (q *queue) take(fill, most int) (first, count int) {
	q.dealing.Lock()
	defer q.dealing.Unlock()
	first, count = q.dealt, q.Len()-q.dealt
	if q.workers > 1 {
		count = min(count, max(count/(2*q.workers), min(fill, ceilDiv(q.Len(), q.workers))))
	}
	count = min(count, most)
	q.dealt += count
	return first, count
}

// inChunks has every worker serve one queue. The first error stops them all.
func (b *backend) inChunks(ctx context.Context, v variant, j *job.Job, work func(context.Context, *chunk) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	q := &queue{Job: j, workers: min(len(b.workers), j.Len())}
	var group sync.WaitGroup
	for _, w := range b.workers[:q.workers] {
		group.Go(func() {
			if err := job.Guarded(func() error { return w.serve(ctx, v, q, work) }); err != nil {
				stop(err)
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}
