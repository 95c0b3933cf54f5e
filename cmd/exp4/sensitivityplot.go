package main

import (
	"cmp"
	"slices"

	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/study"
)

const (
	// Without --top, a plot has defaultBars or defaultLines reactions.
	defaultBars, defaultLines = 12, 6
	// maxPlottedPlaces bounds the points of a line, since the plot holds all reactions at each.
	maxPlottedPlaces = 250
)

// sensitivityPlot has bars, or lines along several places. A subject is one quantity of one condition.
type sensitivityPlot struct {
	places   int
	shown    []int // the places that are drawn
	subjects []plot.Subject
	values   [][]float64 // by subject, and then by place
	leftOut  int
	taking   bool // whether the subject under way is drawn
}

func (p *sensitivityPlot) prepare(job *cli.Job, places int) {
	p.places, p.shown = places, plot.Spread(min(places, maxPlottedPlaces), places)
	cli.SaveList(job, "conditions", &p.subjects)
	cli.SaveList(job, "bars", &p.values)
	cli.SaveValue(job, "unplotted", &p.leftOut)
}

// add takes the results in order.
func (p *sensitivityPlot) add(subject plot.Subject, place int, f study.Sensitivity) {
	if place == 0 {
		room, wanted := plot.MaxSensitivityPanels, true
		if p.places == 1 {
			room, wanted = plot.MaxBarConditions, f.Ignites && f.Value != 0
		}
		if p.taking = wanted && len(p.subjects) < room; p.taking {
			p.subjects = append(p.subjects, subject)
		} else if wanted {
			p.leftOut++
		}
	}
	if _, shown := slices.BinarySearch(p.shown, place); p.taking && shown {
		p.values = append(p.values, f.Values)
	}
}

func (p *sensitivityPlot) draw(equations []string, results *resultFlags, top int) cli.Draw {
	if p.leftOut > 0 {
		cli.Say("warning: the plot has room for the first %d conditions or quantities, and leaves out %d", len(p.subjects), p.leftOut)
	}
	if p.places == 1 {
		return plot.Sensitivities(equations, p.subjects, p.values, cmp.Or(top, defaultBars)).Write
	}
	var places []float64
	for _, i := range p.shown {
		places = append(places, results.places[i])
	}
	return plot.SensitivityHistories(equations, p.subjects, results.along, places, p.values, cmp.Or(top, defaultLines)).Write
}
