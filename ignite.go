package exp4

import (
	"context"
	"math"

	"github.com/exp4/exp4/internal/ignition"
	"github.com/exp4/exp4/internal/job"
)

// Ignite finds each system's ignition delay, within until seconds. A peak or slope is the
// highest of all that time. The batch is not changed.
func (s *Solver) Ignite(ctx context.Context, b Batch, definition Ignition, until float64) (Results, error) {
	definition, err := s.applied(definition)
	if err != nil {
		return Results{}, err
	}
	return s.ignite(ctx, b, job.Job{Until: until, Event: definition.event}, func(int) Ignition { return definition })
}

// IgniteEach is Ignite with a definition for each system.
func (s *Solver) IgniteEach(ctx context.Context, b Batch, definitions []Ignition, until float64) (Results, error) {
	if len(definitions) != b.Len() {
		return Results{}, inputErrorf("a batch of %d systems needs as many definitions, not %d", b.Len(), len(definitions))
	}
	model := job.Job{Until: until, Targets: make([]ignition.Target, b.Len())}
	for i, d := range definitions {
		d, err := s.applied(d)
		if err != nil {
			return Results{}, inputErrorf("system %d: %v", b.Offset+i+1, err)
		}
		model.Event, model.Targets[i] = d.event, ignition.Target{Event: d.event, Until: until}
	}
	return s.ignite(ctx, b, model, func(i int) Ignition { return definitions[i] })
}

var noDelay = Delay{math.NaN(), math.NaN()}

func (s *Solver) ignite(ctx context.Context, b Batch, model job.Job, definitionOf func(system int) Ignition) (results Results, err error) {
	err = s.inTurn(b, func() error {
		var findings []ignition.Finding
		if results, findings, err = s.integrate(ctx, b, model, true); err != nil {
			return err
		}
		results.Delays = make([]Delay, b.Len())
		again, systems := model, []int(nil)
		again.Targets = nil
		for i, found := range findings {
			results.Delays[i] = Delay{found.Delay, found.FirstStage}
			if results.Outcomes[i].Status != OK {
				results.Delays[i] = noDelay
			} else if level := definitionOf(i).level(found.Peak); level != 0 {
				target := model.Target(i)
				target.Level = level
				systems, again.Targets = append(systems, i), append(again.Targets, target)
			}
		}
		return s.findCrossings(ctx, b, again, systems, results)
	})
	return results, err
}

// findCrossings takes some systems through the same steps again, now that the height of
// their peak is known, since no trajectory is stored.
func (s *Solver) findCrossings(ctx context.Context, b Batch, again job.Job, systems []int, results Results) error {
	if len(systems) == 0 {
		return nil
	}
	second, crossings, err := s.integrate(ctx, b.subset(systems), again, false)
	for j, crossing := range crossings {
		i := systems[j]
		results.Outcomes[i].Status, results.Delays[i].Main = second.Outcomes[j].Status, crossing.Delay
		if results.Outcomes[i].Status != OK {
			results.Delays[i] = noDelay
		}
	}
	return err
}
