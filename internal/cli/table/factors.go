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

// ReadFactors reads a reaction,factor table into factors, which has an entry for each reaction.
// A factor lies between 1 and largest. Its errors start with name and a line.
func ReadFactors(r io.Reader, name string, factors []float64, largest float64) error {
	s := newSource(r, name)
	lines := map[int]int{} // where each reaction was listed
	err := s.readPairs(reactionNumber, uncertaintyFactor, func(number, factor float64, line int) error {
		i := int(number) - 1
		switch {
		case number < 1 || number > float64(len(factors)) || number != math.Trunc(number):
			return fmt.Errorf("there is no reaction %g; the mechanism's count from 1 to %d", number, len(factors))
		case factor < 1 || factor > largest:
			return fmt.Errorf("the factor %g is not between 1 and %g; it is a ratio of rates, such as 2, and not its logarithm", factor, largest)
		case lines[i] != 0 && factors[i] != factor:
			return fmt.Errorf("reaction %d has another factor on line %d", i+1, lines[i])
		}
		factors[i], lines[i] = factor, line
		return nil
	})
	if err == nil && len(lines) == 0 {
		err = s.errorAt(s.line, "the table lists no reaction")
	}
	return err
}
