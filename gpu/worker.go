package gpu

import (
	"context"
	"fmt"
	"sync"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/engine"
)

// worker is a back end's part of one device.
type worker struct {
	*backend
	device  cuda.Device
	kernels map[variant]*loading
	memory  arena
	// resident is nil until a job is in the device's memory.
	resident *residentKernels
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
			l.err = engine.Guarded(func() (err error) {
				l.kernel, err = loadKernel(w.device, v)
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
func (w *worker) serve(ctx context.Context, v variant, q *queue, work func(*chunk, context.Context) error) error {
	k, err := w.load(ctx, v)
	if err != nil {
		return err
	}
	most, err := w.capacity(q.Len(), func(count int) *chunk { return w.hostChunk(k, q.Slice(0, count)) })
	for err == nil && ctx.Err() == nil {
		first, count := q.take(w.fill(k), most)
		if count == 0 {
			break
		}
		err = work(w.hostChunk(k, q.Slice(first, first+count)), ctx)
	}
	return err
}

// fill is a number of systems that gives each resident team a few.
func (w *worker) fill(k *kernel) int {
	return w.limits.systemsPerTeam * k.teams(k.residentBlocks)
}

// capacity is the number of some systems that the device can hold at once.
func (w *worker) capacity(systems int, chunkOf func(count int) *chunk) (int, error) {
	room := sync.OnceValues(w.memory.room) // the driver is slow to say, so it is asked only if the arena must grow
	for count := systems; count > 0; count /= 2 {
		c := chunkOf(count)
		if count > 1 && totalBytes(c.columnBuffers) > w.limits.chunkBytes {
			continue
		}
		bytes := totalBytes(c.buffers())
		if bytes <= w.memory.bytes {
			return count, nil
		}
		if most, err := room(); err != nil || bytes <= most {
			return count, err
		}
	}
	most, _ := room()
	return 0, fmt.Errorf("the GPU's free memory, %d MB of it usable, is too little for one system", most>>20)
}
