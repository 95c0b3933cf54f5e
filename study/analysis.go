package study

import (
	"context"
	"slices"
	"strings"

	"github.com/exp4/exp4"
)

// These name the delays in [SensitivityOptions.Of].
const (
	IgnitionDelay   = "ignition_delay"
	FirstStageDelay = "first_stage_delay"
)

var stages = map[string]exp4.Stage{IgnitionDelay: exp4.MainStage, FirstStageDelay: exp4.FirstStage}

// MaxResults bounds the quantities times the places of an [Analysis].
const MaxResults = 10_000_000

// SensitivityOptions say which results of a condition are differentiated, and how.
type SensitivityOptions struct {
	// Of names either delays, or T, P and fractions as [exp4.ParseQuantities] does. The default is IgnitionDelay.
	Of []string
	// At has the times of the quantities, or their distances along a plug flow. Delays have none, and
	// nor has a stirred reactor, whose quantities are those of its steady state.
	At []float64
	// Step, if it is not 0, asks for central differences of the ignition delay, with that change in ln k to each
	// side. With ln 2, each rate is halved and doubled. A model whose Options name a GPU takes DefaultStep for
	// 0 there. All else is by the adjoint, on the CPU.
	Step float64
}

// Analysis finds the sensitivities of some results. A condition has each name at each place, and the place changes fastest.
type Analysis struct {
	Model
	// Of has a name for each delay or quantity, At the places as they were given, and Step is 0 for the adjoint.
	SensitivityOptions

	stages     []exp4.Stage
	quantities []exp4.Quantity
	atOnce     int // the most results in one call of the solver
}

// Analysis checks the options against the model.
func (m Model) Analysis(o SensitivityOptions) (*Analysis, error) {
	if _, err := m.check(); err != nil {
		return nil, err
	}
	a := &Analysis{Model: m, SensitivityOptions: SensitivityOptions{At: o.At, Step: o.Step}, atOnce: m.resultsAtOnce()}
	if o.Of == nil {
		o.Of = []string{IgnitionDelay}
	}
	if err := a.findResults(strings.Join(o.Of, ",")); err != nil {
		return nil, err
	}
	if a.Step == 0 && a.onlyMainDelay() && strings.HasPrefix(strings.ToLower(m.Options.Device), "gpu") {
		a.Step = DefaultStep
	}
	return a, a.checkOptions()
}

func (a *Analysis) findResults(list string) (err error) {
	names := strings.Split(strings.ToLower(strings.ReplaceAll(list, " ", "")), ",")
	for _, name := range names {
		if stage, found := stages[name]; found {
			a.Of, a.stages = append(a.Of, name), append(a.stages, stage)
		}
	}
	switch {
	case len(a.stages) == len(names):
		return nil
	case a.stages != nil:
		return inputErrorf("the sensitivities of %s and those of the state cannot share a table", a.Of[0])
	}
	if a.quantities, err = exp4.ParseQuantities(a.Mechanism, list); err != nil {
		unknown, _, _ := strings.Cut(err.Error(), "; there are")
		return inputErrorf("%s; there are sensitivities of %s, %s, T, P, X_* and Y_*", unknown, IgnitionDelay, FirstStageDelay)
	}
	for _, q := range a.quantities {
		if _, err := q.Objective(0); err != nil {
			return err
		}
		a.Of = append(a.Of, q.Name)
	}
	return nil
}

func (a *Analysis) checkOptions() error {
	reactor := a.Options.Reactor
	switch {
	case a.Step != 0 && !(a.Step >= MinStep && a.Step <= MaxStep):
		return inputErrorf("the step in ln k, %g, is not between %g and %d", a.Step, MinStep, MaxStep)
	case a.Step != 0 && !a.onlyMainDelay():
		return inputErrorf("a step asks for finite differences, which are of %s alone", IgnitionDelay)
	case a.OfDelays() && (reactor == exp4.Stirred || reactor == exp4.PlugFlow):
		return inputErrorf("a stirred reactor or a plug flow has no delay; name a quantity, such as T or X_NO")
	case a.OfDelays() && len(a.At) > 0:
		return inputErrorf("a delay is not taken at a time; name a quantity, such as T or X_NO")
	case reactor == exp4.Stirred && len(a.At) > 0:
		return inputErrorf("a steady state is not taken at a time")
	case reactor != exp4.Stirred && !a.OfDelays() && len(a.At) == 0:
		return inputErrorf("the sensitivity of %s needs a time at which to take it, or a distance along a flow", a.Of[0])
	case a.Results() > MaxResults:
		return inputErrorf("%d quantities at %d places are more than the limit of %d results", len(a.Of), len(a.At), MaxResults)
	case len(a.At) == 0:
		return nil
	}
	places := slices.Compact(slices.Sorted(slices.Values(a.At)))
	if reactor == exp4.PlugFlow {
		return exp4.CheckDistances(places, 0)
	}
	return exp4.CheckTimes(places, 0)
}

// OfDelays reports whether the results are delays, and not quantities.
func (a *Analysis) OfDelays() bool { return a.stages != nil }

func (a *Analysis) onlyMainDelay() bool { return slices.Equal(a.stages, []exp4.Stage{exp4.MainStage}) }

// Places is the number of results for each name.
func (a *Analysis) Places() int { return max(len(a.At), 1) }

// Results is the number of results of a condition.
func (a *Analysis) Results() int { return len(a.Of) * a.Places() }

// SystemsEach is about what a condition adds to [exp4.Options.Progress].
func (a *Analysis) SystemsEach() int {
	if a.Step != 0 {
		return SystemsPerSensitivity(len(a.Mechanism.Reactions))
	}
	return (a.Results() + a.atOnce - 1) / a.atOnce
}

// Visit takes some of a condition's results, from the one that has the index first.
type Visit func(condition, first int, found []Sensitivity) error

// Run gives visit all the results in order, and holds a bounded number of them at once.
// Those of a condition do not depend on the other conditions.
func (a *Analysis) Run(ctx context.Context, conditions exp4.Batch, visit Visit) error {
	s, err := newRateStudy(a.Model, conditions)
	if err != nil {
		return err
	}
	if a.Step == 0 {
		return a.byAdjoint(ctx, s, visit)
	}
	found, err := s.differences(ctx, a.Step)
	for c := 0; c < len(found) && err == nil; c++ {
		found[c].Of = IgnitionDelay
		err = visit(c, 0, found[c:c+1])
	}
	return err
}
