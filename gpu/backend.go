// Package gpu integrates on CUDA devices. The whole adaptive integration runs in
// one kernel, which NVRTC compiles for the mechanism.
//
// Programs reach it through package exp4; New names internal types.
package gpu

import (
	"context"
	"errors"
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
	slice      int64
	chunkBytes int
	// A launch that leaves systems for later gets at least systemsPerTeam for each team.
	systemsPerTeam           int
	logCapacity, arcCapacity int
}

var defaultLimits = limits{slice: 1 << 28, chunkBytes: 1 << 30, systemsPerTeam: 4, logCapacity: logRecords, arcCapacity: 256}

type backend struct {
	tables   *kinetics.Tables
	settings job.Settings
	limits   limits
	plan     func() *plan
	workers  []*worker
	// reporting lets one worker at a time report to a job.
	reporting sync.Mutex
}

// New makes the back end of package exp4, which then owns the devices. team is one
// of Teams, or 0 to follow the mechanism's size.
func New(tables *kinetics.Tables, settings job.Settings, team int, devices ...cuda.Device) job.Backend {
	b := &backend{
		tables: tables, settings: settings, limits: defaultLimits,
		plan: sync.OnceValue(func() *plan { return newPlan(tables, settings, team) }),
	}
	for _, device := range devices {
		b.workers = append(b.workers, &worker{backend: b, device: device, kernels: map[variant]*loading{}, memory: arena{device: device}})
	}
	return b
}

// BatchSize is as many systems as a batch should hold in host memory.
func (b *backend) BatchSize() int { return len(b.workers) * job.MostValues / b.tables.Species }

func (b *backend) Close() (err error) {
	for _, w := range b.workers {
		err = errors.Join(err, w.close())
	}
	return err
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
