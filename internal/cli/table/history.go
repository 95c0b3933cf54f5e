package table

import (
	"fmt"
	"io"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/units"
)

// maxHistoryRows is the most points that a volume history or a temperature profile may have.
const maxHistoryRows = 1_000_000

var (
	elapsed  = quantity{symbol: "t", word: "time", kind: units.Time}
	distance = quantity{symbol: "x", word: "distance", kind: units.Length}
	volume   = quantity{symbol: "V", word: "volume", anyUnit: true, positive: true} // only its ratios matter
)

// ReadVolumeHistory reads a t,V table. Its errors start with name and a line.
func ReadVolumeHistory(r io.Reader, name string) (points []exp4.VolumePoint, err error) {
	err = newSource(r, name).readCurve("volume history", elapsed, "s", volume, func(t, V float64) error {
		if t < 0 {
			return fmt.Errorf("the time %g s is negative; shift the table so that the initial state is at t = 0", t)
		}
		points = append(points, exp4.VolumePoint{Time: t, V: V})
		return nil
	})
	return points, err
}

// ReadTemperatureProfile reads an x,T table. Its errors start with name and a line.
func ReadTemperatureProfile(r io.Reader, name string) (points []exp4.ProfilePoint, err error) {
	err = newSource(r, name).readCurve("temperature profile", distance, "m", temperature, func(x, T float64) error {
		points = append(points, exp4.ProfilePoint{X: x, T: T})
		return nil
	})
	return points, err
}

// readCurve is readPairs for at least two points, whose first quantity rises.
func (s *source) readCurve(curve string, along quantity, unit string, value quantity, add func(a, b float64) error) error {
	rows, last := 0, 0.0
	err := s.readPairs(along, value, func(a, b float64, _ int) error {
		switch {
		case rows > 0 && a <= last:
			return fmt.Errorf("the %s does not rise: %g %s follows %g %[3]s", along.word, a, unit, last)
		case rows == maxHistoryRows:
			return fmt.Errorf("the %s has more than the limit of %d rows", curve, maxHistoryRows)
		}
		rows, last = rows+1, a
		return add(a, b)
	})
	if err == nil && rows < 2 {
		err = s.errorAt(s.line, "a %s needs at least two rows", curve)
	}
	return err
}
