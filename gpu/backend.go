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
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// limits bound what one launch does.
type limits struct {
	// slice, in clock cycles, keeps a launch short enough to cancel, and for a
	// display's watchdog.
	slice int64
	// Each chunk waits for its slowest system, so one holds a command's 1 GiB of samples with their input.
	chunkBytes int
	// A launch that leaves systems for later gets at least systemsPerTeam for each team.
	systemsPerTeam                   int
	logCapacity, interpolantCapacity int
}

var defaultLimits = limits{slice: 1 << 28, chunkBytes: 2 << 30, systemsPerTeam: 4, logCapacity: logRecords, interpolantCapacity: 256}

type backend struct {
	tables                      *kinetics.Tables
	settings                    engine.Settings
	limits                      limits
	integratePlan, evaluatePlan func() *plan
	workers                     []*worker
	// reporting lets one worker at a time report to a job.
	reporting sync.Mutex
}

// New makes the back end of package exp4, which then owns the devices. team is one
// of Teams, or 0 to follow the mechanism's size.
func New(tables *kinetics.Tables, settings engine.Settings, team int, devices ...cuda.Device) engine.Backend {
	b := &backend{
		tables: tables, settings: settings, limits: defaultLimits,
		integratePlan: sync.OnceValue(func() *plan { return newPlan(tables, settings.Method, settings.Reactor, team) }),
		// The quantities at a state are the same in every reactor.
		evaluatePlan: sync.OnceValue(func() *plan { return newPlan(tables, settings.Method, isobaric, team) }),
	}
	for _, device := range devices {
		b.workers = append(b.workers, &worker{backend: b, device: device, kernels: map[variant]*loading{}, memory: arena{device: device}})
	}
	return b
}

// BatchSize is as many systems as a batch should hold in host memory.
func (b *backend) BatchSize() int { return len(b.workers) * engine.MaxBatchValues / b.tables.Species }

func (b *backend) Close() (err error) {
	for _, w := range b.workers {
		err = errors.Join(err, w.close())
	}
	return err
}

func (b *backend) Integrate(ctx context.Context, j *engine.Job) error {
	return b.inChunks(ctx, newVariant("integrate", b.integratePlan(), j), j, (*chunk).integrate)
}

func (b *backend) Evaluate(ctx context.Context, j *engine.Job) error {
	return b.inChunks(ctx, newVariant("evaluate", b.evaluatePlan(), j), j, (*chunk).evaluate)
}
