package exp4

import (
	"context"
	"math"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/ignition"
)

// Ignite finds each system's ignition delay, within until seconds. A peak or slope is the
// highest of all that time. The batch is not changed.
func (s *Solver) Ignite(ctx context.Context, b Batch, definition Ignition, until float64) (Results, error) {
	definition, err := s.applied(definition)
	if err != nil {
		return Results{}, err
	}
	j := s.newJob(b, until)
	j.Event = definition.event
	return s.ignite(ctx, j, func(int) Ignition { return definition })
}

// IgniteEach is Ignite with a definition for each system.
func (s *Solver) IgniteEach(ctx context.Context, b Batch, definitions []Ignition, until float64) (Results, error) {
	if len(definitions) != b.Len() {
		return Results{}, engine.InputErrorf("a batch of %d systems needs as many definitions, not %d", b.Len(), len(definitions))
	}
	j := s.newJob(b, until)
	for i, d := range definitions {
		d, err := s.applied(d)
		if err != nil {
			return Results{}, engine.InputErrorf("system %d: %v", b.Offset+i+1, err)
		}
		j.Targets = append(j.Targets, ignition.Target{Event: d.event, Until: until})
	}
	return s.ignite(ctx, j, func(i int) Ignition { return definitions[i] })
}

func (s *Solver) ignite(ctx context.Context, j *engine.Job, definitionOf func(system int) Ignition) (results Results, err error) {
	err = s.inTurn(j, func() error {
		j.Events = make([]ignition.EventResult, j.Len())
		if results, err = s.integrate(ctx, j); err != nil {
			return err
		}
		if err := s.findCrossings(ctx, j, definitionOf); err != nil {
			return err
		}
		results.Delays = delaysOf(j)
		return nil
	})
	return results, err
}

func delaysOf(j *engine.Job) []Delay {
	delays := make([]Delay, j.Len())
	for i, event := range j.Events {
		if delays[i] = (Delay{event.Delay, event.FirstStage}); j.Outcomes[i].Status != OK {
			delays[i] = Delay{math.NaN(), math.NaN()}
		}
	}
	return delays
}

// findCrossings moves the delays that are defined by a level back to where the signal rose
// through it. No trajectory is stored, so those systems take the same steps again, now that the
// height of their peak is known. That pass is neither logged nor counted as progress.
func (s *Solver) findCrossings(ctx context.Context, j *engine.Job, definitionOf func(system int) Ignition) error {
	var systems []int
	var targets []ignition.Target
	for i, event := range j.Events {
		target := j.Target(i)
		if target.Level = definitionOf(i).level(event.Peak); j.Outcomes[i].Status == OK && target.Level != 0 {
			systems, targets = append(systems, i), append(targets, target)
		}
	}
	again := j.Select(systems)
	again.Targets, again.Logged, again.Diagnostics, again.Progress = targets, nil, nil, nil
	err := s.integrateInParts(ctx, again)
	for row, i := range systems {
		j.Outcomes[i].Status, j.Events[i].Delay = again.Outcomes[row].Status, again.Events[row].Delay
	}
	return err
}
