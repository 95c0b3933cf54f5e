package gpu

import (
	"context"
	"fmt"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/job"
)

// worker is a back end's part of one device.
type worker struct {
	*backend
	device  cuda.Device
	kernels map[variant]*loading
	memory  arena
}

// loading is a kernel that may still be compiling.
type loading struct {
	done   chan struct{}
	kernel *kernel
	err    error
}

// close does not wait for a compilation that was cancelled; the device outlives it.
func (w *worker) close() error {
	for _, l := range w.kernels {
		select {
		case <-l.done:
		default:
			go func() {
				<-l.done
				_ = w.close() // no caller is left to tell
			}()
			return nil
		}
	}
	return w.device.Close()
}

// load compiles in the background, since NVRTC cannot be interrupted.
func (w *worker) load(ctx context.Context, v variant) (*kernel, error) {
	l := w.kernels[v]
	if l == nil {
		l = &loading{done: make(chan struct{})}
		w.kernels[v] = l
		go func() {
			defer close(l.done)
			l.err = job.Guarded(func() (err error) {
				l.kernel, err = loadKernel(w.device, w.plan(), v)
				return err
			})
		}()
	}
	select {
	case <-l.done:
		return l.kernel, l.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// serve works on chunks from the queue until it is empty.
func (w *worker) serve(ctx context.Context, v variant, q *queue, work func(context.Context, *chunk) error) error {
	k, err := w.load(ctx, v)
	if err != nil {
		return err
	}
	most, err := w.capacity(k, q.Job)
	for err == nil && ctx.Err() == nil {
		first, count := q.take(w.fill(k), most)
		if count == 0 {
			break
		}
		err = work(ctx, w.newChunk(k, q.Job, first, count))
	}
	return err
}

// fill is a number of systems that gives each resident team a few.
func (w *worker) fill(k *kernel) int {
	return w.limits.systemsPerTeam * w.plan().teams(k.residentBlocks)
}

// capacity is the number of a job's systems that the device can hold at once.
func (w *worker) capacity(k *kernel, j *job.Job) (int, error) {
	room, err := w.memory.room()
	if err != nil {
		return 0, err
	}
	bytesPerSystem := 8 * (len(j.Y) + len(j.Scaling.Rows)) / j.Len()
	for count := min(j.Len(), max(w.limits.chunkBytes/bytesPerSystem, 1)); count > 0; count /= 2 {
		if totalBytes(w.newChunk(k, j, 0, count).buffers()) <= room {
			return count, nil
		}
	}
	return 0, fmt.Errorf("the GPU's free memory, %d MB of it usable, is too little for one system", room>>20)
}
