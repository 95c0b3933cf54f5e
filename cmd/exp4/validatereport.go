package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemked"
	"github.com/exp4/exp4/internal/experiment"
	"github.com/exp4/exp4/internal/plot"
	"github.com/exp4/exp4/internal/table"
)

func writeTrials(out io.Writer, all []experiment.Series) error {
	w := table.NewWriter(out, []string{"file", "point", "T", "P", "measured", "simulated", "status",
		"ignition", "T_compressed", "P_compressed", "measured_first_stage", "simulated_first_stage"})
	for _, s := range all {
		for i, t := range s.Trials {
			err := w.WriteRow(func(row *table.Row) {
				row.Texts(s.File.Name)
				row.Int(i + 1)
				row.Floats(t.Start.T, t.Start.P, t.Delay.Value, t.Simulated.Main)
				row.Texts(t.Status(), t.Definition)
				row.Floats(t.Compressed.T, t.Compressed.P, cmp.Or(t.FirstStage.Value, math.NaN()), t.Simulated.FirstStage)
			})
			if err != nil {
				return err
			}
		}
	}
	return w.Flush()
}

func plotted(all []experiment.Series) (experiments []plot.Experiment) {
	around := func(value float64, m chemked.Measure) plot.Interval {
		return plot.Interval{Low: value - m.Below, Value: value, High: value + m.Above}
	}
	for _, s := range all {
		e := plot.Experiment{Name: strings.TrimSuffix(filepath.Base(s.File.Name), filepath.Ext(s.File.Name)), Curve: s.IsCurve()}
		for _, t := range s.Trials {
			temperature := t.T
			if !math.IsNaN(t.Compressed.T) {
				temperature = t.CompressedT
			}
			e.Shots = append(e.Shots, plot.Shot{T: around(t.Nominal().T, temperature), Measured: around(t.Delay.Value, t.Delay), Simulated: t.Simulated.Main})
		}
		experiments = append(experiments, e)
	}
	return experiments
}

// reportTrials gives each file's first point of each status but ok, its score, and then the summary.
func reportTrials(all []experiment.Series, device string, elapsed time.Duration) error {
	var trials []*experiment.Trial
	failed, unignited := 0, 0
	for _, s := range all {
		named := map[string]bool{}
		for i, t := range s.Trials {
			why := describeTrial(t)
			switch {
			case why == "":
				continue
			case t.Outcome.Status == exp4.NoIgnition:
				unignited++
			default:
				failed++
			}
			if !named[t.Status()] {
				say("%s: point %d: %s", s.File.Position(t.Line), i+1, why)
			}
			named[t.Status()] = true
		}
		say("%s: %s", s.File.Name, experiment.Score(s.Trials))
		trials = append(trials, s.Trials...)
	}
	if len(all) > 1 {
		say("all files: %s", experiment.Score(trials))
	}
	summary := fmt.Sprintf("%s on %s in %.3f s, %d failed", plural(len(trials), "point"), device, elapsed.Seconds(), failed)
	if unignited > 0 {
		summary += fmt.Sprintf(", %d without ignition", unignited)
	}
	if say("%s", summary); failed > 0 {
		return errSystemsFailed
	}
	return nil
}

// describeTrial is empty if the trial has a delay.
func describeTrial(t *experiment.Trial) string {
	switch status := t.Status(); {
	case status == experiment.Unsupported:
		return status + ": " + t.Obstacle
	case status == experiment.InCompression:
		return status + ": the event comes before the time from which the delay counts"
	case t.Outcome.Status == exp4.NoIgnition:
		return fmt.Sprintf("%s: %s was not found; the mixture is too slow (--time), or burns without such an event (--ignition)", status, t.Definition)
	case t.Outcome.Status.Failed():
		return describeFailure(t.Outcome)
	}
	return ""
}
