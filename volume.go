package exp4

import (
	"math"

	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/volume"
)

const (
	// mostSegments bounds the volume segments of one job.
	mostSegments = 1 << 21
	// mostCompression bounds the pressure ratio of a pressure rise, either way.
	mostCompression = 1e9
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

func (s *Solver) checkDuration(until float64) error {
	if !(until >= job.SmallestStep && until <= longestTime) {
		return inputErrorf("the time %g s is not between %g and %g", until, job.SmallestStep, longestTime)
	}
	if ratio := 1 + s.options.PressureRise*until; ratio < 1/mostCompression || ratio > mostCompression {
		return inputErrorf("a pressure rise of %g/s gives %g times the pressure at %g s; shorten the time",
			s.options.PressureRise, ratio, until)
	}
	return nil
}

func (s *Solver) pressureRise(until float64) *volume.PressureRise {
	return volume.NewPressureRise(s.tables, s.options.PressureRise, until, s.settings.RTol)
}

// mostDriven is the number of systems whose volume paths one job can hold.
func (s *Solver) mostDriven(until float64) int {
	if s.options.PressureRise == 0 {
		return math.MaxInt32
	}
	return mostSegments / s.pressureRise(until).Segments()
}

// volumes gives each system's path, or none if the volume is not driven.
func (s *Solver) volumes(states job.States, until float64) volume.Paths {
	if !s.settings.Driven {
		return volume.Paths{}
	}
	paths := volume.Paths{Segments: s.history, First: make([]int32, states.Len())}
	if s.history == nil {
		rise, z := s.pressureRise(until), make([]float64, s.tables.Species)
		for i, temperature := range states.T {
			s.tables.Moles(z, states.Slice(i, i+1).Y)
			paths.First[i] = int32(len(paths.Segments))
			paths.Segments = rise.AppendPath(paths.Segments, temperature, z)
		}
	}
	return paths
}
