package exp4

import (
	"cmp"
	"context"
	"slices"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/log"
)

// maxLogged bounds the systems whose steps are held in memory to be sorted.
const maxLogged = 4096

// newJob describes a batch whose systems all end at one time to the device.
func (s *Solver) newJob(b Batch, until float64) *engine.Job {
	b.Durations = nil
	return &engine.Job{Batch: b, Until: until, CommonFactors: s.factors}
}

// integrate does a job with the reports that the options ask for.
func (s *Solver) integrate(ctx context.Context, j *engine.Job) (Results, error) {
	if err := s.prepare(j); err != nil {
		return Results{}, err
	}
	given := j.Y
	if j.Diagnostics != nil && j.Durations != nil { // a system may be repaired without a step
		given = slices.Clone(given)
	}
	if err := s.integrateInParts(ctx, j); err != nil {
		return Results{}, err
	}
	return s.results(j, given), nil
}

// prepare checks a job against the reactor, and gives it what the options ask for.
func (s *Solver) prepare(j *engine.Job) error {
	if err := cmp.Or(s.checkDuration(j.Batch, j.Until), s.checkTermInputs(j)); err != nil {
		return err
	}
	s.addTermInputs(j)
	j.Outcomes, j.Logged, j.Progress = make([]Outcome, j.Len()), s.loggedSystems(j.Batch), s.options.Progress
	if s.options.Diagnostics {
		j.Diagnostics = make([]Diagnostics, j.Len())
	}
	return nil
}

func (s *Solver) integrateInParts(ctx context.Context, j *engine.Job) error {
	for from := 0; from < j.Len(); {
		part, err := s.integratePart(ctx, s.device, j.Slice(from, j.Len()))
		if err != nil {
			return err
		}
		from += part.Len()
	}
	return nil
}

// integratePart gives a back end as many of a job's systems, from the first, as leave room for their logs and volume paths.
func (s *Solver) integratePart(ctx context.Context, backend engine.Backend, j *engine.Job) (*engine.Job, error) {
	var steps []log.Step
	part := s.withPaths(j.Slice(0, partEnd(j.Logged, j.Len())))
	part.OnSteps = func(more []log.Step) { steps = append(steps, more...) }
	err := backend.Integrate(ctx, part)
	if err == nil && len(steps) > 0 {
		slices.SortStableFunc(steps, func(a, b log.Step) int { return cmp.Compare(a.System, b.System) })
		err = s.options.Log(steps)
	}
	return part, err
}

func (s *Solver) loggedSystems(b Batch) []byte {
	if s.options.Log == nil {
		return nil
	}
	logged := make([]byte, b.Len())
	for i := range logged {
		if s.options.LogSystems == nil || s.options.LogSystems(b.Offset+i+1) {
			logged[i] = 1
		}
	}
	if !slices.Contains(logged, 1) {
		return nil
	}
	return logged
}

// partEnd ends a part early once it has maxLogged logged systems.
func partEnd(logged []byte, to int) int {
	for i, count := 0, 0; logged != nil && i < to; i++ {
		if count += int(logged[i]); count == maxLogged {
			return i + 1
		}
	}
	return to
}
