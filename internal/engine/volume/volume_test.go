package volume

import (
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/mechanism"
)

func TestHistoryStartsAtZeroAndNeverEnds(t *testing.T) {
	for name, c := range map[string]struct {
		points []Point
		want   []Segment
	}{
		"one point":   {[]Point{{0, 3}}, []Segment{Constant(0, 1)}},
		"from zero":   {[]Point{{0, 4}, {2, 2}}, []Segment{{0, 2, [4]float64{1, -0.25}}, Constant(2, 0.5)}},
		"late start":  {[]Point{{1, 4}, {2, 2}}, []Segment{{0, 1, [4]float64{1}}, {1, 2, [4]float64{1, -0.5}}, Constant(2, 0.5)}},
		"early start": {[]Point{{-3, 9}, {-1, 6}, {1, 2}}, []Segment{{0, 1, [4]float64{1, -0.5}}, Constant(1, 0.5)}},
		"all past":    {[]Point{{-2, 4}, {-1, 2}}, []Segment{Constant(0, 1)}},
	} {
		if got := History(c.points); !slices.Equal(got, c.want) {
			t.Errorf("%s: the segments are %v, want %v", name, got, c.want)
		}
	}
}

func TestOverIsTheSegmentInTheStepsOwnTime(t *testing.T) {
	// (t − 1)³ from t = 2 to 4 is (1 + 2θ)³.
	s := Segment{Start: 1, End: 9, C: [4]float64{3: 1}}
	if got, want := s.Over(2, 2), [4]float64{1, 6, 12, 8}; got != want {
		t.Errorf("the cubic is %v, want %v", got, want)
	}
}

// gas has one species, of cp/R = a + b·T.
func gas(a, b float64) *kinetics.Tables {
	return &kinetics.Tables{Species: 1, Thermo: []mechanism.Species{{Thermo: []mechanism.ThermoFit{{A: [9]float64{2: a, 3: b}}}}}}
}

func TestPressureRiseIsIsentropic(t *testing.T) {
	const a, b, start, until = 3, 1e-3, 800, 0.2
	for _, rate := range []float64{50, 1e-3, -4} {
		for _, rtol := range []float64{1e-3, 1e-6, 1e-9} {
			rise := NewPressureRise(gas(a, b), rate, until, rtol)
			path := rise.AppendPath(nil, start, []float64{0.04})
			if path[len(path)-1].Start < until {
				t.Fatalf("%d segments reach %g s", len(path), path[len(path)-1].Start)
			}
			for i, s := range path[:len(path)-1] {
				clock := (s.End - s.Start) / 2
				v, _, _ := s.At(clock)
				pressure := 1 + rate*(s.Start+clock)
				entropy := a*math.Log(pressure*v) + b*start*(pressure*v-1) - math.Log(pressure)
				if !(math.Abs(entropy) < a*rtol) || s.End != path[i+1].Start {
					t.Fatalf("at a rate of %g and rtol %g, s/R has changed by %g in %+v", rate, rtol, entropy, s)
				}
			}
		}
	}
}

func TestPressureRiseOutlastsAFitThatTurnsNegative(t *testing.T) {
	for _, s := range NewPressureRise(gas(4, -1e-3), 1, 1e4, 1e-6).AppendPath(nil, 1000, []float64{1}) {
		if !(s.C[0] > 0 && s.C[0] <= 1 && s.C[1] <= 0) {
			t.Fatalf("%+v is no compression", s)
		}
	}
}
