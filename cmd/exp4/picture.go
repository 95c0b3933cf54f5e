package main

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/outfile"
	"github.com/exp4/exp4/internal/plot"
	"github.com/exp4/exp4/internal/table"
)

// picture is a plot file. Its zero value draws nothing.
type picture struct {
	name   string
	format plot.Format
	out    *outfile.File
}

type drawing func(io.Writer, plot.Format) error

func (p *picture) define(flags *pflag.FlagSet, subject string) {
	flags.Var(value[string]{&p.name, "FILE", func(name string) (_ string, err error) {
		p.format, err = plot.FormatOf(name)
		return name, err
	}}, "plot", "draw "+subject+" as PNG, SVG or PDF")
}

func (p *picture) wanted() bool { return p.name != "" }

func (p *picture) open(files *files) (err error) {
	if p.wanted() {
		p.out, err = files.create(p.name, "--plot")
	}
	return err
}

func (p *picture) save(draw drawing) error {
	if !p.wanted() {
		return nil
	}
	if err := draw(p.out, p.format); err != nil {
		return fmt.Errorf("cannot draw %s: %w", p.name, err)
	}
	return p.out.Commit()
}

// maxPlottedValues bounds the memory of a trajectory that is kept for its picture.
const maxPlottedValues = 1 << 22

// trajectory keeps one in every 2^halvings states, and the latest.
type trajectory struct {
	samples        []plot.Sample
	seen, halvings int
}

func (p *trajectory) add(t, temperature float64, y []float64) {
	if p.seen > 0 && (p.seen-1)%(1<<p.halvings) != 0 {
		p.samples = p.samples[:len(p.samples)-1]
	}
	if n := len(p.samples); n%2 == 0 && n*len(y) > maxPlottedValues {
		for i := range n / 2 {
			p.samples[i] = p.samples[2*i]
		}
		p.samples = p.samples[:n/2]
		p.halvings++
	}
	p.samples = append(p.samples, plot.Sample{Time: t, T: temperature, Y: slices.Clone(y)})
	p.seen++
}

// appendDelays adds the points of a batch; with phi, that is its last condition.
func appendDelays(points []plot.Delay, s *table.States, results exp4.Results, withPhi bool) []plot.Delay {
	for i, o := range results.Outcomes {
		point := plot.Delay{T: s.T[i], P: s.P[i], Phi: math.NaN(), Seconds: math.NaN()}
		if condition := table.RowOf(s.Conditions, i, s.Len()); withPhi {
			point.Phi = condition[len(condition)-1]
		}
		if o.Status == exp4.OK {
			point.Seconds = results.Delays[i].Main
		}
		points = append(points, point)
	}
	return points
}
