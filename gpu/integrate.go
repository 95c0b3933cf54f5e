package gpu

import (
	"cmp"
	"context"
	"slices"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/log"
)

// firstSampledSlice, in clock cycles, is about two milliseconds.
const firstSampledSlice = 1 << 22

// integrate takes a chunk to the device, integrates it, and brings its results back.
func (c *chunk) integrate(ctx context.Context) error {
	buffers, err := c.place()
	if err != nil {
		return err
	}
	transfer := startTransfer(buffers, c.fill(c.kernel))
	if err := c.runSlices(ctx, transfer); err != nil {
		return err
	}
	return transfer.finish()
}

// runSlices launches the kernel until every system of the chunk has finished, and stops the transfer.
func (c *chunk) runSlices(ctx context.Context, transfer *transfer) error {
	defer transfer.stop()
	exchange := func() error {
		transfer.exchange()
		return nil
	}
	// Samples can take longer to copy than to make, and only the end of a launch releases them.
	// So the first launches are short. They grow, since each end leaves teams idle.
	const growth = 8
	if len(c.SampleTimes) > 0 {
		c.launch.slice = min(c.limits.slice, firstSampledSlice)
	}
	for n := new(counters); int(n.finished) < c.systems; {
		if err := cmp.Or(transfer.wait(), context.Cause(ctx)); err != nil {
			return err
		}
		count := transfer.offer()
		taken, err := c.runSlice(n, count, exchange)
		if err != nil {
			return err
		}
		transfer.taken, transfer.finished = taken, min(taken, count-int(n.unfinished))
		c.launch.slice = min(c.limits.slice, c.launch.slice+c.launch.slice/growth)
	}
	return nil
}

// runSlice makes one launch that may take some systems, from the first, and drains what it wrote.
// It gives the number that have been taken so far.
func (c *chunk) runSlice(n *counters, count int, begin func() error) (taken int, err error) {
	finished := n.finished
	n.logged, n.interpolants, n.unfinished = 0, 0, 0
	c.launch.count, c.launch.more = int32(count), flag(count < c.systems)
	if err := c.stream.Upload(c.kernel.counters, valueBytes(n)); err != nil {
		return 0, err
	}
	if err := c.run(begin); err != nil {
		return 0, err
	}
	if err := c.stream.Download(valueBytes(n), c.kernel.counters); err != nil || n.refused != 0 {
		return 0, err
	}
	// Teams that found no system have counted past the end.
	taken = min(c.teams()+int(n.taken), count)
	n.taken, c.launch.resumes = uint64(max(taken-c.teams(), 0)), 1
	return taken, c.report(n, int(n.finished-finished))
}

func (c *chunk) report(n *counters, finished int) error {
	c.reporting.Lock()
	defer c.reporting.Unlock()
	if c.Progress != nil {
		c.Progress(finished)
	}
	if err := c.drainLog(min(int(n.logged), c.limits.logCapacity)); err != nil {
		return err
	}
	return c.drainInterpolants(int(n.interpolants))
}

func (c *chunk) drainLog(count int) error {
	if count == 0 {
		return nil
	}
	records := make([]stepRecord, count)
	if err := c.device.Download(bytesOf(records), c.kernel.stepLog); err != nil {
		return err
	}
	steps := make([]log.Step, 0, count)
	for _, r := range records {
		if r.system != noSystem {
			steps = append(steps, log.Step{
				System: c.Offset + int(r.system) + 1, T: r.t, H: r.h, Err: r.err,
				M: int(r.krylov[0]), M1: int(r.krylov[1]), M2: int(r.krylov[2]), Accepted: r.accepted != 0,
			})
		}
	}
	c.OnSteps(steps)
	return nil
}

func (c *chunk) drainInterpolants(count int) error {
	if count == 0 {
		return nil
	}
	values, n := make([]float64, count*c.interpolantDoubles()), c.kernel.size()
	if err := c.device.Download(bytesOf(values), c.launch.interpolants); err != nil {
		return err
	}
	for record := range slices.Chunk(values, c.interpolantDoubles()) {
		vectors := slices.Collect(slices.Chunk(record[3:], n))
		last := len(vectors) - 1
		interpolant := engine.Interpolant{Start: record[0], H: record[1], End: record[2], Coefficients: vectors[:last], Last: vectors[last]}
		if err := c.OnInterpolant(interpolant); err != nil {
			return err
		}
	}
	return nil
}
