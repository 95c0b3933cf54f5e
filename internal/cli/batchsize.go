package cli

import (
	"cmp"
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// shortBatch is how long a batch should take, unless that would leave the device partly idle.
	shortBatch = 2 * time.Second
	// longBatch is how long it may take then. The rest of the minute that an interruption
	// may cost is for rows that prove more costly than those before them.
	longBatch = 12 * time.Second
	// fastestGrowth bounds the trust in a small batch's time.
	fastestGrowth = 32
	// lanes is the number of systems that a CPU thread integrates side by side.
	lanes = 8
)

// batchSizer sizes batches by the time that earlier ones took, since an interruption loses the
// one under way. All its counts are systems.
type batchSizer struct {
	// least gives every thread or team one system, and ample so many that few wait for the last.
	least, ample, most int
	gpus, threads      int
	next               atomic.Int64
}

// newBatchSizer always gives the most, which is Solver.BatchSize, unless it is timed.
func newBatchSizer(gpus, threads, species, most int, timed bool) *batchSizer {
	const teams, ampleShare = 512, 32
	threads = cmp.Or(threads, runtime.GOMAXPROCS(0))
	b := &batchSizer{least: lanes * threads, most: most, gpus: gpus, threads: threads}
	first := b.least
	if gpus > 0 {
		// A second or so of ignitions, whose cost goes with about the square of the species.
		b.least, first = gpus*teams, gpus*max(teams, 50_000_000/(species*species))
	}
	if b.ample = ampleShare * first; !timed {
		b.least, first = b.most, b.most
	}
	b.next.Store(int64(min(first, b.most)))
	return b
}

// holdValues bounds the batches of systems that each need so many numbers in memory. A CPU is
// kept busy by small batches, whose rows take longer to write than to compute. A GPU needs large ones.
func (b *batchSizer) holdValues(valuesEach int) {
	const perThread, perDevice = 1 << 18, 1 << 25
	if b.gpus == 0 {
		b.most = min(b.most, b.threads*max(perThread/valuesEach, lanes))
	}
	b.most = max(min(b.most, max(b.gpus, 1)*perDevice/valuesEach), 1)
	b.next.Store(int64(min(b.size(), b.most)))
}

func (b *batchSizer) size() int { return int(b.next.Load()) }

// observe learns from a call of the solver. One that is small and quick says little.
func (b *batchSizer) observe(systems int, took time.Duration) {
	within := func(limit time.Duration) int {
		return int(float64(systems) * min(limit.Seconds()/took.Seconds(), fastestGrowth))
	}
	size := max(within(shortBatch), min(within(longBatch), b.ample), b.least)
	if took < shortBatch && systems < b.size() {
		size = max(size, b.size())
	}
	b.next.Store(int64(min(size, b.most)))
}
