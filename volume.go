package exp4

import (
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/volume"
)

// maxSegments is the number of volume segments after which a job takes no more systems.
const maxSegments = 1 << 21

// historyID is the same for systems that share the slice of a history.
type historyID struct {
	first *VolumePoint
	count int
}

func idOf(history []VolumePoint) historyID {
	if len(history) == 0 {
		return historyID{}
	}
	return historyID{&history[0], len(history)}
}

// checkDuration refuses a duration, or volumes, that the batch cannot follow.
func (s *Solver) checkDuration(b Batch, until float64) error {
	switch o := s.options; {
	case !(until >= engine.SmallestStep && until <= engine.MaxTime):
		return engine.InputErrorf("the time %g s is not between %g and %g", until, engine.SmallestStep, engine.MaxTime)
	case b.Volumes != nil && (o.Reactor != DrivenVolume || o.drivesVolume()):
		return engine.InputErrorf("a batch with Volumes needs the reactor DrivenVolume, and no volume history or pressure rise in the options")
	}
	checked := map[historyID]bool{}
	for i, v := range b.Volumes {
		if checked[idOf(v.History)] && v.PressureRise == 0 {
			continue
		}
		if err := v.Validate(until); err != nil {
			return engine.InputErrorf("system %d: %v", b.Offset+i+1, err)
		}
		checked[idOf(v.History)] = true
	}
	return Volume{PressureRise: s.options.PressureRise}.Validate(until)
}

// withPaths gives a job the Segments that its reactor follows, if any. It keeps as many of the systems,
// from the first, as there is room for.
func (s *Solver) withPaths(j *engine.Job) *engine.Job {
	if !s.settings.Reactor.HasPath() {
		return j
	}
	known, n := map[historyID]int32{}, s.tables.Species
	v, z := Volume{PressureRise: s.options.PressureRise}, make([]float64, n)
	j.FirstSegments = make([]int32, j.Len())
	if s.path != nil {
		j.Segments = s.path
		return j
	}
	for i, temperature := range j.T {
		if j.Volumes != nil {
			v = j.Volumes[i]
		}
		first, shared := known[idOf(v.History)]
		switch next := int32(len(j.Segments)); {
		case shared && v.PressureRise == 0:
		case next >= maxSegments:
			return j.Slice(0, i)
		case v.PressureRise != 0:
			s.tables.Moles(z, j.Y[i*n:][:n])
			rise := volume.NewPressureRise(s.tables, v.PressureRise, max(j.End(i), engine.SmallestStep), s.settings.RTol)
			first, j.Segments = next, rise.AppendPath(j.Segments, temperature, z)
		default:
			first, j.Segments = next, append(j.Segments, volume.History(v.History)...)
			known[idOf(v.History)] = first
		}
		j.FirstSegments[i] = first
	}
	return j
}
