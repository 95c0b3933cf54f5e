package gpu

import (
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/volume"
)

// chunk is as much of a job as is on the device at once.
type chunk struct {
	job.Job
	*worker
	kernel *kernel
	first  int // the index in the job of its first system
	blocks int
	launch launch
	worst  job.Diagnostics
}

// newChunk pads its systems to whole blocks. The teams that are left over find no
// system to take.
func (w *worker) newChunk(k *kernel, j *job.Job, first, count int) *chunk {
	c := &chunk{Job: j.Slice(first, first+count), worker: w, kernel: k, first: first, worst: job.Flawless}
	// Teams of one thread fill a warp of every block before a second of any.
	c.blocks = min(ceilDiv(count, max(warp/w.plan().team, 1)), k.residentBlocks)
	return c
}

func (c *chunk) teams() int { return c.plan().teams(c.blocks) }

// arcDoubles is the size of Arc in job.cuh.
func (c *chunk) arcDoubles() int { return 3 + 5*c.plan().size() }

func (c *chunk) buffers() []buffer {
	l, p := &c.launch, c.plan()
	states := []buffer{input(&l.t, c.T), input(&l.p, c.P), input(&l.y, c.Y)}
	if c.Overwrite {
		for i := range states {
			states[i].out = states[i].in
		}
	}
	buffers := append(states,
		forAll(&l.segments, c.Volumes.Segments), input(&l.firstSegment, c.Volumes.First),
		forAll(&l.commonFactors, c.Scaling.Common), input(&l.multipliers, c.Scaling.Single), input(&l.factors, c.Scaling.Rows),
		input(&l.stepSizes, c.StepSizes), input(&l.targets, c.Targets), input(&l.logged, c.Logged),
		output(&l.outcomes, c.Outcomes), output(&l.findings, c.Findings), output(&l.diagnostics, c.Diagnostics),
		buffer{address: &l.parked, bytes: c.teams() * p.parkedBytes()})
	if c.OnArc != nil {
		buffers = append(buffers, buffer{address: &l.arcs, bytes: 8 * c.arcDoubles() * c.limits.arcCapacity})
	}
	if c.kernel.inDeviceMemory {
		buffers = append(buffers, buffer{address: &l.solverMemory, bytes: c.teams() * p.memory.bytes()})
	}
	return buffers
}

// run launches the kernel, once it has started whatever should go on meanwhile.
func (c *chunk) run(meanwhile func()) error {
	arguments := c.launch // cgo refuses a field of a struct that holds Go pointers
	if c.Scaling.Active() {
		arguments.scaled, arguments.reactions = 1, int32(c.tables.ReactionCount)
	}
	if err := c.device.Upload(c.kernel.launch, valueBytes(&arguments)); err != nil {
		return err
	}
	meanwhile() // only now, or the arguments would wait behind its copies
	return c.kernel.Run(c.blocks)
}

func (c *chunk) productionRates(rates []float64) error {
	c.launch = launch{count: int32(c.Len())}
	buffers, err := c.memory.place(c.buffers(), c.Len())
	if err != nil {
		return err
	}
	if err := buffers.upload(0, c.Len()); err != nil {
		return err
	}
	if err := c.run(func() {}); err != nil {
		return err
	}
	return c.device.Download(bytesOf(rates), c.launch.y)
}

// stillVolumes lets the plan of a driven reactor evaluate states as they are.
func stillVolumes(systems int) volume.Paths {
	return volume.Paths{Segments: []volume.Segment{volume.Constant(0, 1)}, First: make([]int32, systems)}
}
