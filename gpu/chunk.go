package gpu

import (
	"context"
	"fmt"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/volume"
)

// chunk is as much of a job as is on the device at once.
type chunk struct {
	job.Job
	*backend
	kernel *kernel
	first  int // the index in the job of its first system
	blocks int
	launch launch
}

// inChunks cuts a job into chunks that fit the free memory.
func (b *backend) inChunks(ctx context.Context, k *kernel, j *job.Job, work func(*chunk) error) error {
	room, err := b.memory.room()
	if err != nil {
		return err
	}
	for first := 0; first < j.Len(); {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		c, err := b.nextChunk(k, j, first, room)
		if err != nil {
			return err
		}
		if err := work(c); err != nil {
			return err
		}
		first += c.Len()
	}
	return nil
}

// nextChunk pads its systems to whole blocks. The teams that are left over find
// no system to take.
func (b *backend) nextChunk(k *kernel, j *job.Job, first, room int) (*chunk, error) {
	teamsPerBlock := b.plan().block() / b.plan().team
	count := min(j.Len()-first, max(b.limits.chunkBytes/(8*b.tables.Species), 1))
	for ; count > 0; count /= 2 {
		c := &chunk{Job: j.Slice(first, first+count), backend: b, kernel: k, first: first}
		c.blocks = min(ceilDiv(count, teamsPerBlock), k.residentBlocks)
		if totalBytes(c.buffers()) <= room {
			return c, nil
		}
	}
	return nil, fmt.Errorf("the GPU's free memory, %d MB of it usable, is too little for one system", room>>20)
}

func (c *chunk) teams() int { return c.blocks * c.plan().block() / c.plan().team }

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
		input(&l.segments, c.Volumes.Segments), input(&l.firstSegment, c.Volumes.First),
		input(&l.targets, c.Targets), input(&l.logged, c.Logged),
		output(&l.outcomes, c.Outcomes), output(&l.findings, c.Findings), output(&l.diagnostics, c.Diagnostics),
		buffer{address: &l.parked, bytes: c.teams() * p.parkedBytes()})
	if c.OnArc != nil {
		buffers = append(buffers, buffer{address: &l.arcs, bytes: 8 * c.arcDoubles() * c.limits.arcCapacity})
	}
	if !p.unrolled && c.placement().sharedBytes == 0 {
		buffers = append(buffers, buffer{address: &l.solverMemory, bytes: c.teams() * p.memory.bytes()})
	}
	return buffers
}

func (c *chunk) run() error {
	arguments := c.launch // cgo refuses a field of a struct that holds Go pointers
	if err := c.device.Upload(c.kernel.launch, valueBytes(&arguments)); err != nil {
		return err
	}
	return c.kernel.Run(c.blocks)
}

func (c *chunk) productionRates(rates []float64) error {
	c.launch = launch{count: int32(c.Len())}
	if err := c.memory.fill(c.buffers()); err != nil {
		return err
	}
	if err := c.run(); err != nil {
		return err
	}
	return c.device.Download(bytesOf(rates), c.launch.y)
}

// stillVolumes lets the plan of a driven reactor evaluate states as they are.
func stillVolumes(systems int) volume.Paths {
	return volume.Paths{Segments: []volume.Segment{volume.Constant(0, 1)}, First: make([]int32, systems)}
}
