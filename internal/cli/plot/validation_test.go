package plot

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/study"
	"github.com/exp4/exp4/study/chemked"
)

// files have a point with error bars and no result each. The later they are, the further off is the other point.
func files(n int) (v study.Validation) {
	for i := range n {
		file := &chemked.File{Name: fmt.Sprintf("data/Stranic_2012_2-b_phi1.0_xO2_%d.yaml", i)}
		at := func(t, delay chemked.Measure, simulated float64) *study.Case {
			return &study.Case{File: file, Point: &chemked.Point{T: t, Delay: delay}, Simulated: exp4.Delay{Main: simulated},
				Start: study.State{T: t.Value, P: 1 + float64(i%2)*t.Below}, Compressed: study.State{T: math.NaN()}}
		}
		v.Series = append(v.Series, study.Series{
			at(chemked.Measure{Value: 1000, Below: 200, Above: 250}, chemked.Measure{Value: 10, Below: 15, Above: 15}, math.NaN()),
			at(chemked.Measure{Value: 1200}, chemked.Measure{Value: 1}, math.Pow(1.01, float64(i*(1-i%2*2)))),
		})
	}
	return v
}

func TestValidationNamesAFewFilesOrThoseFurthestOff(t *testing.T) {
	expectLabels(t, Validation(files(maxNamed)), []string{"measured", "simulated", "Stranic_201…hi1.0_xO2_13"}, []string{"furthest off:", "no data"})
	expectLabels(t, Validation(files(351)),
		[]string{"simulated / measured", "Stranic_201…i1.0_xO2_349", "Stranic_201…i1.0_xO2_344", "344 other files", "points left out: 351"},
		[]string{"Stranic_201…i1.0_xO2_343", "no data"})
}

func TestErrorBarsSpanTheUncertainty(t *testing.T) {
	got := slices.DeleteFunc(errorBars(files(1).Cases()[0]), point.isGap)
	if want := []point{{1, 1}, {1, 25}, {0.8, 10}, {1.25, 10}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
