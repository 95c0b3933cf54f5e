package exp4

import (
	"cmp"
	"context"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/units"
)

// MaxSampledValues bounds the numbers in the samples of one system: T, P and Y at each time.
const MaxSampledValues = 1 << 27

// Sample follows every system from t = 0 to the last of some rising times, and sets dst to
// its states at those times, from the dense output. The batch is not changed.
//
// System i at times[n] is system i·len(times) + n of dst. A system that fails has NaN at the
// times that it did not reach. The slices T, P and Y of dst are reused if they have the capacity.
func (s *Solver) Sample(ctx context.Context, b Batch, times []float64, dst *Batch) (results Results, err error) {
	if err := CheckTimes(times, s.tables.Species); err != nil {
		return Results{}, err
	}
	j := s.newSampleJob(b, times)
	err = s.inTurn(j, func() error {
		results, err = s.sample(ctx, j, dst)
		return err
	})
	return results, err
}

func (s *Solver) newSampleJob(b Batch, times []float64) *engine.Job {
	j := s.newJob(b, max(times[len(times)-1], engine.SmallestStep))
	j.SampleTimes, j.FirstSample = times, cmp.Or(times[0], times[min(1, len(times)-1)])
	return j
}

func (s *Solver) sample(ctx context.Context, j *engine.Job, dst *Batch) (Results, error) {
	rows := j.Len() * len(j.SampleTimes)
	*dst = Batch{T: resized(dst.T, rows), P: resized(dst.P, rows), Y: resized(dst.Y, rows*s.tables.Species)}
	j.SampledT, j.SampledP, j.SampledY = dst.T, dst.P, dst.Y
	return s.integrate(ctx, j)
}

// CheckTimes refuses the times that Sample would, for a mechanism of some number of species.
func CheckTimes(times []float64, species int) error { return checkSamples(times, species, "time", "s") }

func checkSamples(times []float64, species int, quantity, unit string) error {
	if most := MaxSampledValues / (species + 2); len(times) == 0 || len(times) > most {
		return engine.InputErrorf("a system can be sampled at 1 to %d %ss, not %d", most, quantity, len(times))
	}
	for i, t := range times {
		if !(t >= 0 && t <= engine.MaxTime) {
			return engine.InputErrorf("the %s %g %s is not between 0 and %g", quantity, t, unit, engine.MaxTime)
		}
		if i > 0 && t <= times[i-1] {
			return engine.InputErrorf("the %ss must rise, but %g %s follows %g %[3]s", quantity, t, unit, times[i-1])
		}
	}
	return nil
}

// EvenTimes gives 0, the multiples of every that come before until, and until. A multiple is the
// number that a user would type: 3e-05, not 3.0000000000000004e-05.
func EvenTimes(until, every float64) ([]float64, error) {
	const most = MaxSampledValues / 3
	if !engine.Positive(until) || !engine.Positive(every) || until/every > most {
		return nil, engine.InputErrorf("the end %g and the interval %g must be positive, and give at most %d samples", until, every, most)
	}
	times := make([]float64, 1, int(until/every)+2)
	for t := every; beforeEnd(t, until); t = units.Tidy(float64(len(times)) * every) {
		times = append(times, t)
	}
	return append(times, until), nil
}

// beforeEnd takes a time that only rounding keeps from the end for the end.
func beforeEnd(t, until float64) bool { return t < until*(1-1e-12) }

func resized(values []float64, n int) []float64 {
	if cap(values) < n {
		return make([]float64, n)
	}
	return values[:n]
}
