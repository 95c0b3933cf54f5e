package gpu

import (
	"context"
	"sync"

	"github.com/exp4/exp4/internal/engine"
)

// queue deals a job out to the workers, in chunks.
type queue struct {
	*engine.Job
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
func (b *backend) inChunks(ctx context.Context, v variant, j *engine.Job, work func(*chunk, context.Context) error) error {
	q := &queue{Job: j, workers: min(len(b.workers), j.Len())}
	return engine.RunWorkers(ctx, q.workers, func(ctx context.Context, i int) error { return b.workers[i].serve(ctx, v, q, work) })
}
