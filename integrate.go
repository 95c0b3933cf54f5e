package exp4

import (
	"cmp"
	"context"
	"slices"
	"unsafe"

	"github.com/exp4/exp4/internal/ignition"
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/log"
)

// mostLogged bounds the systems whose steps are held in memory to be sorted.
const mostLogged = 4096

// integrate gives a batch to the device as jobs like the model, in parts small
// enough for their logs and volume paths. Only a reported pass is logged and
// counts as progress.
func (s *Solver) integrate(ctx context.Context, b Batch, model job.Job, reported bool) (Results, []ignition.Finding, error) {
	if err := s.checkCourse(b, model.Until); err != nil {
		return Results{}, nil, err
	}
	whole := model
	whole.States, whole.Outcomes, whole.Worst = s.scaled(b), make([]job.Outcome, b.Len()), job.Flawless
	whole.StepSizes = b.StepSizes
	if whole.Event.Kind != ignition.None {
		whole.Findings = make([]ignition.Finding, b.Len())
	}
	if reported {
		whole.Logged, whole.Progress = s.loggedSystems(b), s.options.Progress
		if s.options.Diagnostics {
			whole.Diagnostics = make([]job.Diagnostics, b.Len())
		}
	}
	for from := 0; from < b.Len(); {
		paths, taken := s.volumes(whole.States.Slice(from, partEnd(whole.Logged, from, b.Len())), b.volumesFrom(from), whole.Until)
		to := from + taken
		part := whole.Slice(from, to)
		part.Volumes = paths
		if err := s.integratePart(ctx, &part, b.Offset+from); err != nil {
			return Results{}, nil, err
		}
		whole.Worst, from = whole.Worst.Worse(part.Worst), to
	}
	return s.results(&whole), whole.Findings, nil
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
	return logged
}

// partEnd ends a part early once it has mostLogged logged systems.
func partEnd(logged []byte, from, to int) int {
	for i, count := from, 0; logged != nil && i < to; i++ {
		if count += int(logged[i]); count == mostLogged {
			return i + 1
		}
	}
	return to
}

func (s *Solver) integratePart(ctx context.Context, part *job.Job, offset int) error {
	var steps []log.Step
	part.OnSteps = func(more []log.Step) { steps = append(steps, more...) }
	if err := s.device.Integrate(ctx, part); err != nil || len(steps) == 0 {
		return err
	}
	slices.SortStableFunc(steps, func(a, b log.Step) int { return cmp.Compare(a.System, b.System) })
	for i := range steps {
		steps[i].System += offset + 1
	}
	return s.options.Log(steps)
}

func (s *Solver) results(j *job.Job) Results {
	// The two Outcome types are laid out alike, which saves a serial copy of millions of them.
	results := Results{Outcomes: unsafe.Slice((*Outcome)(unsafe.Pointer(unsafe.SliceData(j.Outcomes))), len(j.Outcomes))}
	if j.Diagnostics != nil {
		results.Diagnostics, results.Worst = make([]Diagnostics, j.Len()), s.publish(j.Worst)
		for i, d := range j.Diagnostics {
			results.Diagnostics[i] = s.publish(d)
		}
	}
	return results
}
