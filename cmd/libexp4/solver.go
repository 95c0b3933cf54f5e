//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/log"
	"github.com/exp4/exp4/mechanism"
)

// solver runs an exp4.Solver on batches of any layout.
type solver struct {
	*exp4.Solver
	mechanism *mechanism.Mechanism
	options   exp4.Options // as they were given
	partSize  int
	diagnoses bool

	mutex   sync.Mutex
	watcher watcher
	current *batch // of the call in progress
	closed  bool
	forced  *exp4.Solver // for batches with sources; nil until there is one
	parsed  quantityCache
	buffers map[string][]float64 // the copy of a strided part, by column
}

func newSolver(m *mechanism.Mechanism, o exp4.Options) (*solver, error) {
	s := &solver{mechanism: m, options: o, diagnoses: o.Diagnostics, buffers: map[string][]float64{}, current: noBatch}
	var err error
	if s.Solver, err = s.open(o); err != nil {
		return nil, err
	}
	s.partSize = s.BatchSize()
	return s, nil
}

// open makes a solver that reports to the batch of the call in progress.
func (s *solver) open(o exp4.Options) (*exp4.Solver, error) {
	o.Progress = func(finished int) { s.current.progress(finished) }
	o.LogSystems = func(system int) bool { return s.current.logs(system) }
	o.Log = func(steps []log.Step) error {
		s.current.addToLog(steps)
		return nil
	}
	return exp4.NewSolver(s.mechanism, o)
}

// Close waits for all the parts of a call in progress.
func (s *solver) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed = true; s.forced != nil {
		return errors.Join(s.forced.Close(), s.Solver.Close())
	}
	return s.Solver.Close()
}

func (s *solver) shape() engine.Shape {
	return engine.Shape{Species: len(s.mechanism.Species), Reactions: len(s.mechanism.Reactions)}
}

func (s *solver) advance(b *batch, dt float64) error {
	return s.inTurn(b, func(ctx context.Context) (err error) {
		integrator := s.Solver
		if slices.ContainsFunc(b.inputs, field.isSource) {
			if integrator, err = s.prepareSources(b, dt); err != nil {
				return err
			}
		}
		if b.onDevice {
			return b.recordFailures(integrator.AdvanceOnDevice(ctx, b.resident(), dt))
		}
		return s.replaceStates(ctx, b, func(ctx context.Context, part exp4.Batch) (exp4.Results, error) {
			return integrator.Advance(ctx, part, dt)
		})
	})
}

// prepareSources gives the solver that follows sources, and refuses bad ones before any part is changed.
func (s *solver) prepareSources(b *batch, dt float64) (*exp4.Solver, error) {
	for from := 0; from < b.count && !b.dense() && !b.onDevice; from += s.partSize {
		if i, err := s.CheckSources(b.part(s.buffers, from, s.partSize).Batch, dt); err != nil {
			return nil, engine.InputErrorf("system %d: %v", from+i+1, err)
		}
	}
	if s.forced != nil || s.closed {
		return cmp.Or(s.forced, s.Solver), nil // which, if closed, says so
	}
	o := s.options
	o.Sources = true
	err := onOwnThread(func() (err error) {
		s.forced, err = s.open(o)
		return err
	})
	return s.forced, err
}

// replaceStates is solveParts for a call that works in place.
func (s *solver) replaceStates(ctx context.Context, b *batch, solve solveFunc) error {
	return s.solveParts(ctx, b, func(ctx context.Context, part exp4.Batch) (exp4.Results, error) {
		results, err := solve(ctx, part)
		if err == nil && !b.dense() {
			b.scatter(s.buffers, part.Offset)
		}
		return results, err
	})
}

func (s *solver) ignite(b *batch, text string, until float64) error {
	definition, err := exp4.ParseIgnition(s.mechanism, text)
	if err != nil {
		return err
	}
	b.notAdvancing()
	return s.inParts(b, func(ctx context.Context, part exp4.Batch) (exp4.Results, error) {
		return s.Ignite(ctx, part, definition, until)
	})
}

// inTurn does the work of one call, with the solver to itself.
func (s *solver) inTurn(b *batch, work func(context.Context) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	ctx, release := s.watcher.watch(b.limits)
	defer release()
	if ctx.Err() != nil {
		return errStopped
	}
	s.current = b
	defer func() { s.current = noBatch }()
	return work(ctx)
}

// noBatch asks for no reports.
var noBatch = new(batch)

// solveFunc integrates a part of a batch.
type solveFunc func(context.Context, exp4.Batch) (exp4.Results, error)

// inParts solves a dense batch at once, and any other a part at a time.
func (s *solver) inParts(b *batch, solve solveFunc) error {
	return s.inTurn(b, func(ctx context.Context) error { return s.solveParts(ctx, b, solve) })
}

func (s *solver) solveParts(ctx context.Context, b *batch, solve solveFunc) error {
	size := s.partSize
	if b.dense() {
		size = b.count
	}
	// A bad state in a later part must be found before the first part is changed.
	for from := size; from < b.count; from += size {
		if err := b.part(s.buffers, from, size).Check(s.shape()); err != nil {
			return err
		}
	}
	for from := 0; from < b.count; from += size {
		results, err := solve(ctx, b.part(s.buffers, from, size).Batch)
		if err != nil {
			return err
		}
		b.record(results, from)
	}
	return b.failures()
}
