package exp4

import (
	"context"
	"math"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/ignition"
)

// Stage chooses one of a system's ignition delays.
type Stage int

// The stages are the fields of a Delay.
const (
	MainStage Stage = iota
	FirstStage
)

const notSmooth = "the event does not move smoothly with the rates, so it has no derivative"

// DelayGradients is Ignite with derivatives. It gives each system a Gradient for each of some stages' delays,
// by one backward pass, however many reactions there are. It works on the CPU's cores whatever the device.
// A system whose derivatives need tighter tolerances than the solver's gets them.
func (s *Solver) DelayGradients(ctx context.Context, b Batch, definition Ignition, until float64, stages ...Stage) ([][]Gradient, Results, error) {
	definition, err := s.applied(definition)
	if err != nil {
		return nil, Results{}, err
	}
	for _, stage := range stages {
		if stage != MainStage && stage != FirstStage {
			return nil, Results{}, engine.InputErrorf("unknown stage %d", stage)
		}
	}
	return checkedGradients(s, b, func(int) []Stage { return stages }, func(s *Solver, b Batch, stages [][]Stage) ([][]Gradient, Results, error) {
		return s.delayGradients(ctx, b, definition, until, stages)
	})
}

func (s *Solver) delayGradients(ctx context.Context, b Batch, definition Ignition, until float64, stages [][]Stage) (gradients [][]Gradient, results Results, err error) {
	j := s.newJob(b, until)
	err = s.inTurn(j, func() error {
		j.Event, j.Events = definition.event, make([]ignition.EventResult, j.Len())
		results, err = s.differentiate(ctx, j, func(part *engine.Job, i, system int) []request {
			gradients = append(gradients, make([]Gradient, len(stages[system])))
			return s.askForDelays(part, i, definition, stages[system], gradients[system])
		})
		return err
	})
	if err != nil {
		return nil, Results{}, err
	}
	results.Delays = delaysOf(j)
	return gradients, results, nil
}

// askForDelays also moves a delay that is defined by a level to its crossing, as findCrossings does.
func (s *Solver) askForDelays(j *engine.Job, i int, definition Ignition, stages []Stage, gradients []Gradient) (requests []request) {
	history, outcome, event := &j.Histories[i], &j.Outcomes[i], &j.Events[i]
	replay := ignition.NewReplay(history.Tracker, definition.level(event.Peak), history.Watched)
	if outcome.Status == OK {
		if event.Delay = replay.Result().Delay; math.IsNaN(event.Delay) {
			outcome.Status = NoEvent // the signal has a peak, but never rises through the level
		}
	}
	for n, stage := range stages {
		delay, variation := event.Delay, func() (ignition.Variation, bool) { return replay.Main(definition.share) }
		if stage == FirstStage {
			delay, variation = event.FirstStage, replay.FirstStage
		}
		if outcome.Status != OK {
			gradients[n] = noResult("its status is " + outcome.Status.String())
		} else if math.IsNaN(delay) {
			gradients[n] = noResult("it has no first stage")
		} else if v, ok := variation(); !ok {
			gradients[n] = noGradient(delay, notSmooth)
		} else {
			gradients[n].Value = delay
			adjoint := engine.Adjoint{Seeds: s.seedsOf(history, v), Delay: delay, Event: v.Event}
			// λ·f jumps at each corner of a path between a crossing and its peak. A crossing needs only the slope, which is exact.
			unscaled := stage == MainStage && definition.share != 0 && s.settings.Reactor.HasPath()
			requests = append(requests, request{gradient: &gradients[n], Adjoint: adjoint, byScale: v.Lag - delay, unscaled: unscaled})
		}
	}
	return requests
}

// seedsOf turns changes of signals into those of the state.
func (s *Solver) seedsOf(history *engine.History, v ignition.Variation) (seeds []engine.Seed) {
	n, state := s.tables.Species, make([]float64, len(history.Last))
	start := engine.Seed{Weights: make([]float64, len(state))}
	for _, term := range v.Terms {
		if term.Weight == 0 {
			continue
		}
		step, weights := history.Find(term.Time), make([]float64, len(state))
		step.At(state, term.Time)
		switch term.Signal {
		case ignition.Temperature:
			weights[n] = term.Weight
		case ignition.Pressure:
			addPressure(weights, state, n, step.Segment, term.Time, term.Weight)
		case ignition.Progress: // it counts what has been used since the start
			initial, progress := history.Steps[0].State, 0.0
			for k, weight := range step.ProgressWeights {
				progress += float64(weight) * (initial[k] - state[k])
				weights[k] = -term.Weight * float64(weight)
				start.Weights[k] -= weights[k]
			}
			s.addLimitingReactant(start.Weights, initial, -term.Weight*progress)
		default:
			fractions := make([]float64, n)
			fractions[term.Signal] = term.Weight
			addFractions(weights, state[:n], fractions, nil)
		}
		seeds = append(seeds, engine.Seed{Time: term.Time, Weights: weights})
	}
	return append(seeds, start)
}

// addLimitingReactant adds the derivatives of factor·ln of that amount, which progress is a share of, by the starting z.
func (s *Solver) addLimitingReactant(weights, start []float64, factor float64) {
	mixture := ignition.NewMixture(start[s.tables.Species], start, s.tables.Valences)
	limiting, sign := mixture.LimitingReactant(), math.Copysign(1, mixture.Oxidiser-mixture.Fuel)
	if limiting == 0 {
		return
	}
	for k, valence := range s.tables.Valences {
		weights[k] += factor * max(sign*valence, 0) / limiting
	}
}
