// Package cpu integrates on all cores, eight systems in lockstep on each.
package cpu

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/phi"
	"github.com/exp4/exp4/log"
)

const progressInterval = 100 * time.Millisecond

// Backend is a job.Backend.
type Backend struct {
	tables   *kinetics.Tables
	program  func() *program
	jacobian *structure
	settings job.Settings
	threads  int
	// Each worker makes its own block, which so shares no cache line with another.
	blocks []func() *block
}

// New prepares a back end that uses up to the given number of threads.
func New(tables *kinetics.Tables, settings job.Settings, threads int) *Backend {
	compile := sync.OnceValue(func() *program { return newProgram(tables) })
	return &Backend{tables: tables, program: compile, settings: settings, threads: threads}
}

// BatchSize leaves the lanes idle for a small share of each call.
func (b *Backend) BatchSize() int { return min(2048*b.threads, job.MostValues/b.tables.Species) }

// Close has nothing to release.
func (b *Backend) Close() error { return nil }

// Integrate does the job.
func (b *Backend) Integrate(ctx context.Context, j *job.Job) error {
	if lanes.ErrSet != nil {
		return lanes.ErrSet
	}
	if b.jacobian == nil {
		if b.settings.Method == job.Exp4 {
			go phi.Approximant() // takes as long as the structure of a small mechanism
		}
		b.jacobian = newStructure(b.program(), b.settings.Driven)
	}
	workers := min(b.threads, (j.Len()+lanes.Width-1)/lanes.Width)
	for len(b.blocks) < workers {
		b.blocks = append(b.blocks, sync.OnceValue(func() *block { return newBlock(b.program(), b.jacobian, &b.settings) }))
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	q := &queue{Job: j, ctx: ctx, stop: stop}
	var group sync.WaitGroup
	for _, worker := range b.blocks[:workers] {
		group.Go(func() { q.guard(func() { worker().work(q) }) })
	}
	q.await(&group)
	if q.stopped() {
		return context.Cause(ctx)
	}
	j.Worst = job.Flawless
	for i, d := range j.Diagnostics {
		if !j.Outcomes[i].Status.Failed() {
			j.Worst = j.Worst.Worse(d)
		}
	}
	return nil
}

// queue shares a job among the workers.
type queue struct {
	*job.Job
	ctx  context.Context
	stop context.CancelCauseFunc

	_              cpu.CacheLinePad // every step reads what is above, and every system writes what is below
	next, finished atomic.Int64
	logging        sync.Mutex
	_              cpu.CacheLinePad
}

func (q *queue) stopped() bool { return q.ctx.Err() != nil }

// guard stops the job if a worker panics.
func (q *queue) guard(work func()) {
	if err := job.Guarded(func() error { work(); return nil }); err != nil {
		q.stop(err)
	}
}

func (q *queue) take() (system int, ok bool) {
	system = int(q.next.Add(1) - 1)
	return system, system < q.Len()
}

func (q *queue) deliver(steps []log.Step) {
	q.logging.Lock()
	defer q.logging.Unlock()
	q.OnSteps(steps)
}

// await reports progress until the workers are done.
func (q *queue) await(workers *sync.WaitGroup) {
	if q.Progress == nil {
		workers.Wait()
		return
	}
	done := make(chan struct{})
	go func() {
		workers.Wait()
		close(done)
	}()
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-ticker.C:
		}
		q.Progress(int(q.finished.Swap(0)))
	}
}
