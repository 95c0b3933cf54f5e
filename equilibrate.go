package exp4

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mixture"
)

// Equilibrate takes every system to chemical equilibrium in place, with the properties of hold
// fixed. A system that fails is NotConverged, and keeps its state. After an error, only some
// systems may have changed.
//
// It works on the CPU's cores whatever the device. Of the options, only Threads and Progress count.
func (s *Solver) Equilibrate(ctx context.Context, b Batch, hold mixture.Hold) (results Results, err error) {
	if !slices.Contains(mixture.Holds(), hold) {
		return Results{}, engine.InputErrorf("the hold %d is none of HP, TP and UV", hold)
	}
	err = s.inTurn(s.newJob(b, 0), func() error {
		results.Outcomes, err = s.equilibrate(ctx, b, hold, s.options.Progress)
		return err
	})
	return results, err
}

// equilibrate does the work for a valid batch. Progress may be nil.
func (s *Solver) equilibrate(ctx context.Context, b Batch, hold mixture.Hold, progress func(int)) ([]Outcome, error) {
	if err := mixture.CheckEquilibrium(s.mechanism); err != nil {
		return nil, engine.InputErrorf("%v", err)
	}
	const share = 32 // systems that a worker takes at once
	var taken atomic.Int64
	var reporting sync.Mutex
	outcomes, n := make([]Outcome, b.Len()), s.tables.Species
	workers := min(cmp.Or(s.options.Threads, runtime.GOMAXPROCS(0)), (b.Len()+share-1)/share)
	report := func(finished int) {
		reporting.Lock()
		defer reporting.Unlock()
		progress(finished)
	}
	err := engine.RunWorkers(ctx, workers, func(ctx context.Context, _ int) error {
		equilibrator, y := mixture.NewEquilibrator(s.mechanism), make([]float64, n)
		for ctx.Err() == nil {
			from := int(taken.Add(share)) - share
			to := min(from+share, b.Len())
			if from >= to {
				break
			}
			for i := from; i < to; i++ {
				s.tables.Physical(y, b.Y[i*n:][:n])
				temperature, pressure, err := equilibrator.Equilibrate(hold, b.T[i], b.P[i], y)
				if err != nil {
					outcomes[i].Status = NotConverged
					continue
				}
				b.T[i], b.P[i] = temperature, pressure
				copy(b.Y[i*n:], y)
			}
			if progress != nil {
				report(to - from)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return outcomes, nil
}
