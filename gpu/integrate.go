package gpu

import (
	"cmp"
	"context"
	"math"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/log"
)

// integrate launches the kernel until every system of the chunk has finished.
func (c *chunk) integrate(ctx context.Context) error {
	s := c.settings
	c.launch = launch{
		event: c.Event, until: c.Until, fixedStep: s.FixedStep, slice: c.limits.slice, maxSteps: int32(s.MaxSteps),
		rtol: s.RTol, traceRTol: s.TraceRTol(), temperatureRTol: s.TemperatureRTol(),
		atol: s.ATol, leastATol: s.LeastATol(), powerFloor: kinetics.PowerFloor,
		logCapacity: int32(c.limits.logCapacity), arcCapacity: int32(c.limits.arcCapacity),
	}
	if c.Overwrite {
		c.launch.overwrite = 1
	}
	buffers, err := c.memory.place(c.buffers(), c.Len())
	if err != nil {
		return err
	}
	flow := &flow{placed: buffers, outcomes: c.Outcomes, least: c.fill(c.kernel)}
	var n counters
	for flow.exchange(); int(n.finished) < c.Len(); c.launch.resumes = 1 {
		if err := cmp.Or(flow.wait(), context.Cause(ctx)); err != nil {
			return err
		}
		if err := c.runSlice(&n, flow); err != nil {
			return cmp.Or(err, flow.wait())
		}
	}
	if n.worst != [3]uint64{} {
		c.worst = job.Diagnostics{ElementDrift: unrank(n.worst[0]), EnergyDrift: unrank(n.worst[1]), LowestY: -unrank(n.worst[2])}
	}
	return flow.finish()
}

// runSlice makes one launch, and drains what it wrote.
func (c *chunk) runSlice(n *counters, flow *flow) error {
	finished, count := n.finished, flow.offer()
	n.logged, n.arcs, n.unsettled = 0, 0, 0
	if c.launch.count, c.launch.more = int32(count), 0; count < c.Len() {
		c.launch.more = 1
	}
	if err := c.device.Upload(c.kernel.counters, valueBytes(n)); err != nil {
		return err
	}
	if err := c.run(flow.exchange); err != nil {
		return err
	}
	if err := flow.wait(); err != nil {
		return err
	}
	if err := c.device.Download(valueBytes(n), c.kernel.counters); err != nil {
		return err
	}
	// Teams that found no system have counted past the end.
	taken := min(c.teams()+int(n.taken), count)
	n.taken, flow.taken, flow.settled = uint64(max(taken-c.teams(), 0)), taken, min(taken, count-int(n.unsettled))
	c.reporting.Lock()
	defer c.reporting.Unlock()
	if c.Progress != nil {
		c.Progress(int(n.finished - finished))
	}
	if err := c.drainLog(min(int(n.logged), c.limits.logCapacity)); err != nil {
		return err
	}
	return c.drainArcs(int(n.arcs))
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
				System: c.first + int(r.system), T: r.t, H: r.h, Err: r.err,
				M: int(r.krylov[0]), M1: int(r.krylov[1]), M2: int(r.krylov[2]), Accepted: r.accepted != 0,
			})
		}
	}
	c.OnSteps(steps)
	return nil
}

func (c *chunk) drainArcs(count int) error {
	if count == 0 {
		return nil
	}
	values, n := make([]float64, count*c.arcDoubles()), c.plan().size()
	if err := c.device.Download(bytesOf(values), c.launch.arcs); err != nil {
		return err
	}
	for ; len(values) > 0; values = values[c.arcDoubles():] {
		arc := job.Arc{Start: values[0], H: values[1], End: values[2], Last: values[3+4*n:][:n]}
		for i := range arc.Cubic {
			arc.Cubic[i] = values[3+i*n:][:n]
		}
		if err := c.OnArc(arc); err != nil {
			return err
		}
	}
	return nil
}

// unrank undoes rank_of in diagnostics.cuh.
func unrank(rank uint64) float64 {
	const sign = 1 << 63
	if rank&sign == 0 {
		return math.Float64frombits(^rank)
	}
	return math.Float64frombits(rank &^ sign)
}
