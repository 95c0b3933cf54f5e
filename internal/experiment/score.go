package experiment

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Score sums up log10(simulated/measured) over the trials that have both delays.
func Score(trials []*Trial) string {
	var errors []float64
	for _, t := range trials {
		if t.Simulated.Main > 0 {
			errors = append(errors, math.Log10(t.Simulated.Main/t.Delay.Value))
		}
	}
	text := fmt.Sprintf("%d of %d points compared", len(errors), len(trials))
	if len(errors) == 0 {
		return text
	}
	rms := floats.Norm(errors, 2) / math.Sqrt(float64(len(errors)))
	worst := slices.Max(errors)
	if least := slices.Min(errors); -least > worst {
		worst = least
	}
	return fmt.Sprintf("%s; log10(simulated/measured) has mean %+.3f, rms %.3f (a factor of %.3g), worst %+.3f",
		text, stat.Mean(errors, nil), rms, math.Pow(10, rms), worst)
}
