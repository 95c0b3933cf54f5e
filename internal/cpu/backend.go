// Package cpu integrates on all cores, eight systems in lockstep on each.
package cpu

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/internal/engine/phi"
	"github.com/exp4/exp4/log"
)

const progressInterval = 100 * time.Millisecond

// Backend is an engine.Backend.
type Backend struct {
	tables   *kinetics.Tables
	program  func() *program
	jacobian *structure
	settings engine.Settings
	threads  int
	// Each worker makes its own block, which so shares no cache line with another.
	blocks        []func() *block
	adjointBlocks []*adjointBlock

	evaluators      probes[evaluator]
	differentiators probes[differentiator]
	wholeJacobian   func() *structure
}

// New prepares a back end that uses up to the given number of threads.
func New(tables *kinetics.Tables, settings engine.Settings, threads int) *Backend {
	compile := sync.OnceValue(func() *program { return newProgram(tables) })
	whole := sync.OnceValue(func() *structure { return newWholeStructure(compile(), settings.Reactor) })
	return &Backend{tables: tables, program: compile, wholeJacobian: whole, settings: settings, threads: threads}
}

// BatchSize leaves the lanes idle for a small share of each call.
func (b *Backend) BatchSize() int { return min(2048*b.threads, engine.MaxBatchValues/b.tables.Species) }

// HistoriesAtOnce is a number of systems that keeps the lanes busy, unless their histories are likely to be too long.
func (b *Backend) HistoriesAtOnce() int {
	const values, usualRTol = 1 << 14, 1e-6 // of one state of each; at a thousand steps they take 450 MB
	moreSteps := max(math.Pow(usualRTol/b.settings.RTol, 0.25), 1)
	return max(min(8*lanes.Width*b.threads, int(values/moreSteps)/b.tables.Species), 1)
}

func (b *Backend) workersFor(systems int) int {
	return min(b.threads, (systems+lanes.Width-1)/lanes.Width)
}

// Close has nothing to release.
func (b *Backend) Close() error { return nil }

// Integrate does the job.
func (b *Backend) Integrate(ctx context.Context, j *engine.Job) error {
	if lanes.ErrSet != nil {
		return lanes.ErrSet
	}
	if b.jacobian == nil {
		if b.settings.Method == engine.Exp4 {
			go phi.Approximant() // takes as long as the structure of a small mechanism
		}
		b.jacobian = newStructure(b.program(), b.settings.Reactor)
	}
	workers := b.workersFor(j.Len())
	for len(b.blocks) < workers {
		b.blocks = append(b.blocks, sync.OnceValue(func() *block { return newBlock(b.program(), b.jacobian, &b.settings) }))
	}
	q := &queue{Job: j, reported: time.Now()}
	defer q.reportProgress(0)
	return engine.RunWorkers(ctx, workers, func(ctx context.Context, i int) error { return b.blocks[i]().work(ctx, q, i == 0) })
}

// queue shares a job among the workers.
type queue struct {
	*engine.Job

	_              cpu.CacheLinePad // every step reads what is above, and every system writes what is below
	next, finished atomic.Int64
	stored         atomic.Int64 // values in the histories
	logging        sync.Mutex
	reported       time.Time
	_              cpu.CacheLinePad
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

// reportProgress does nothing within an interval of the last report.
func (q *queue) reportProgress(interval time.Duration) {
	if q.Progress != nil && time.Since(q.reported) >= interval {
		q.reported = time.Now()
		q.Progress(int(q.finished.Swap(0)))
	}
}
