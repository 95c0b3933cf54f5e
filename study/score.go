package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Score says how far simulated delays lie from measured ones.
type Score struct {
	// Compared is how many of the Cases have a simulated delay.
	Cases, Compared int
	// Mean, RMS and Worst are those of log10(simulated/measured), or NaN if nothing was compared.
	// Worst is the value of the largest magnitude, with its sign.
	Mean, RMS, Worst float64
}

// Score compares the delays of cases that have been simulated.
func (s Series) Score() Score {
	var logs []float64
	for _, c := range s {
		if c.Simulated.Main > 0 {
			logs = append(logs, math.Log10(c.Simulated.Main/c.Point.Delay.Value))
		}
	}
	if logs == nil {
		return Score{len(s), 0, math.NaN(), math.NaN(), math.NaN()}
	}
	worst := slices.MaxFunc(logs, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	return Score{len(s), len(logs), stat.Mean(logs, nil), floats.Norm(logs, 2) / math.Sqrt(float64(len(logs))), worst}
}

// String gives the score in a sentence.
func (s Score) String() string {
	text := fmt.Sprintf("%d of %d points compared", s.Compared, s.Cases)
	if s.Compared == 0 {
		return text
	}
	return fmt.Sprintf("%s; log10(simulated/measured) has mean %+.3f, rms %.3f (a factor of %.3g), worst %+.3f",
		text, s.Mean, s.RMS, math.Pow(10, s.RMS), s.Worst)
}
