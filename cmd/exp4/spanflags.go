package main

import (
	"slices"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/units"
)

// maxSamples bounds the end over --every.
const maxSamples = 10_000_000

// spanFlags say how far a system is followed, in time or along a tube, and where it gets a row.
type spanFlags struct {
	along        plot.Coordinate
	endFlag      string
	until, every float64
	at           []float64
}

func (f *spanFlags) defineTimes(job *cli.Job) {
	f.along, f.endFlag = plot.Time, "time"
	job.Flags.Var(cli.TimeValue(&f.until), f.endFlag, "time to integrate to")
	job.Flags.Var(cli.TimeValue(&f.every), "every", "interval between rows (default: a row per step)")
	job.Flags.Var(cli.GridValue(&f.at, "GRID", units.Time, true), "at", "the only times that get a row, as in 2us,1ms:5ms:1ms")
	job.OnParsed(f.check)
}

func (f *spanFlags) defineDistances(job *cli.Job) {
	f.along, f.endFlag = plot.Distance, "length"
	job.Flags.Var(cli.PositiveValue(&f.until, "L", units.Length), f.endFlag, "length of the tube, in m or as in 45cm")
	job.Flags.Var(cli.PositiveValue(&f.every, "DX", units.Length), "every", "distance between rows (default: a row per step)")
	job.Flags.Var(cli.GridValue(&f.at, "GRID", units.Length, true), "at", "the only distances that get a row, as in 5mm,10cm:50cm:10cm")
	job.OnParsed(f.check)
}

func (f *spanFlags) check() error {
	slices.Sort(f.at)
	switch f.at = slices.Compact(f.at); {
	case f.at == nil && f.until == 0:
		return cli.BadInputf("--%s is missing; give it, or the %ss of the rows with --at", f.endFlag, f.along.Name)
	case f.at != nil && f.every > 0:
		return cli.BadInputf("--every and --at both say where there is a row; give one")
	case f.at != nil && f.until > 0 && f.end() > f.until:
		return cli.BadInputf("--at asks for a row at %g %s, after the --%s of %g %[2]s; leave out --%[3]s", f.end(), f.along.Unit, f.endFlag, f.until)
	case f.every > 0 && f.until/f.every > maxSamples:
		return cli.BadInputf("--every gives %.3g rows, more than the limit of %d", f.until/f.every, maxSamples)
	}
	return nil
}

// end is the place of the last row.
func (f *spanFlags) end() float64 {
	if f.at != nil {
		return f.at[len(f.at)-1]
	}
	return f.until
}

// places are those at which all systems are sampled at once. They are nil if each system must be
// followed alone: for a row at each step, or for more times than can be held.
func (f *spanFlags) places(species int) (places []float64, err error) {
	places, most := f.at, exp4.MaxSampledValues/(species+2)
	switch {
	case f.at != nil:
	case f.every == 0 || f.along == plot.Time && f.until/f.every+2 > float64(most):
		return nil, nil
	default:
		if places, err = exp4.EvenTimes(f.until, f.every); err != nil {
			return nil, err
		}
	}
	if f.along == plot.Distance {
		return places, exp4.CheckDistances(places, species)
	}
	return places, exp4.CheckTimes(places, species)
}
