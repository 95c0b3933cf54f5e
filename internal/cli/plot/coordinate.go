package plot

import "slices"

// Coordinate is what a history goes along.
type Coordinate struct {
	Symbol, Name, Unit string
	smaller            [3]scaledUnit // from the smallest up
}

// scaledUnit serves an axis that ends below a value.
type scaledUnit struct {
	symbol        string
	below, factor float64
}

// A closed reactor goes along Time, and a plug flow along Distance.
var (
	Time     = Coordinate{"t", "time", "s", [3]scaledUnit{{"ns", 1e-6, 1e9}, {"µs", 1e-3, 1e6}, {"ms", 1, 1e3}}}
	Distance = Coordinate{"x", "distance", "m", [3]scaledUnit{{"µm", 1e-3, 1e6}, {"mm", 0.1, 1e3}, {"cm", 1, 1e2}}}
)

// axis suits an axis to rising places. It is logarithmic if a linear one would crowd
// half of them into its first fiftieth.
func (c Coordinate) axis(places []float64) axis {
	middle, end := 0.0, 0.0
	if len(places) > 0 {
		middle, end = places[(len(places)-1)/2], places[len(places)-1]
	}
	crowded := middle > 0 && middle < end/50
	for _, unit := range c.smaller {
		if !crowded && end > 0 && end < unit.below {
			return axis{label: c.Name + " (" + unit.symbol + ")", factor: unit.factor}
		}
	}
	return axis{label: c.Name + " (" + c.Unit + ")", logarithmic: crowded}
}

// stack puts panels above one another. All have the coordinate, in SI, as their x.
func (c Coordinate) stack(panels ...panel) Figure {
	var places []float64
	for _, s := range panels[0].series {
		for _, at := range s.points {
			places = append(places, at.x)
		}
	}
	slices.Sort(places)
	x := c.axis(places)
	x.covers = places
	return stacked(x, panels)
}
