// Package experiment simulates the points of ChemKED files, and scores the mechanism by them.
package experiment

import (
	"context"
	"math"
	"slices"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemked"
	"github.com/exp4/exp4/mechanism"
)

// The failures that are not the solver's.
const (
	Unsupported   = "unsupported"
	InCompression = "ignited-in-compression"
)

// Trial is a point as it is simulated.
type Trial struct {
	*chemked.Point
	// Start is the initial state. Compressed is that at the end of a stroke, and NaN without one.
	Start, Compressed State
	Y                 []float64
	// Definition is the text of the ignition definition.
	Definition string
	// Obstacle, if set, is why the point cannot be simulated.
	Obstacle string

	// Simulate fills in these. The delays count as the measured ones do, and are NaN for none.
	Outcome   exp4.Outcome
	Simulated exp4.Delay

	ignition exp4.Ignition
	volume   exp4.Volume
	origin   float64 // the time from which delays count
}

// State is in K and Pa.
type State struct{ T, P float64 }

// concentration is that of the whole gas, in mol/m³.
func (s State) concentration() float64 { return 1e3 * s.P / (mechanism.GasConstant * s.T) }

// Status is the solver's, or one of this package.
func (t *Trial) Status() string {
	switch {
	case t.Obstacle != "":
		return Unsupported
	case t.Outcome.Status == exp4.OK && math.IsNaN(t.Simulated.Main):
		return InCompression
	}
	return t.Outcome.Status.String()
}

// Nominal is the state that a paper would list the point under.
func (t *Trial) Nominal() State {
	if math.IsNaN(t.Compressed.T) {
		return t.Start
	}
	return t.Compressed
}

// Series is the trials of one file, in its order.
type Series struct {
	File   *chemked.File
	Trials []*Trial
}

// IsCurve reports whether temperature is all that much differs between the trials.
func (s Series) IsCurve() bool {
	const spread = 1.3 // a shock tube repeats a pressure no better
	first := s.Trials[0]
	return !slices.ContainsFunc(s.Trials, func(t *Trial) bool {
		ratio := t.Nominal().P / first.Nominal().P
		criterion := t.Criterion
		criterion.Line = first.Criterion.Line
		return ratio > spread || ratio < 1/spread || criterion != first.Criterion || !slices.Equal(t.Y, first.Y)
	})
}

// Runnable is the trials that have no obstacle.
func Runnable(all []Series) (trials []*Trial) {
	for _, s := range all {
		for _, t := range s.Trials {
			if t.Obstacle == "" {
				trials = append(trials, t)
			}
		}
	}
	return trials
}

// Simulate runs the trials as one batch, on a solver whose reactor is exp4.DrivenVolume.
func Simulate(ctx context.Context, solver *exp4.Solver, trials []*Trial, until float64) error {
	var b exp4.Batch
	var definitions []exp4.Ignition
	for _, t := range trials {
		b.T, b.P, b.Y = append(b.T, t.Start.T), append(b.P, t.Start.P), append(b.Y, t.Y...)
		b.Volumes, definitions = append(b.Volumes, t.volume), append(definitions, t.ignition)
	}
	results, err := solver.IgniteEach(ctx, b, definitions, until)
	if err != nil {
		return err
	}
	for i, t := range trials {
		t.Outcome = results.Outcomes[i]
		if d := results.Delays[i]; d.Main > t.origin || t.origin == 0 {
			t.Simulated = exp4.Delay{Main: d.Main - t.origin, FirstStage: d.FirstStage - t.origin}
		}
	}
	return nil
}
