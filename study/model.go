package study

import (
	"cmp"
	"context"
	"fmt"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/mechanism"
)

// DefaultUntil is the time, in s, that a zero Model.Until stands for.
const DefaultUntil = 10

// Model is a mechanism in a reactor. Only Mechanism must be set.
type Model struct {
	Mechanism *mechanism.Mechanism
	// Options choose the reactor, the method and the device.
	Options exp4.Options
	// Ignition defines the delay, as [exp4.ParseIgnition] reads it. If it is empty, an experiment
	// keeps its own definition, and any other delay is that of the steepest rise in temperature.
	Ignition string
	// Until is the time after which a system counts as not igniting.
	Until float64

	// Solver, if set, is an open solver for Mechanism and Options, and stays open. Without it,
	// each call opens and closes its own.
	Solver *exp4.Solver
	// Wrap, if set, stands between each solver and the studies that ignite with changed rates. A program may use it to store
	// or replay results: the same study ignites the same systems in the same order.
	Wrap func(*exp4.Solver) Igniter
}

// Igniter is what Uncertainty and finite differences use of an [exp4.Solver].
type Igniter interface {
	Ignite(ctx context.Context, b exp4.Batch, definition exp4.Ignition, until float64) (exp4.Results, error)
	BatchSize() int
}

// check refuses a model that no study can use, and returns its definition of the delay.
func (m Model) check() (exp4.Ignition, error) {
	if m.Mechanism == nil {
		return exp4.Ignition{}, inputErrorf("the model has no mechanism")
	}
	if err := m.Mechanism.Validate(); err != nil {
		return exp4.Ignition{}, inputErrorf("%v", err)
	}
	if !(m.Until >= 0) {
		return exp4.Ignition{}, inputErrorf("the time %g s is not positive", m.Until)
	}
	if m.Ignition == "" {
		return exp4.Ignition{}, nil
	}
	return exp4.ParseIgnition(m.Mechanism, m.Ignition)
}

func (m Model) until() float64 { return cmp.Or(m.Until, DefaultUntil) }

// withTolerances is the model with other tolerances, and so without its open solver.
func (m Model) withTolerances(rtol, atol float64) Model {
	m.Options.RTol, m.Options.ATol, m.Solver = rtol, atol, nil
	return m
}

// useSolver does some work with the model's solver, or else with one that is open for that long.
func (m Model) useSolver(work func(*exp4.Solver) error) error {
	if m.Solver != nil {
		return work(m.Solver)
	}
	solver, err := exp4.NewSolver(m.Mechanism, m.Options)
	if err != nil {
		return err
	}
	defer func() { _ = solver.Close() }() // the device can no longer harm a result
	return work(solver)
}

// kindErrorf makes an error that matches a sentinel. The precision of 0 leaves out the sentinel's own text.
func kindErrorf(kind error, format string, args ...any) error {
	return fmt.Errorf("%s%.0w", fmt.Sprintf(format, args...), kind)
}

func inputErrorf(format string, args ...any) error { return kindErrorf(exp4.ErrInput, format, args...) }
