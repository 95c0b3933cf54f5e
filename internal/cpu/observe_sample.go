package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
)

// sampleObserver stores each system's state at the job's sample times.
type sampleObserver struct {
	block       *block
	times       []float64
	sampled     [lanes.Width]int
	interpolant engine.Interpolant
}

func newSampleObserver(b *block) observer {
	if b.job.SampleTimes == nil {
		return nil
	}
	return &sampleObserver{block: b, times: b.job.SampleTimes, interpolant: b.newInterpolant()}
}

func (o *sampleObserver) start(l int) {
	if o.sampled[l] = 0; o.times[0] == 0 {
		b, system := o.block, o.block.lanes[l].system
		lanes.Extract(b.state, b.y0, l)
		o.store(l)
		b.job.SampledP[system*len(o.times)] = b.job.P[system]
	}
}

func (o *sampleObserver) observe() error {
	b := o.block
	for l := range b.lanes {
		if !b.lanes[l].accepted || !o.due(l) {
			continue
		}
		b.interpolate()
		for b.extract(&o.interpolant, l); o.due(l); o.store(l) {
			o.interpolant.At(b.state, o.times[o.sampled[l]])
		}
	}
	return nil
}

// due reports whether a lane has passed its next sample. The one at the end is left to finish,
// which has the very state that a job without samples ends on.
func (o *sampleObserver) due(l int) bool {
	s, next := &o.block.lanes[l], o.sampled[l]
	return next < len(o.times) && o.times[next] <= s.control.Time && o.times[next] < s.until
}

func (o *sampleObserver) finish(l int) {
	b, s := o.block, &o.block.lanes[l]
	if !s.control.Status.Failed() && o.sampled[l] < len(o.times) {
		lanes.Extract(b.state, b.y0, l)
		o.store(l)
	}
	from, to, n := s.system*len(o.times)+o.sampled[l], (s.system+1)*len(o.times), b.tables.Species
	for _, missed := range [][]float64{b.job.SampledT[from:to], b.job.SampledP[from:to], b.job.SampledY[from*n : to*n]} {
		for i := range missed {
			missed[i] = math.NaN()
		}
	}
}

// store makes the block's state a lane's next sample.
func (o *sampleObserver) store(l int) {
	b, system, n := o.block, o.block.lanes[l].system, o.block.tables.Species
	row, temperature := system*len(o.times)+o.sampled[l], b.state[n]
	moles := b.fractions(b.job.SampledY[row*n:][:n], system)
	b.job.SampledT[row], b.job.SampledP[row] = temperature, b.pressure(l, o.times[o.sampled[l]], temperature, moles)
	if b.job.SampledClocks != nil {
		b.job.SampledClocks[row] = b.state[n+1]
	}
	o.sampled[l]++
}
