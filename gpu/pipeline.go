package gpu

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/job"
)

// mostWorkers lets one chunk be copied while a second drains from the device and a
// third takes its place.
const mostWorkers = 3

// inChunks cuts a job into chunks that fit the free memory, and has workers take them in turn.
func (b *backend) inChunks(ctx context.Context, v variant, j *job.Job, work func(context.Context, *chunk) error) error {
	if j.Len() == 0 {
		return nil
	}
	first, err := b.load(ctx, instance{v, 0})
	if err != nil {
		return err
	}
	size, bytes, workers, err := b.divide(first, j)
	if err != nil {
		return err
	}
	if err := b.memory.reserve(workers * bytes); err != nil {
		return err
	}
	kernels := make([]*kernel, workers)
	for w := range kernels {
		if kernels[w], err = b.load(ctx, instance{v, w}); err != nil {
			return err
		}
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var group sync.WaitGroup
	var taken atomic.Int64
	for w, k := range kernels {
		group.Go(func() {
			for ctx.Err() == nil {
				from := int(taken.Add(1)-1) * size
				if from >= j.Len() {
					return
				}
				c := b.newChunk(k, j, from, size)
				c.base = b.memory.address + cuda.Pointer(w*bytes)
				if err := work(ctx, c); err != nil {
					stop(err)
				}
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

// divide chooses the systems in a chunk, with their bytes, and the number of workers.
func (b *backend) divide(k *kernel, j *job.Job) (size, bytes, workers int, err error) {
	room, err := b.memory.room()
	if err != nil {
		return 0, 0, 0, err
	}
	most, chunkBytes := mostWorkers, b.limits.chunkBytes
	// Every chunk ends with teams that wait for the slowest, so it needs many systems for each.
	switch {
	case b.inDeviceMemory(): // a system then takes far longer than its copy
		most, chunkBytes = 1, 4*chunkBytes
	case !b.plan().unrolled: // there are few teams
		chunkBytes /= 4
	}
	for size = min(j.Len(), max(chunkBytes/(8*(len(j.Y)+len(j.Scaling.Rows))/j.Len()), 1)); size > 0; size /= 2 {
		if bytes = totalBytes(b.newChunk(k, j, 0, size).buffers()); bytes <= room {
			return size, bytes, min(most, room/bytes, ceilDiv(j.Len(), size)), nil
		}
	}
	return 0, 0, 0, fmt.Errorf("the GPU's free memory, %d MB of it usable, is too little for one system", room>>20)
}
