package exp4

import (
	"context"

	"github.com/exp4/exp4/internal/engine"
)

// Advance takes every system forward in place, by dt seconds or by its entry in b.Durations.
// A system that fails keeps its state. After an error, only some systems may have advanced.
func (s *Solver) Advance(ctx context.Context, b Batch, dt float64) (results Results, err error) {
	j := s.newJob(b, dt)
	j.Overwrite, j.Durations = true, b.Durations
	err = s.inTurn(j, func() error {
		if j.Durations != nil {
			j.Until = engine.SmallestStep
			for _, duration := range j.Durations {
				j.Until = max(j.Until, duration)
			}
		}
		results, err = s.integrate(ctx, j)
		return err
	})
	return results, err
}
