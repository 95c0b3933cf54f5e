package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/study/chemked"
)

// ValidationOptions configures [Model.Validate] and [Model.Plan].
type ValidationOptions struct {
	// Aliases maps the names of species in the files, in any letter case, to the mechanism's.
	Aliases map[string]string
	// AliasTerm, if set, is what messages call an alias, such as the flag that gives one.
	AliasTerm string
}

// Validation holds experiments beside their simulations.
type Validation struct {
	// Series has an entry for each file.
	Series []Series
	// Warnings are the oddities of the files, what had to be assumed about them, and the aliases that none uses.
	Warnings []string
}

// Cases returns those of all the files, in order.
func (v Validation) Cases() Series { return slices.Concat(v.Series...) }

// Series is a list of cases, such as those of one file.
type Series []*Case

// IsCurve reports whether the cases differ in little but temperature, so that a line may join them.
func (s Series) IsCurve() bool {
	const spread = 1.3 // a shock tube repeats a pressure no better
	return !slices.ContainsFunc(s, func(c *Case) bool {
		first := s[0]
		ratio := c.Nominal().P / first.Nominal().P
		criterion := c.Point.Criterion
		criterion.Line = first.Point.Criterion.Line
		return ratio > spread || ratio < 1/spread || criterion != first.Point.Criterion || !slices.Equal(c.Y, first.Y)
	})
}

// Case is one experiment and its simulation.
type Case struct {
	// Point is the experiment, with the measured delay. It is point Number of File, counted from 1.
	Point  *chemked.Point
	File   *chemked.File
	Number int

	// Start is the initial state. Compressed is the state at the end of compression, or NaN if there is none.
	Start, Compressed State
	// Y holds the initial mass fractions.
	Y []float64
	// Ignition defines the delay, as [exp4.ParseIgnition] reads it.
	Ignition string
	// Unsupported, unless nil, says why the experiment cannot be simulated.
	Unsupported error

	// Simulated holds the delays, or NaN for none. They count from the same time as the measured ones.
	Simulated exp4.Delay
	Outcome   exp4.Outcome

	definition exp4.Ignition
	volume     exp4.Volume
	origin     float64 // the time from which delays count
}

// Case.Unsupported matches one of these, with errors.Is, if a setting of the model can mend it.
var (
	// ErrNoDefinition says that the point's definition of the delay cannot be used. Model.Ignition replaces it.
	ErrNoDefinition = errors.New("no usable definition of the delay")
	// ErrPressureRise says that the point's pressure rise cannot be followed for as long as Model.Until.
	ErrPressureRise = errors.New("the pressure rise cannot last")
)

// These are the values of [Case.Status] that are not the solver's.
const (
	StatusUnsupported   = "unsupported"
	StatusInCompression = "ignited-in-compression"
)

// Status says how a simulated case ended. It is that of its Outcome, unless the case is
// unsupported or ignited before the time from which its delay counts.
func (c *Case) Status() string {
	switch {
	case c.Unsupported != nil:
		return StatusUnsupported
	case c.Outcome.Status == exp4.OK && math.IsNaN(c.Simulated.Main):
		return StatusInCompression
	}
	return c.Outcome.Status.String()
}

// Nominal is the state that a paper would list the point under: Compressed, or else Start.
func (c *Case) Nominal() State {
	if math.IsNaN(c.Compressed.T) {
		return c.Start
	}
	return c.Compressed
}

// MeasuredFirstStage is the point's first-stage delay, or NaN if it has none.
func (c *Case) MeasuredFirstStage() float64 { return cmp.Or(c.Point.FirstStage.Value, math.NaN()) }

// String names the case by its place in its file.
func (c *Case) String() string {
	return fmt.Sprintf("%s: point %d", c.File.Position(c.Point.Line), c.Number)
}

// State is a temperature and a pressure.
type State struct{ T, P float64 }

// concentration is that of the whole gas, in mol/m³.
func (s State) concentration() float64 { return 1e3 * s.P / (mechanism.GasConstant * s.T) }

// Validate simulates every point of some ChemKED files. It is [Model.Plan] followed by
// [Model.Simulate], and [Series.Score] sums up its cases.
func (m Model) Validate(ctx context.Context, files []*chemked.File, o ValidationOptions) (Validation, error) {
	v, err := m.Plan(files, o)
	if err == nil {
		err = m.Simulate(ctx, v.Cases())
	}
	if err != nil {
		return Validation{}, err
	}
	return v, nil
}

// Simulate fills in the Outcome and the Simulated delays of cases that the model has planned, but
// for the unsupported ones. The experiments describe the reactor, so it is [exp4.DrivenVolume]
// whatever the model's Options say. An open Model.Solver must have that reactor.
func (m Model) Simulate(ctx context.Context, cases Series) error {
	var supported Series
	var b exp4.Batch
	var definitions []exp4.Ignition
	for _, c := range cases {
		if c.Unsupported == nil {
			b.T, b.P, b.Y = append(b.T, c.Start.T), append(b.P, c.Start.P), append(b.Y, c.Y...)
			supported, b.Volumes, definitions = append(supported, c), append(b.Volumes, c.volume), append(definitions, c.definition)
		}
	}
	m.Options.Reactor = exp4.DrivenVolume
	return m.useSolver(func(solver *exp4.Solver) error {
		results, err := solver.IgniteEach(ctx, b, definitions, m.until())
		if err != nil {
			return err
		}
		for i, c := range supported {
			c.Outcome, c.Simulated = results.Outcomes[i], noDelay()
			if d := results.Delays[i]; d.Main > c.origin || c.origin == 0 {
				c.Simulated = exp4.Delay{Main: d.Main - c.origin, FirstStage: d.FirstStage - c.origin}
			}
		}
		return nil
	})
}

func noDelay() exp4.Delay { return exp4.Delay{Main: math.NaN(), FirstStage: math.NaN()} }
