package exp4

import (
	"context"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/volume"
)

// forever is so long a backward step, in s, that it solves the steady equation: it is L-stable.
const forever = 1e30

// SteadyGradients is [Solver.Stir] with derivatives. It gives those of some objectives of each system's steady
// state, by ln k alone, and each takes one linear solve on the CPU. Their At is ignored, and the batch is not changed.
func (s *Solver) SteadyGradients(ctx context.Context, b Batch, objectives func(system int) []Objective) ([][]Gradient, Results, error) {
	asked := make([][]Objective, b.Len())
	for i := range asked {
		asked[i] = objectives(i)
	}
	gradients, err := s.gradientsFor(b, asked)
	if err != nil {
		return nil, Results{}, err
	}
	j := s.newJob(b, 0)
	j.Histories = make([]engine.History, b.Len())
	results, err := s.searchAll(ctx, b, func(r *stirredReactor) Status {
		steady, status := r.steadyState(b.ResidenceTimes[r.system])
		j.Histories[r.system].Last = steady.State
		return status
	})
	if err != nil {
		return nil, Results{}, err
	}
	var requests []request
	for i, outcome := range results.Outcomes {
		for n, o := range asked[i] {
			if outcome.Status != OK {
				gradients[i][n] = noResult("its status is " + outcome.Status.String())
				continue
			}
			o.At = forever
			r := s.askForState(j, i, o, j.Histories[i].Last, volume.Segment{}, &gradients[i][n])
			r.System, r.Steady = i, true
			requests = append(requests, r)
		}
	}
	s.addTermInputs(j)
	if err := s.inTurn(j, func() error { return s.solveAdjoints(ctx, j, requests) }); err != nil {
		return nil, Results{}, err
	}
	return gradients, results, nil
}
