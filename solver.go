package exp4

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/internal/engine/volume"
	"github.com/exp4/exp4/mechanism"
)

// Solver integrates the reactors of one mechanism on one device. Calls from
// several goroutines take turns.
type Solver struct {
	mechanism *mechanism.Mechanism
	options   Options
	settings  engine.Settings
	tables    *kinetics.Tables
	path      []volume.Segment // of Options.VolumeHistory or TemperatureProfile
	factors   []float64        // of Options.Multipliers
	device    device

	next *Solver // with tighter tolerances, once a gradient has needed them

	turn   sync.Mutex
	closed atomic.Bool
}

// NewSolver prepares a solver, which must be closed. A GPU's kernel is compiled,
// or taken from the disk cache, by the first call that needs it.
func NewSolver(m *mechanism.Mechanism, o Options) (*Solver, error) {
	if m == nil {
		return nil, engine.InputErrorf("no mechanism")
	}
	if err := m.Validate(); err != nil {
		return nil, engine.InputErrorf("%v", err)
	}
	if len(m.Species) > kinetics.MaxSpecies {
		return nil, engine.InputErrorf("%d species are more than the limit of %d", len(m.Species), kinetics.MaxSpecies)
	}
	settings, err := o.settings()
	if err != nil {
		return nil, err
	}
	s := &Solver{mechanism: m, options: o, settings: settings, tables: kinetics.New(m)}
	if len(o.VolumeHistory) > 0 {
		s.path = volume.History(o.VolumeHistory)
	} else if len(o.TemperatureProfile) > 0 {
		s.path = profilePath(o.TemperatureProfile)
	}
	if s.factors, err = o.commonFactors(s.shape()); err != nil {
		return nil, err
	}
	if s.device, err = openDevice(s.tables, settings, o); err != nil {
		return nil, err
	}
	return s, nil
}

// Close releases the device.
func (s *Solver) Close() error {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.closed.Swap(true) {
		return nil
	}
	return s.device.Close()
}

// Device describes what the solver runs on.
func (s *Solver) Device() string { return s.device.description }

// OnGPU reports whether that is one or more GPUs.
func (s *Solver) OnGPU() bool { return s.GPUs() > 0 }

// GPUs is the number of GPUs that share the work, or 0 on the CPU.
func (s *Solver) GPUs() int { return len(s.device.gpuModels) }

// Arithmetic names the hardware as far as the rounding of results depends on it: the models of the
// GPUs or the CPU's instructions, but not the number of cards or threads. It is the same in every release.
func (s *Solver) Arithmetic() string { return s.device.arithmetic() }

// PassedOver says why the device "auto" did not choose a GPU. It is nil otherwise, and on a
// machine with no NVIDIA driver.
func (s *Solver) PassedOver() error { return s.device.passedOver }

// BatchSize is a number of systems per call that keeps the device full. Any other
// number works too.
func (s *Solver) BatchSize() int { return s.device.BatchSize() }

// ProductionRates gives a row of net production rates, in kmol/m³/s, for each system.
func (s *Solver) ProductionRates(ctx context.Context, b Batch) ([]float64, error) {
	j := s.newJob(b, 0)
	j.Quantities, j.Values = engine.ProductionRates(s.tables.Species), make([]float64, len(b.Y))
	if err := s.inTurn(j, func() error { return s.device.Evaluate(ctx, j) }); err != nil {
		return nil, err
	}
	return j.Values, nil
}

func (s *Solver) shape() engine.Shape {
	return engine.Shape{Species: s.tables.Species, Reactions: s.tables.ReactionCount}
}

var errClosed = errors.New("the solver is closed")

// inTurn does some work on a valid job, while it has the device to itself.
func (s *Solver) inTurn(j *engine.Job, work func() error) error {
	if err := j.Check(s.shape()); err != nil {
		return err
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.closed.Load() {
		return errClosed
	}
	return work()
}
