package exp4

import (
	"context"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/volume"
)

// mostSamples bounds the rows of one Run.
const mostSamples = 1e9

// Run follows a batch of one system for until seconds, and does not change it.
// It calls visit at t = 0, at each multiple of every from the dense output, and at
// until; or after each step if every is 0. y is only valid during the call, and an
// error from visit ends the run.
func (s *Solver) Run(ctx context.Context, b Batch, until, every float64,
	visit func(t, temperature, pressure float64, y []float64) error,
) (results Results, err error) {
	if b.Len() != 1 {
		return Results{}, inputErrorf("a run follows one system, not %d", b.Len())
	}
	if err := s.checkCourse(b, until); err != nil {
		return Results{}, err
	}
	if every != 0 && (!positive(every) || until/every > mostSamples) {
		return Results{}, inputErrorf("the interval %g s must be positive, and give at most %g samples", every, mostSamples)
	}
	err = s.inTurn(b, func() error {
		path := s.newSampler(b, until, every, func(t, temperature, pressure float64, y []float64) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return visit(t, temperature, pressure, y)
		})
		if err := path.emit(0, path.state); err != nil {
			return err
		}
		results, _, err = s.integrate(ctx, b, job.Job{Until: until, OnArc: path.follow}, true)
		return err
	})
	return results, err
}

// sampler turns the accepted steps of one system into the rows of a Run.
type sampler struct {
	tables       *kinetics.Tables
	visit        func(t, temperature, pressure float64, y []float64) error
	until, every float64
	taken        int
	state, y     []float64
	start        []float64 // the mass fractions as they were given

	pressure, heat float64          // P and T Σ z at t = 0
	segments       []volume.Segment // from the current one on; nil at constant pressure
}

func (s *Solver) newSampler(b Batch, until, every float64, visit func(t, temperature, pressure float64, y []float64) error) *sampler {
	n := s.tables.Species
	paths, _ := s.volumes(b.states(), b.Volumes, until)
	p := &sampler{
		tables: s.tables, visit: visit, until: until, every: every, pressure: b.P[0], start: b.Y,
		state: make([]float64, n+1), y: make([]float64, n), segments: paths.Segments,
	}
	p.state[n], p.heat = b.T[0], b.T[0]*s.tables.Moles(p.state, b.Y)
	if s.settings.ConstantVolume && p.segments == nil {
		p.segments = []volume.Segment{volume.Constant(0, 1)}
	}
	return p
}

func (p *sampler) follow(arc job.Arc) error {
	for p.every > 0 {
		t := float64(p.taken+1) * p.every
		// A multiple that only rounding keeps from the end is the end.
		if t > arc.End || t >= p.until*(1-1e-12) {
			break
		}
		theta, c := (t-arc.Start)/arc.H, arc.Cubic
		for i := range p.state {
			p.state[i] = c[0][i] + theta*(c[1][i]+theta*(c[2][i]+theta*c[3][i]))
		}
		if err := p.emit(t, p.state); err != nil {
			return err
		}
		p.taken++
	}
	if p.every == 0 || arc.End >= p.until {
		return p.emit(arc.End, arc.Last)
	}
	return nil
}

func (p *sampler) emit(t float64, state []float64) error {
	temperature, pressure := state[p.tables.Species], p.pressure
	moles := p.tables.MassFractions(p.y, state, p.start)
	if p.segments != nil {
		for t > p.segments[0].End {
			p.segments = p.segments[1:]
		}
		v, _, _ := p.segments[0].At(t - p.segments[0].Start)
		pressure *= temperature * moles / (p.heat * v)
	}
	return p.visit(t, temperature, pressure, p.y)
}
