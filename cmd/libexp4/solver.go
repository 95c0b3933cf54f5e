//go:build cgo && unix

package main

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/mechanism"
)

// solver runs an exp4.Solver on batches of any layout.
type solver struct {
	*exp4.Solver
	mechanism *mechanism.Mechanism
	partSize  int

	turn sync.Mutex
	part exp4.Batch // the copy of strided systems, kept for its memory
}

func newSolver(m *mechanism.Mechanism, o exp4.Options) (*solver, error) {
	s, err := exp4.NewSolver(m, o)
	if err != nil {
		return nil, err
	}
	return &solver{Solver: s, mechanism: m, partSize: s.BatchSize()}, nil
}

func (s *solver) close() error {
	s.turn.Lock()
	defer s.turn.Unlock()
	return s.Close()
}

// task is what a call does to each part of a batch.
type task struct {
	solve func(context.Context, exp4.Batch) (exp4.Results, error)
	keep  func(exp4.Batch, exp4.Results)
}

func (s *solver) advance(b *batch, dt float64) error {
	return s.do(b, task{
		solve: func(ctx context.Context, part exp4.Batch) (exp4.Results, error) { return s.Advance(ctx, part, dt) },
		keep: func(part exp4.Batch, results exp4.Results) {
			if !b.dense() {
				b.scatter(part)
			}
			for i := range part.StepSizes {
				if part.StepSizes[i] = 0; !results.Outcomes[i].Status.Failed() {
					part.StepSizes[i] = results.Outcomes[i].StepSize
				}
			}
		},
	})
}

func (s *solver) ignite(b *batch, text string, until float64, delays, firstStages []float64) error {
	definition, err := exp4.ParseIgnition(s.mechanism, text)
	if err != nil {
		return err
	}
	b.stepSizes = nil
	return s.do(b, task{
		solve: func(ctx context.Context, part exp4.Batch) (exp4.Results, error) {
			return s.Ignite(ctx, part, definition, until)
		},
		keep: func(part exp4.Batch, results exp4.Results) {
			for i, delay := range results.Delays {
				delays[part.Offset+i] = delay.Main
				store(firstStages, part.Offset+i, delay.FirstStage)
			}
		},
	})
}

func (s *solver) do(b *batch, t task) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	defer func() { s.part.StepSizes = nil }() // the caller's memory
	ctx, release := b.watch()
	defer release()
	if err := s.checkLaterParts(b, t); err != nil {
		return err
	}
	var failed failures
	for part := range s.parts(b, 0) {
		results, err := t.solve(ctx, part)
		if err != nil {
			return err
		}
		t.keep(part, results)
		for i := range results.Outcomes {
			outcome, system := &results.Outcomes[i], part.Offset+i
			store(b.status, system, int32(outcome.Status))
			store(b.steps, system, outcome.Steps)
			store(b.rejected, system, outcome.Rejected)
			failed.note(system, outcome)
		}
	}
	return failed.err(b.count)
}

// parts yields a dense batch as it is, and copies any other a part at a time, from the given system on.
func (s *solver) parts(b *batch, first int) func(yield func(exp4.Batch) bool) {
	return func(yield func(exp4.Batch) bool) {
		if b.dense() {
			yield(b.whole())
			return
		}
		for from := first; from < b.count; from += s.partSize {
			if s.part = b.gather(s.part, from, min(from+s.partSize, b.count)); !yield(s.part) {
				return
			}
		}
	}
}

// checkLaterParts finds a bad state before the first part is changed. With a context that
// has ended, the solver checks its input and goes no further.
func (s *solver) checkLaterParts(b *batch, t task) error {
	if b.dense() {
		return nil
	}
	ended, end := context.WithCancel(context.Background())
	end()
	for part := range s.parts(b, s.partSize) {
		if _, err := t.solve(ended, part); errors.Is(err, exp4.ErrInput) {
			return err
		}
	}
	return nil
}

// failures counts the systems that failed, and remembers the first.
type failures struct {
	count, first int
	outcome      exp4.Outcome
}

func (f *failures) note(system int, outcome *exp4.Outcome) {
	if !outcome.Status.Failed() {
		return
	}
	if f.count++; f.count == 1 {
		f.first, f.outcome = system, *outcome
	}
}

func (f *failures) err(systems int) error {
	if f.count == 0 {
		return nil
	}
	o := f.outcome
	return coded{codeSystemsFailed, fmt.Errorf("%d of %d systems failed; the first is system %d, with %s at t = %.6g s, h = %.3g s: %s",
		f.count, systems, f.first+1, o.Status, o.Time, o.StepSize, o.Status.Remedy())}
}
