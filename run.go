package exp4

import (
	"context"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/internal/engine/volume"
)

// maxSamples bounds the rows of one Run.
const maxSamples = 1e9

// Run follows a batch of one system for until seconds, and does not change it.
// It calls visit at t = 0, at each multiple of every from the dense output, and at
// until; or after each step if every is 0. y is only valid during the call, and an
// error from visit ends the run.
func (s *Solver) Run(ctx context.Context, b Batch, until, every float64,
	visit func(t, temperature, pressure float64, y []float64) error,
) (Results, error) {
	return s.follow(ctx, b, until, every, s.checkTermInputs, func(p *sampler, t float64) error {
		return visit(t, p.state[s.tables.Species], p.pressureAt(t), p.y)
	})
}

// follow is Run for any reactor. prepare completes the job before anything is visited.
func (s *Solver) follow(ctx context.Context, b Batch, until, every float64, prepare func(*engine.Job) error,
	visit func(p *sampler, t float64) error,
) (results Results, err error) {
	if b.Len() != 1 {
		return Results{}, engine.InputErrorf("a run follows one system, not %d", b.Len())
	}
	if err := s.checkDuration(b, until); err != nil {
		return Results{}, err
	}
	if every != 0 && (!engine.Positive(every) || until/every > maxSamples) {
		return Results{}, engine.InputErrorf("the interval %g s must be positive, and give at most %g samples", every, maxSamples)
	}
	j := s.newJob(b, until)
	j.FirstSample = every
	err = s.inTurn(j, func() error {
		if err := prepare(j); err != nil {
			return err
		}
		path := s.newSampler(j, every, func(p *sampler, t float64) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return visit(p, t)
		})
		if err := path.emit(0); err != nil {
			return err
		}
		j.OnInterpolant = path.follow
		results, err = s.integrate(ctx, j)
		return err
	})
	return results, err
}

// sampler turns the accepted steps of one system into the rows of a Run.
type sampler struct {
	tables       *kinetics.Tables
	visit        func(p *sampler, t float64) error
	until, every float64
	taken        int
	// A visit sees the state, its mass fractions and its Σ z.
	state, y []float64
	moles    float64
	start    []float64 // the mass fractions as they were given; nil if the system is fed

	pressure, heat float64          // P and T Σ z at t = 0
	segments       []volume.Segment // from the current one on; nil at constant pressure
}

func (s *Solver) newSampler(j *engine.Job, every float64, visit func(p *sampler, t float64) error) *sampler {
	n, reactor := s.tables.Species, s.settings.Reactor
	p := &sampler{
		tables: s.tables, visit: visit, until: j.Until, every: every, pressure: j.P[0],
		state: make([]float64, s.tables.StateSize(reactor.HasClock())), y: make([]float64, n),
	}
	p.state[n], p.heat = j.T[0], j.T[0]*s.tables.Moles(p.state, j.Y)
	if !reactor.Fed() {
		p.start = j.Y
	}
	if reactor.Has(engine.ConstantVolume) {
		p.segments = []volume.Segment{volume.Constant(0, 1)}
	} else if reactor.Has(engine.DrivenVolume) {
		p.segments = s.withPaths(j.Slice(0, 1)).Segments
	}
	return p
}

func (p *sampler) follow(interpolant engine.Interpolant) error {
	for p.every > 0 {
		t := float64(p.taken+1) * p.every
		if t > interpolant.End || !beforeEnd(t, p.until) {
			break
		}
		interpolant.At(p.state, t)
		if err := p.emit(t); err != nil {
			return err
		}
		p.taken++
	}
	if p.every == 0 || interpolant.End >= p.until {
		copy(p.state, interpolant.Last)
		return p.emit(interpolant.End)
	}
	return nil
}

func (p *sampler) emit(t float64) error {
	p.moles = p.tables.MassFractions(p.y, p.state, p.start)
	return p.visit(p, t)
}

// pressureAt is that of the state. The times must not fall from call to call.
func (p *sampler) pressureAt(t float64) float64 {
	if p.segments == nil {
		return p.pressure
	}
	for t > p.segments[0].End {
		p.segments = p.segments[1:]
	}
	v, _, _ := p.segments[0].At(t - p.segments[0].Start)
	return p.pressure * (p.state[p.tables.Species] * p.moles / (p.heat * v))
}
