package exp4

import (
	"cmp"
	"math"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/volume"
)

const (
	// mostSegments is the number of volume segments after which a job takes no more systems.
	mostSegments = 1 << 21
	// longestTime, in s, leaves h² far from overflow.
	longestTime = 1e30
)

func checkHistory(points []VolumePoint) error {
	for i, p := range points {
		if !positive(p.V) || !(math.Abs(p.Time) <= longestTime) {
			return inputErrorf("point %d of the volume history has t = %g and V = %g", i+1, p.Time, p.V)
		}
		if i > 0 && p.Time <= points[i-1].Time {
			return inputErrorf("the time does not rise at point %d of the volume history", i+1)
		}
	}
	return nil
}

func historySegments(history []VolumePoint) []volume.Segment {
	if len(history) == 0 {
		return nil
	}
	points := make([]volume.Point, len(history))
	for i, p := range history {
		points[i] = volume.Point(p)
	}
	return volume.History(points)
}

// historyID is the same for systems that share the slice of a history.
type historyID struct {
	first *VolumePoint
	count int
}

func (v Volume) historyID() historyID {
	if len(v.History) == 0 {
		return historyID{}
	}
	return historyID{&v.History[0], len(v.History)}
}

// checkCourse refuses a duration, or volumes, that the batch cannot follow.
func (s *Solver) checkCourse(b Batch, until float64) error {
	switch o := s.options; {
	case !(until >= job.SmallestStep && until <= longestTime):
		return inputErrorf("the time %g s is not between %g and %g", until, job.SmallestStep, longestTime)
	case b.Volumes != nil && (o.Reactor != DrivenVolume || len(o.VolumeHistory) > 0 || o.PressureRise != 0):
		return inputErrorf("a batch with Volumes needs the reactor DrivenVolume, and no volume history or pressure rise in the options")
	}
	checked := map[historyID]bool{}
	for i, v := range b.Volumes {
		err := checkPressureRise(v.PressureRise, until)
		if len(v.History) > 0 && v.PressureRise != 0 {
			err = inputErrorf("it has both a volume history and a pressure rise")
		}
		if !checked[v.historyID()] {
			checked[v.historyID()], err = true, cmp.Or(err, checkHistory(v.History))
		}
		if err != nil {
			return inputErrorf("system %d: %v", b.Offset+i+1, err)
		}
	}
	return checkPressureRise(s.options.PressureRise, until)
}

func checkPressureRise(rate, until float64) error {
	if !volume.Followable(rate, until) {
		return inputErrorf("a pressure rise of %g/s gives %g times the pressure at %g s; shorten the time", rate, 1+rate*until, until)
	}
	return nil
}

func (b Batch) volumesFrom(system int) []Volume {
	if b.Volumes == nil {
		return nil
	}
	return b.Volumes[system:]
}

// volumes gives the paths of as many of the systems as one job can hold, or none
// if the volume is not driven. own may be nil.
func (s *Solver) volumes(states job.States, own []Volume, until float64) (paths volume.Paths, taken int) {
	if !s.settings.Driven {
		return paths, states.Len()
	}
	known, z := map[historyID]int32{}, make([]float64, s.tables.Species)
	v := Volume{s.options.VolumeHistory, s.options.PressureRise}
	for i, temperature := range states.T {
		if own != nil {
			v = own[i]
		}
		first, shared := known[v.historyID()]
		switch next := int32(len(paths.Segments)); {
		case shared && v.PressureRise == 0:
		case next >= mostSegments:
			return paths, i
		case v.PressureRise != 0:
			s.tables.Moles(z, rowOf(states.Y, i, states.Len()))
			rise := volume.NewPressureRise(s.tables, v.PressureRise, until, s.settings.RTol)
			first, paths.Segments = next, rise.AppendPath(paths.Segments, temperature, z)
		default:
			first, paths.Segments = next, append(paths.Segments, s.historyPath(v.History)...)
			known[v.historyID()] = first
		}
		paths.First = append(paths.First, first)
	}
	return paths, states.Len()
}

func (s *Solver) historyPath(history []VolumePoint) []volume.Segment {
	switch {
	case s.history != nil:
		return s.history
	case len(history) == 0:
		return []volume.Segment{volume.Constant(0, 1)}
	}
	return historySegments(history)
}
