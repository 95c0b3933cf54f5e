package table

import (
	"fmt"
	"io"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/units"
)

// maxHistoryRows is the most points that a volume history may have.
const maxHistoryRows = 1_000_000

var (
	elapsed = quantity{symbol: "t", word: "time", kind: units.Time}
	volume  = quantity{symbol: "V", word: "volume", anyUnit: true} // only its ratios matter
)

type historyReader struct {
	numbers      numberReader
	width        int
	time, volume column
	points       []exp4.VolumePoint
}

// ReadVolumeHistory reads a t,V table. Its errors start with name and a line.
func ReadVolumeHistory(r io.Reader, name string) ([]exp4.VolumePoint, error) {
	s := newSource(r, name)
	var h historyReader
	var err error
	if h.time, h.volume, h.width, err = s.findPair(elapsed, volume); err != nil {
		return nil, err
	}
	h.numbers.separator = s.separator
	if err := s.eachRow(h.add); err != nil {
		return nil, err
	}
	if len(h.points) < 2 {
		return nil, s.errorAt(s.line, "a volume history needs at least two rows")
	}
	return h.points, h.numbers.checkMarks(s)
}

func (h *historyReader) add(text []byte, line int) error {
	row, err := readRow(newCellReader(text, h.numbers.separator), h.width)
	if err != nil {
		return err
	}
	var p exp4.VolumePoint
	if p.Time, err = h.numbers.read(row, &h.time, line); err != nil {
		return err
	}
	if p.V, err = h.numbers.readPositive(row, &h.volume, line); err != nil {
		return err
	}
	switch n := len(h.points); {
	case p.Time < 0:
		return fmt.Errorf("the time %g s is negative; shift the table so that the initial state is at t = 0", p.Time)
	case n > 0 && p.Time <= h.points[n-1].Time:
		return fmt.Errorf("the time does not rise: %g s follows %g s", p.Time, h.points[n-1].Time)
	case n == maxHistoryRows:
		return fmt.Errorf("the history has more than the limit of %d rows", maxHistoryRows)
	}
	h.points = append(h.points, p)
	return nil
}
