package cli

import (
	"fmt"
	"io"

	"github.com/exp4/exp4/internal/cli/outfile"
	"github.com/exp4/exp4/internal/cli/plot"
)

// Draw writes a command's plot.
type Draw func(io.Writer, plot.Format) error

// DefinePlot declares --plot.
func (j *Job) DefinePlot(subject string) {
	j.Flags.Var(Value(&j.plot.name, "FILE", func(name string) (_ string, err error) {
		j.plot.format, err = plot.FormatOf(name)
		return name, err
	}), "plot", "draw "+subject+" as PNG, SVG or PDF")
	j.LeaveOutOfIdentity("plot")
}

// Plotting reports whether --plot is given.
func (j *Job) Plotting() bool { return j.plot.name != "" }

// plotFile is the output of a plot. Its zero value draws nothing.
type plotFile struct {
	name   string
	format plot.Format
	out    *outfile.File
}

func (j *Job) openPlot(p *plotFile) (err error) {
	if p.name != "" {
		p.out, err = j.create(p.name, "--plot")
	}
	return err
}

func (p *plotFile) save(draw Draw) error {
	if p.name == "" {
		return nil
	}
	if err := draw(p.out, p.format); err != nil {
		return fmt.Errorf("cannot draw %s: %w", p.name, err)
	}
	return p.out.Commit()
}
