//go:build cgo && unix

package main

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/exp4/exp4"
)

// batch is an exp4_batch. Its optional slices may be nil.
type batch struct {
	count                   int
	t, p, y                 field
	stepSizes               []float64
	status, steps, rejected []int32
	stop                    *int32
}

func (b *batch) check() error {
	if b.count == 0 {
		return nil
	}
	fields := []field{b.t, b.p, b.y}
	if b.stepSizes != nil {
		fields = append(fields, field{"step_sizes", &b.stepSizes[0], b.count, 1, 1, 1})
	}
	for i, f := range fields {
		if err := f.check(); err != nil {
			return err
		}
		for _, earlier := range fields[:i] {
			if f.startsIn(earlier) || earlier.startsIn(f) {
				return refuse("%s and %s overlap", earlier.name, f.name)
			}
		}
	}
	return nil
}

// dense reports whether the solver can work in the caller's memory.
func (b *batch) dense() bool { return b.count > 0 && b.t.dense() && b.p.dense() && b.y.dense() }

func (b *batch) whole() exp4.Batch {
	return exp4.Batch{T: b.t.values(), P: b.p.values(), Y: b.y.values(), StepSizes: b.stepSizes}
}

// gather copies some systems, reusing the memory of an earlier part.
func (b *batch) gather(earlier exp4.Batch, from, to int) exp4.Batch {
	part := exp4.Batch{
		T:      b.t.gather(earlier.T[:0], from, to),
		P:      b.p.gather(earlier.P[:0], from, to),
		Y:      b.y.gather(slices.Grow(earlier.Y[:0], (to-from)*b.y.columns), from, to),
		Offset: from,
	}
	if b.stepSizes != nil {
		part.StepSizes = b.stepSizes[from:to]
	}
	return part
}

func (b *batch) scatter(part exp4.Batch) {
	b.t.scatter(part.T, part.Offset)
	b.p.scatter(part.P, part.Offset)
	b.y.scatter(part.Y, part.Offset)
}

func store[T any](optional []T, i int, value T) {
	if optional != nil {
		optional[i] = value
	}
}

const stopInterval = 20 * time.Millisecond

var errStopped = errors.New("the call was stopped")

// watch gives a context that ends when the caller sets its flag. The flag is not read after release.
func (b *batch) watch() (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	var watcher sync.WaitGroup
	if b.stop != nil {
		watcher.Go(func() {
			for atomic.LoadInt32(b.stop) == 0 {
				select {
				case <-ctx.Done():
					return
				case <-time.After(stopInterval):
				}
			}
			cancel(errStopped)
		})
	}
	return ctx, func() {
		cancel(nil)
		watcher.Wait()
	}
}
