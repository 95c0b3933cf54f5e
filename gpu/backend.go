// Package gpu integrates on a CUDA device. The whole adaptive integration runs in
// one kernel, which NVRTC compiles for the mechanism.
//
// Programs reach it through package exp4; New names internal types.
package gpu

import (
	"context"
	"sync"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/ignition"
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
)

// limits bound what one launch does.
type limits struct {
	// slice, in clock cycles, keeps a launch short enough to cancel, and for a
	// display's watchdog.
	slice                    int64
	chunkBytes               int
	logCapacity, arcCapacity int
}

var defaultLimits = limits{slice: 1 << 28, chunkBytes: 1 << 26, logCapacity: logRecords, arcCapacity: 256}

type backend struct {
	device   cuda.Device
	tables   *kinetics.Tables
	settings job.Settings
	limits   limits
	plan     func() *plan
	kernels  map[instance]*loading
	memory   arena
	// reporting lets one worker at a time report to a job.
	reporting sync.Mutex
}

// instance is one worker's copy of a variant, with its own symbols.
type instance struct {
	variant
	worker int
}

// loading is a kernel that may still be compiling.
type loading struct {
	done   chan struct{}
	kernel *kernel
	err    error
}

// New makes the back end of package exp4, which then owns the device. team is one
// of Teams, or 0 to follow the mechanism's size.
func New(device cuda.Device, tables *kinetics.Tables, settings job.Settings, team int) job.Backend {
	return &backend{
		device: device, tables: tables, settings: settings, limits: defaultLimits,
		plan:    sync.OnceValue(func() *plan { return newPlan(tables, settings, team) }),
		kernels: map[instance]*loading{}, memory: arena{device: device},
	}
}

// BatchSize is as many systems as a batch should hold in host memory.
func (b *backend) BatchSize() int { return job.MostValues / b.tables.Species }

// Close does not wait for a compilation that was cancelled; the device outlives it.
func (b *backend) Close() error {
	for _, l := range b.kernels {
		select {
		case <-l.done:
		default:
			go func() {
				<-l.done
				_ = b.Close() // no caller is left to tell
			}()
			return nil
		}
	}
	return b.device.Close()
}

func (b *backend) placement() placement {
	return b.plan().place(b.plan().memory.bytes(), b.device.Properties())
}

// inDeviceMemory reports whether that is where the solver memory lives.
func (b *backend) inDeviceMemory() bool { return !b.plan().unrolled && b.placement().sharedBytes == 0 }

// load compiles in the background, since NVRTC cannot be interrupted.
func (b *backend) load(ctx context.Context, v instance) (*kernel, error) {
	l := b.kernels[v]
	if l == nil {
		l = &loading{done: make(chan struct{})}
		b.kernels[v] = l
		go func() {
			defer close(l.done)
			l.kernel, l.err = loadKernel(b.device, b.plan(), v.variant, b.placement())
		}()
	}
	select {
	case <-l.done:
		return l.kernel, l.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// scalable reports whether a job's kernel looks for multipliers. Unrolled code is much
// shorter without.
func (b *backend) scalable(s job.Scaling) bool { return s.Active() || !b.plan().unrolled }

func (b *backend) Integrate(ctx context.Context, j *job.Job) error {
	s := b.settings
	v := variant{"integrate", s.ConstantVolume, s.Isothermal, s.Driven, j.Event.Kind != ignition.None || j.OnArc != nil, b.scalable(j.Scaling)}
	j.Worst = job.Flawless
	return b.inChunks(ctx, v, j, func(ctx context.Context, c *chunk) error {
		err := c.integrate(ctx)
		b.reporting.Lock()
		defer b.reporting.Unlock()
		j.Worst = j.Worst.Worse(c.worst)
		return err
	})
}

func (b *backend) ProductionRates(ctx context.Context, states job.States, rates []float64) error {
	v := variant{entry: "rates", driven: b.settings.Driven, constantVolume: b.settings.Driven, scalable: b.scalable(states.Scaling)}
	j := &job.Job{States: states}
	if b.settings.Driven {
		j.Volumes = stillVolumes(states.Len())
	}
	return b.inChunks(ctx, v, j, func(_ context.Context, c *chunk) error {
		return c.productionRates(rates[c.first*b.tables.Species:][:len(c.Y)])
	})
}
