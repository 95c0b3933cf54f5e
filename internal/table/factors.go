package table

import (
	"fmt"
	"io"
	"math"

	"github.com/exp4/exp4/internal/units"
)

var (
	reactionNumber    = quantity{symbol: "reaction", word: "reaction", anyUnit: true}
	uncertaintyFactor = quantity{symbol: "factor", word: "factor", kind: units.Ratio}
)

type factorReader struct {
	numbers          numberReader
	width            int
	reaction, factor column
	largest          float64
	factors          []float64
	lines            map[int]int // where each reaction was listed
}

// ReadFactors reads a reaction,factor table into factors, which has an entry for each reaction.
// A factor lies between 1 and largest. Its errors start with name and a line.
func ReadFactors(r io.Reader, name string, factors []float64, largest float64) error {
	s := newSource(r, name)
	f := factorReader{largest: largest, factors: factors, lines: map[int]int{}}
	var err error
	if f.reaction, f.factor, f.width, err = s.findPair(reactionNumber, uncertaintyFactor); err != nil {
		return err
	}
	f.numbers.separator = s.separator
	if err := s.eachRow(f.add); err != nil {
		return err
	}
	if len(f.lines) == 0 {
		return s.errorAt(s.line, "the table lists no reaction")
	}
	return f.numbers.checkMarks(s)
}

func (f *factorReader) add(text []byte, line int) error {
	row, err := readRow(newCellReader(text, f.numbers.separator), f.width)
	if err != nil {
		return err
	}
	number, err := f.numbers.read(row, &f.reaction, line)
	if err != nil {
		return err
	}
	if number < 1 || number > float64(len(f.factors)) || number != math.Trunc(number) {
		return fmt.Errorf("there is no reaction %g; the mechanism's count from 1 to %d", number, len(f.factors))
	}
	factor, err := f.numbers.read(row, &f.factor, line)
	if err != nil {
		return err
	}
	switch r := int(number) - 1; {
	case factor < 1 || factor > f.largest:
		return fmt.Errorf("the factor %g is not between 1 and %g; it is a ratio of rates, such as 2, and not its logarithm", factor, f.largest)
	case f.lines[r] != 0 && f.factors[r] != factor:
		return fmt.Errorf("reaction %d has another factor on line %d", r+1, f.lines[r])
	default:
		f.factors[r], f.lines[r] = factor, line
	}
	return nil
}
