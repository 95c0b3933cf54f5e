package exp4

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/volume"
	"github.com/exp4/exp4/mechanism"
)

// Solver integrates the reactors of one mechanism on one device. Calls from
// several goroutines take turns.
type Solver struct {
	options  Options
	settings job.Settings
	tables   *kinetics.Tables
	history  []volume.Segment
	factors  []float64 // of Options.Multipliers
	device   device

	turn   sync.Mutex
	closed bool
}

// NewSolver prepares a solver, which must be closed. A GPU's kernel is compiled,
// or taken from the disk cache, by the first call that needs it.
func NewSolver(m *mechanism.Mechanism, o Options) (*Solver, error) {
	if m == nil {
		return nil, inputErrorf("no mechanism")
	}
	if err := m.Validate(); err != nil {
		return nil, inputErrorf("%v", err)
	}
	if len(m.Species) > kinetics.MaxSpecies {
		return nil, inputErrorf("%d species are more than the limit of %d", len(m.Species), kinetics.MaxSpecies)
	}
	settings, err := o.settings()
	if err != nil {
		return nil, err
	}
	s := &Solver{options: o, settings: settings, tables: kinetics.New(m), history: historySegments(o.VolumeHistory)}
	if s.factors, err = commonFactors(o.Multipliers, len(m.Reactions)); err != nil {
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
	if s.closed {
		return nil
	}
	s.closed = true
	return s.device.Close()
}

// Device describes what the solver runs on.
func (s *Solver) Device() string { return s.device.description }

// PassedOver says why the device "auto" did not choose a GPU. It is nil otherwise, and on a
// machine with no NVIDIA driver.
func (s *Solver) PassedOver() error { return s.device.passedOver }

// BatchSize is a number of systems per call that keeps the device full. Any other
// number works too.
func (s *Solver) BatchSize() int { return s.device.BatchSize() }

// Advance takes every system forward by dt seconds, in place. A system that
// fails keeps its state. After an error, only some systems may have advanced.
func (s *Solver) Advance(ctx context.Context, b Batch, dt float64) (results Results, err error) {
	err = s.inTurn(b, func() error {
		results, _, err = s.integrate(ctx, b, job.Job{Until: dt, Overwrite: true}, true)
		return err
	})
	return results, err
}

// ProductionRates gives a row of net production rates, in kmol/m³/s, for each system.
func (s *Solver) ProductionRates(ctx context.Context, b Batch) ([]float64, error) {
	rates := make([]float64, len(b.Y))
	if err := s.inTurn(b, func() error { return s.device.ProductionRates(ctx, s.scaled(b), rates) }); err != nil {
		return nil, err
	}
	return rates, nil
}

var errClosed = errors.New("the solver is closed")

// inTurn does some work on a valid batch, while it has the device to itself.
func (s *Solver) inTurn(b Batch, work func() error) error {
	if err := b.validate(s.tables.Species, s.tables.ReactionCount); err != nil {
		return err
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.closed {
		return errClosed
	}
	return work()
}

func (b Batch) states() job.States { return job.States{T: b.T, P: b.P, Y: b.Y} }

// scaled is the batch's states with all their multipliers.
func (s *Solver) scaled(b Batch) job.States {
	states := b.states()
	states.Scaling = b.scaling(s.factors)
	return states
}

func (s *Solver) publish(d job.Diagnostics) Diagnostics {
	if !s.settings.Conservative() {
		d.EnergyDrift = math.NaN()
	}
	return Diagnostics(d)
}
