//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"unsafe"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/study"
	"github.com/exp4/exp4/study/chemked"
)

// studyKeywords are Python's names for the settings of a study.
var studyKeywords = study.Terms{Ignition: "definition", Until: "until", Step: "step"}

// studying makes a task of a study. The study opens solvers of its own, with the options of the caller's.
// Its results may have texts named "warning" and "failure".
func studying(work func(context.Context, request, study.Model, exp4.Batch) error) func(request) error {
	return func(r request) error {
		m := study.Model{Mechanism: r.mechanism, Options: r.solver.options, Ignition: r.in.text("definition"), Until: r.in.number("until")}
		m.Options.Progress, m.Options.Diagnostics = r.batch.progress, false
		return r.solver.inTurn(r.batch, func(ctx context.Context) error {
			return work(ctx, r, m, r.batch.part(map[string][]float64{}, 0, r.batch.count).Batch)
		})
	}
}

// expect tells the caller's progress bar how many systems there will be.
func (r request) expect(systems int) {
	atomic.StoreInt64((*int64)(unsafe.Pointer(&r.in["total"][0])), int64(systems))
}

func findUncertainties(ctx context.Context, r request, m study.Model, conditions exp4.Batch) error {
	seed, err := strconv.ParseUint(cmp.Or(r.in.text("seed"), strconv.Itoa(study.DefaultSeed)), 10, 64)
	if err != nil {
		return engine.InputErrorf("the seed %s is not a whole number from 0 to 2^64 - 1", r.in.text("seed"))
	}
	factors := study.UniformFactors(len(r.mechanism.Reactions), r.in.number("factor"), r.in.has("listed"))
	for i, reaction := range r.in.numbers("listed") {
		factors[int(reaction)] = r.in.numbers("factors")[i]
	}
	samples := cmp.Or(int(r.in.number("samples")), study.DefaultSamples)
	r.expect(conditions.Len() * samples)
	found, err := m.Uncertainty(ctx, conditions, study.UncertaintyOptions{Factors: factors, Samples: samples, Seed: seed})
	if err != nil {
		return err
	}
	for i, u := range found {
		r.out.addNumbers("quantiles", u.Quantiles[:]...)
		r.out.addCount("no_ignition", u.NoDelay())
		r.addCounts(i, u.Counts)
	}
	return nil
}

func (r request) addCounts(condition int, c study.Counts) {
	if r.out.addCount("failed", c.Failed); c.Failed > 0 {
		r.out.addTexts("failure", fmt.Sprintf("condition %d, with %s", condition+1, describeFailure(c.FirstFailure)))
	}
}

func measureAccuracy(ctx context.Context, r request, m study.Model, states exp4.Batch) error {
	o := study.AccuracyOptions{Tolerances: r.in.numbers("tolerances"), Reference: exp4.Batch{T: r.in.numbers("T"), P: r.in.numbers("P"), Y: r.in.numbers("Y")}}
	r.expect(states.Len() * o.Runs())
	found, err := m.Accuracy(ctx, states, r.in.number("dt"), o)
	if f, failed := errors.AsType[study.Failure](err); failed {
		return fmt.Errorf("the reference run at rtol %g failed: system %d, with %s", f.RTol, f.System+1, describeFailure(f.Outcome))
	} else if err != nil {
		return err
	}
	for _, a := range found.Runs {
		for name, value := range map[string]float64{
			"rtol": a.RTol, "atol": a.ATol, "median_error": a.Median, "p99_error": a.P99, "worst_error": a.Worst,
			"mean_m": a.MeanM, "mean_m1": a.MeanM1, "mean_m2": a.MeanM2, "seconds": a.Seconds,
		} {
			r.out.addNumbers(name, value)
		}
		for name, count := range map[string]int{"worst_row": a.WorstRow, "failed": a.Failed, "steps": a.Steps, "rejected": a.Rejected} {
			r.out.addCount(name, count)
		}
	}
	for _, f := range found.Failures {
		r.out.addTexts("failure", fmt.Sprintf("system %d at rtol %g, with %s", f.System+1, f.RTol, describeFailure(f.Outcome)))
	}
	return nil
}

func validate(ctx context.Context, r request, m study.Model, _ exp4.Batch) error {
	if o := m.Options; o.Isothermal || o.VolumeHistory != nil || o.PressureRise != 0 || o.HeatLoss != 0 {
		return engine.InputErrorf("the experiments describe the reactor, so the solver cannot be isothermal, lose heat or have a driven volume")
	}
	files, leftOut, err := study.ReadExperiments(r.in.texts("files"), chemked.Load)
	if err != nil {
		return err
	}
	o := study.ValidationOptions{Aliases: map[string]string{}, AliasTerm: "species"}
	for pair := range slices.Chunk(r.in.texts("species"), 2) {
		o.Aliases[pair[0]] = pair[1]
	}
	v, err := m.Plan(files, o)
	if err != nil {
		return err
	}
	r.expect(len(v.Cases()))
	if err := m.Simulate(ctx, v.Cases()); err != nil {
		return err
	}
	r.out.addTexts("warning", append(leftOut, v.Warnings...)...)
	for _, c := range v.Cases() {
		r.addCase(c)
	}
	for _, s := range v.Series {
		r.out.addTexts("scored", s[0].File.Name)
		r.addScore(s.Score())
	}
	r.addScore(v.Cases().Score())
	return nil
}

func (r request) addCase(c *study.Case) {
	r.out.addTexts("file", c.File.Name)
	r.out.addCount("point", c.Number)
	r.out.addTexts("status", c.Status())
	r.out.addTexts("ignition", c.Ignition)
	for name, value := range map[string]float64{
		"T": c.Start.T, "P": c.Start.P, "T_compressed": c.Compressed.T, "P_compressed": c.Compressed.P,
		"measured": c.Point.Delay.Value, "measured_below": c.Point.Delay.Below, "measured_above": c.Point.Delay.Above,
		"measured_first_stage": c.MeasuredFirstStage(), "simulated": c.Simulated.Main, "simulated_first_stage": c.Simulated.FirstStage,
	} {
		r.out.addNumbers(name, value)
	}
	if c.Outcome.Status.Failed() {
		r.out.addTexts("failure", fmt.Sprintf("%s, with %s", c, describeFailure(c.Outcome)))
	} else if doubt := c.Doubt(studyKeywords); doubt != "" {
		r.out.addTexts("warning", fmt.Sprintf("%s: %s", c, doubt))
	}
}

func (r request) addScore(s study.Score) {
	r.out.addNumbers("scores", float64(s.Cases), float64(s.Compared), s.Mean, s.RMS, s.Worst)
}
