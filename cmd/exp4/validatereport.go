package main

import (
	"io"
	"slices"

	"github.com/gocarina/gocsv"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/study"
	"github.com/exp4/exp4/study/chemked"
)

var pointColumns = []string{"file", "point", "T", "P", "measured", "simulated", "status",
	"ignition", "T_compressed", "P_compressed", "measured_first_stage", "simulated_first_stage"}

func addCase(row *table.Row, c *study.Case) {
	row.Texts(c.File.Name)
	row.Int(c.Number)
	row.Floats(c.Start.T, c.Start.P, c.Point.Delay.Value, c.Simulated.Main)
	row.Texts(c.Status(), c.Ignition)
	row.Floats(c.Compressed.T, c.Compressed.P, c.MeasuredFirstStage(), c.Simulated.FirstStage)
}

// readSeries gets from a table of pointColumns what the scores need.
func readSeries(from io.Reader) (v study.Validation, err error) {
	var rows []struct {
		File      string  `csv:"file"`
		Point     int     `csv:"point"`
		Measured  float64 `csv:"measured"`
		Simulated float64 `csv:"simulated"` // 0 for an empty cell
	}
	err = gocsv.Unmarshal(from, &rows)
	for _, row := range rows {
		if row.Point == 1 || v.Series == nil {
			v.Series = append(v.Series, nil)
		}
		s := &v.Series[len(v.Series)-1]
		*s = append(*s, &study.Case{File: &chemked.File{Name: row.File},
			Point: &chemked.Point{Delay: chemked.Measure{Value: row.Measured}}, Simulated: exp4.Delay{Main: row.Simulated}})
	}
	return v, err
}

// reportScores gives that of each file, and then that of all.
func reportScores(v study.Validation) {
	for _, s := range v.Series {
		cli.Say("%s: %s", s[0].File.Name, s.Score())
	}
	if len(v.Series) > 1 {
		cli.Say("all files: %s", v.Cases().Score())
	}
}

// reportStatuses names each file's first point of each status but ok.
func reportStatuses(v study.Validation) {
	for _, s := range v.Series {
		var named []string
		for _, c := range s {
			if why := describeCase(c); why != "" && !slices.Contains(named, c.Status()) {
				named = append(named, c.Status())
				cli.Say("%s: %s", c, why)
			}
		}
	}
}

// describeCase says why a case has no delay, and is empty if it has one.
func describeCase(c *study.Case) string {
	if c.Outcome.Status.Failed() {
		return cli.DescribeFailure(c.Outcome)
	}
	return c.Doubt(studyFlags)
}
