package exp4

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/exp4/exp4/internal/cpu"
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mixture"
)

// The search for a reactor's steady state is a coroutine, which yields each costly task that it
// has: a *cpu.Correction, a *cpu.Stability or a *transient. This file does the tasks of many
// searches together, the first two kinds in the CPU's lanes and the last on the solver's device.

const (
	// maxSearches bounds the coroutines that exist at once.
	maxSearches = 1 << 15
	// searchShare is the most that a worker takes at once.
	searchShare = 8 * lanes.Width
)

// transient is the task of taking a reactor forward in time.
type transient struct {
	steadyState
	duration float64
	// outcome is that of the last time, whose StepSize is tried first.
	outcome Outcome
}

// search is a coroutine, and the task that it waits for. That is nil before its start and after its end.
type search struct {
	task any
	next func() (any, bool)
	stop func()
}

func (s *search) resume() { s.task, _ = s.next() }

// searches are those of one call.
type searches struct {
	*Solver
	job     *engine.Job
	solvers []func() *cpu.SteadySolver // by worker
}

// searchAll calls find for the reactor of each system.
func (s *Solver) searchAll(ctx context.Context, b Batch, find func(*stirredReactor) Status) (Results, error) {
	if s.options.Reactor != Stirred || b.InletT != nil || b.InletY != nil {
		return Results{}, engine.InputErrorf("a steady state needs a solver of stirred reactors, and a batch whose own states are the inlets")
	}
	j := s.newJob(b, 0)
	err := s.inTurn(j, func() error {
		if err := s.checkTermInputs(j); err != nil {
			return err
		}
		s.addTermInputs(j)
		j.Outcomes = make([]Outcome, j.Len())
		// Coroutines cannot pass between a goroutine that is locked to its thread, as a call from C is, and others.
		done := make(chan error)
		go func() { done <- engine.Guarded(func() error { return s.searchInParts(ctx, j, find) }) }()
		return <-done
	})
	if err != nil {
		return Results{}, err
	}
	return Results{Outcomes: j.Outcomes}, nil
}

func (s *Solver) searchInParts(ctx context.Context, j *engine.Job, find func(*stirredReactor) Status) error {
	newSolver, err := s.device.host.SteadySolvers(j)
	all := searches{Solver: s, job: j}
	for range cmp.Or(s.options.Threads, runtime.GOMAXPROCS(0)) {
		all.solvers = append(all.solvers, sync.OnceValue(newSolver))
	}
	for from := 0; from < j.Len() && err == nil; from += maxSearches {
		err = all.run(ctx, from, min(from+maxSearches, j.Len()), find)
	}
	return err
}

// run does the searches of some systems, in rounds that drop those that are done.
func (all *searches) run(ctx context.Context, from, to int, find func(*stirredReactor) Status) (err error) {
	part := all.job.Batch.Slice(from, to)
	burnt := Batch{T: slices.Clone(part.T), P: slices.Clone(part.P), Y: slices.Clone(part.Y)}
	equilibria := make([]Outcome, part.Len())
	if !all.options.Isothermal {
		if equilibria, err = all.equilibrate(ctx, burnt, mixture.HP, nil); errors.Is(err, ErrInput) {
			return fmt.Errorf("the search for a flame starts from equilibrium, and %w", err)
		} else if err != nil {
			return err
		}
	}
	var open []*search
	for i := range part.Len() {
		if all.job.Outcomes[from+i] = equilibria[i]; equilibria[i].Status == OK {
			s := new(search)
			s.next, s.stop = iter.Pull(func(yield func(any) bool) {
				r := all.newReactor(from+i, burnt.T[i], burnt.Y[i*all.tables.Species:], yield)
				r.outcome.Status = find(r)
			})
			defer s.stop()
			open = append(open, s)
		}
	}
	for unreported := part.Len(); unreported > 0; unreported = len(open) {
		if err := all.workOnHost(ctx, open); err != nil {
			return err
		}
		open = slices.DeleteFunc(open, func(s *search) bool { return s.task == nil })
		if all.options.Progress != nil {
			all.options.Progress(unreported - len(open))
		}
		for _, cooling := range []float64{0, 1} {
			if err := all.workOnDevice(ctx, open, cooling); err != nil {
				return err
			}
		}
	}
	return nil
}

// workOnHost resumes the searches, and does their tasks until each has ended or waits for the device.
func (all *searches) workOnHost(ctx context.Context, open []*search) error {
	var taken atomic.Int64
	share := min(max(len(open)/len(all.solvers), lanes.Width), searchShare)
	workers := min(len(all.solvers), (len(open)+share-1)/share)
	return engine.RunWorkers(ctx, workers, func(ctx context.Context, worker int) error {
		solver := all.solvers[worker]()
		for ctx.Err() == nil {
			from := int(taken.Add(int64(share))) - share
			if from >= len(open) {
				break
			}
			mine := open[from:min(from+share, len(open))]
			for _, s := range mine {
				s.resume()
			}
			for ctx.Err() == nil && (serve(mine, solver.Correct) || serve(mine, solver.Examine)) {
			}
		}
		return nil
	})
}

// serve does the tasks of one kind and resumes their searches. It reports whether there were any.
func serve[Task any](open []*search, do func([]Task)) bool {
	var waiting []*search
	var tasks []Task
	for _, s := range open {
		if task, ok := s.task.(Task); ok {
			waiting, tasks = append(waiting, s), append(tasks, task)
		}
	}
	for group := range slices.Chunk(tasks, lanes.Width) {
		do(group)
	}
	for _, s := range waiting {
		s.resume()
	}
	return len(tasks) > 0
}

// workOnDevice does the transients that have some share of the heat loss, which is one for a whole job.
func (all *searches) workOnDevice(ctx context.Context, open []*search, cooling float64) error {
	var tasks []*transient
	var systems []int
	for _, s := range open {
		if t := s.task.(*transient); t.Parameters[cpu.Cooling] == cooling {
			tasks, systems = append(tasks, t), append(systems, t.System)
		}
	}
	if len(tasks) == 0 {
		return nil
	}
	j, n := all.job.Select(systems), all.tables.Species
	j.Overwrite, j.HeatLoss = true, cooling*j.HeatLoss
	j.Durations, j.StepSizes, j.Outcomes = make([]float64, j.Len()), make([]float64, j.Len()), make([]Outcome, j.Len())
	for i, t := range tasks {
		all.tables.MassFractions(j.Y[i*n:][:n], t.State, nil)
		j.T[i], j.ResidenceTimes[i], j.Durations[i], j.StepSizes[i] = t.State[n], t.Tau(), t.duration, t.outcome.StepSize
	}
	j.Until = slices.Max(j.Durations)
	if err := all.device.Integrate(ctx, j); err != nil {
		return err
	}
	for i, t := range tasks {
		t.State, t.outcome = all.stateOf(j.T[i], j.Y[i*n:]), j.Outcomes[i]
	}
	return nil
}

// stateOf gives z and T, for the mass fractions at the start of y.
func (s *Solver) stateOf(temperature float64, y []float64) []float64 {
	state := make([]float64, s.tables.Species+1)
	s.tables.Moles(state, y[:s.tables.Species])
	state[s.tables.Species] = temperature
	return state
}
