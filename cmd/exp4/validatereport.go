package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gocarina/gocsv"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemked"
	"github.com/exp4/exp4/internal/experiment"
	"github.com/exp4/exp4/internal/plot"
	"github.com/exp4/exp4/internal/table"
)

var pointColumns = []string{"file", "point", "T", "P", "measured", "simulated", "status",
	"ignition", "T_compressed", "P_compressed", "measured_first_stage", "simulated_first_stage"}

func addPoint(row *table.Row, p point) {
	row.Texts(p.file.Name)
	row.Int(p.number)
	row.Floats(p.Start.T, p.Start.P, p.Delay.Value, p.Simulated.Main)
	row.Texts(p.Status(), p.Definition)
	row.Floats(p.Compressed.T, p.Compressed.P, cmp.Or(p.FirstStage.Value, math.NaN()), p.Simulated.FirstStage)
}

// readSeries gets from a table of pointColumns what the scores need.
func readSeries(from io.Reader) (all []experiment.Series, err error) {
	var rows []struct {
		File      string  `csv:"file"`
		Point     int     `csv:"point"`
		Measured  float64 `csv:"measured"`
		Simulated float64 `csv:"simulated"` // 0 for an empty cell
	}
	err = gocsv.Unmarshal(from, &rows)
	for _, row := range rows {
		if row.Point == 1 || all == nil {
			all = append(all, experiment.Series{File: &chemked.File{Name: row.File}})
		}
		s := &all[len(all)-1]
		s.Trials = append(s.Trials, &experiment.Trial{
			Point: &chemked.Point{Delay: chemked.Measure{Value: row.Measured}}, Simulated: exp4.Delay{Main: row.Simulated}})
	}
	return all, err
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

// reportScores gives that of each file, and then that of all.
func reportScores(all []experiment.Series) {
	var trials []*experiment.Trial
	for _, s := range all {
		say("%s: %s", s.File.Name, experiment.Score(s.Trials))
		trials = append(trials, s.Trials...)
	}
	if len(all) > 1 {
		say("all files: %s", experiment.Score(trials))
	}
}

// reportStatuses names each file's first point of each status but ok.
func reportStatuses(all []point) {
	var named []string
	for _, p := range all {
		if p.number == 1 {
			named = nil
		}
		if why := describeTrial(p.Trial); why != "" && !slices.Contains(named, p.Status()) {
			named = append(named, p.Status())
			say("%s: %s", p, why)
		}
	}
}

// describeTrial is empty if the trial has a delay.
func describeTrial(t *experiment.Trial) string {
	switch status := t.Status(); {
	case status == experiment.Unsupported:
		return status + ": " + t.Obstacle
	case status == experiment.InCompression:
		return status + ": the event comes before the time from which the delay counts"
	case t.Outcome.Status == exp4.NoIgnition:
		return fmt.Sprintf("%s: %s was not found; the mixture is too slow (--time)", status, t.Definition)
	case t.Outcome.Status == exp4.NoEvent:
		return fmt.Sprintf("%s: the mixture has reacted without %s (--ignition, --time)", status, t.Definition)
	case t.Outcome.Status.Failed():
		return describeFailure(t.Outcome)
	}
	return ""
}
