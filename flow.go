package exp4

import (
	"context"
	"math"
	"slices"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/volume"
	"github.com/exp4/exp4/mechanism"
)

// ProfilePoint is a row of a temperature profile: T, in K, at the distance X, in m, from the inlet.
type ProfilePoint struct{ X, T float64 }

func checkProfile(profile []ProfilePoint) error {
	for i, p := range profile {
		if !engine.Positive(p.T) || !(math.Abs(p.X) <= engine.MaxTime) {
			return engine.InputErrorf("point %d of the temperature profile has x = %g and T = %g", i+1, p.X, p.T)
		}
		if i > 0 && p.X <= profile[i-1].X {
			return engine.InputErrorf("x does not rise at point %d of the temperature profile", i+1)
		}
	}
	return nil
}

func profilePath(profile []ProfilePoint) []volume.Segment {
	points := make([]volume.Point, len(profile))
	for i, p := range profile {
		points[i] = volume.Point{Time: p.X, V: p.T}
	}
	return volume.Lines(points)
}

// Flow is Sample for the reactor PlugFlow, at rising distances from the inlet, in m. It also
// gives the time of flight to each sample, in the order of dst.
//
// The batch is the gas that enters. Its density and velocity set the mass flux, even if a
// temperature profile then starts at another T. In outcomes and logs, distances stand for times.
func (s *Solver) Flow(ctx context.Context, b Batch, distances []float64, dst *Batch) (times []float64, results Results, err error) {
	if err := CheckDistances(distances, s.tables.Species); err != nil {
		return nil, Results{}, err
	}
	j := s.newSampleJob(b, distances)
	err = s.inTurn(j, func() error {
		if err := s.enterTube(j); err != nil {
			return err
		}
		j.SampledClocks = make([]float64, b.Len()*len(distances))
		results, err = s.sample(ctx, j, dst)
		return err
	})
	if err != nil {
		return nil, Results{}, err
	}
	times = j.SampledClocks
	for row := range times {
		if times[row] /= b.Velocities[row/len(distances)]; math.IsNaN(dst.T[row]) {
			times[row] = math.NaN()
		}
	}
	return times, results, nil
}

// CheckDistances refuses the distances that Flow would, for a mechanism of some number of species.
func CheckDistances(distances []float64, species int) error {
	return checkSamples(distances, species, "distance", "m")
}

// FlowSteps is Run for the reactor PlugFlow. It calls visit at the inlet and after each step, up
// to a length in m, with the distance, the time of flight and the state.
func (s *Solver) FlowSteps(ctx context.Context, b Batch, length float64, visit func(x, t, temperature float64, y []float64) error) (Results, error) {
	if err := CheckDistances([]float64{length}, s.tables.Species); err != nil {
		return Results{}, err
	}
	return s.follow(ctx, b, length, 0, s.enterTube, func(p *sampler, x float64) error {
		return visit(x, p.state[s.tables.Species+1]/b.Velocities[0], p.state[s.tables.Species], p.y)
	})
}

// enterTube gives a job its mass fluxes, and the T at which any profile starts.
func (s *Solver) enterTube(j *engine.Job) error {
	if s.options.Reactor != PlugFlow || len(j.Velocities) != j.Len() {
		return engine.InputErrorf("a flow needs a solver of plug flows, and a velocity for each system")
	}
	n := s.tables.Species
	z := make([]float64, n)
	j.MassFluxes = make([]float64, j.Len())
	for i, velocity := range j.Velocities {
		j.MassFluxes[i] = velocity * j.P[i] / (mechanism.GasConstant * j.T[i] * s.tables.Moles(z, j.Y[i*n:][:n]))
	}
	if s.path != nil {
		j.T = slices.Repeat([]float64{s.path[0].C[0]}, j.Len())
	}
	return nil
}
