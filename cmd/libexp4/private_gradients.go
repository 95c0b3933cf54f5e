//go:build cgo && unix

package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/study"
)

func findSensitivities(ctx context.Context, r request, m study.Model, conditions exp4.Batch) (err error) {
	switch stirred, flows := r.in.has("tau"), r.in.has("velocity"); {
	case stirred && flows:
		err = engine.InputErrorf("tau and velocity exclude one another")
	case r.in.has("temperature_profile") && !flows:
		err = engine.InputErrorf("temperature_profile needs a velocity")
	case stirred:
		conditions.ResidenceTimes = r.in.numbers("tau")
		m.Options, err = r.openReactor(m.Options, exp4.Stirred)
	case flows:
		conditions.Velocities = r.in.numbers("velocity")
		m.Options, err = r.openReactor(m.Options, exp4.PlugFlow)
	}
	if err != nil {
		return err
	}
	o := study.SensitivityOptions{At: r.in.numbers("at"), Step: r.in.number("step")}
	if r.in.has("of") {
		o.Of = r.in.texts("of")
	}
	a, err := m.Analysis(o)
	if err != nil {
		return err
	}
	r.expect(conditions.Len() * a.SystemsEach())
	r.out.addTexts("of", a.Of...)
	lastWarning := ""
	return a.Run(ctx, conditions, func(i, _ int, found []study.Sensitivity) error {
		for _, s := range found {
			r.addSensitivity(i, s)
			doubt := s.Doubt(studyKeywords)
			if warning := fmt.Sprintf("condition %d: %s", i+1, doubt); doubt != "" && warning != lastWarning {
				lastWarning = warning
				r.out.addTexts("warning", warning)
			}
		}
		return nil
	})
}

func (r request) addSensitivity(condition int, s study.Sensitivity) {
	for _, reaction := range s.Jumps {
		r.out.addCount("jumps", len(r.out.numbers("values"))+reaction)
	}
	r.out.addNumbers("values", s.Values...)
	r.out.addNumbers("result", s.Value)
	r.out.addNumbers("noise", s.Noise)
	r.out.addFlag("ignites", s.Ignites)
	r.addCounts(condition, s.Counts)
	for _, reaction := range study.Rank(s.Values) {
		r.out.addCount("ranking", reaction)
	}
}

func findDelayGradients(r request) error {
	definition, err := exp4.ParseIgnition(r.mechanism, r.in.text("definition"))
	if err != nil {
		return err
	}
	return r.addGradients(func(ctx context.Context, b exp4.Batch) ([][]exp4.Gradient, exp4.Results, error) {
		return r.solver.DelayGradients(ctx, b, definition, r.in.number("until"), exp4.Stage(r.in.number("stage")))
	})
}

// findStateGradients takes a row of each array for every system. Y and X may be missing.
func findStateGradients(r request) error {
	n := len(r.mechanism.Species)
	fractions := func(name string, i int) []float64 {
		if !r.in.has(name) {
			return nil
		}
		return r.in.numbers(name)[i*n:][:n]
	}
	return r.addGradients(func(ctx context.Context, b exp4.Batch) ([][]exp4.Gradient, exp4.Results, error) {
		return r.solver.StateGradients(ctx, b, func(i int) []exp4.Objective {
			return []exp4.Objective{{At: r.in.numbers("dt")[i], T: r.in.numbers("T")[i], P: r.in.numbers("P")[i], Y: fractions("Y", i), X: fractions("X", i)}}
		})
	})
}

// addGradients gives the one gradient of each system, with NaN for what it lacks.
func (r request) addGradients(find func(context.Context, exp4.Batch) ([][]exp4.Gradient, exp4.Results, error)) error {
	r.expect(r.batch.count)
	addRow := func(name string, row []float64, width int) {
		if row == nil {
			row = slices.Repeat([]float64{math.NaN()}, width)
		}
		r.out.addNumbers(name, row...)
	}
	return r.solver.inTurn(r.batch, func(ctx context.Context) error {
		gradients, results, err := find(ctx, r.batch.part(map[string][]float64{}, 0, r.batch.count).Batch)
		for i, own := range gradients {
			g, outcome := own[0], results.Outcomes[i]
			r.out.addNumbers("value", g.Value)
			r.out.addNumbers("by_T", g.ByT)
			r.out.addNumbers("by_P", g.ByP)
			addRow("by_ln_k", g.ByLnK, len(r.mechanism.Reactions))
			addRow("by_Y", g.ByY, len(r.mechanism.Species))
			r.out.addCount("status", int(outcome.Status))
			if outcome.Status.Failed() {
				r.out.addTexts("failure", fmt.Sprintf("system %d, with %s", i+1, describeFailure(outcome)))
			} else if g.Missing != "" {
				r.out.addTexts("warning", fmt.Sprintf("system %d has no gradient: %s", i+1, g.Missing))
			}
		}
		return err
	})
}
