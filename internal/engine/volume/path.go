// Package volume turns what drives a reactor's volume into piecewise cubics.
package volume

import "math"

// Segment is V/V0 = Σ C[i] (t − Start)ⁱ up to End. No step crosses an End. A temperature profile has T in place of V/V0.
type Segment struct {
	Start, End float64
	C          [4]float64
}

// At gives V/V0 and its first two derivatives, at a time since Start.
func (s *Segment) At(clock float64) (v, slope, curvature float64) {
	c := &s.C
	return c[0] + clock*(c[1]+clock*(c[2]+clock*c[3])), c[1] + clock*(2*c[2]+3*clock*c[3]), 2*c[2] + 6*clock*c[3]
}

// Over gives V/V0 over a step, as the coefficients of a cubic in θ.
func (s *Segment) Over(start, h float64) [4]float64 {
	v, slope, curvature := s.At(start - s.Start)
	return [4]float64{v, slope * h, curvature * h * h / 2, s.C[3] * h * h * h}
}

// Constant is the segment that holds a volume from a time on.
func Constant(from, v float64) Segment {
	return Segment{Start: from, End: math.MaxFloat64, C: [4]float64{v}}
}

// Point is a row of a volume history.
type Point struct{ Time, V float64 }

// History is the Lines of a volume, over its value at t = 0.
func History(points []Point) []Segment {
	if len(points) == 0 {
		return []Segment{Constant(0, 1)}
	}
	segments := Lines(points)
	v0 := segments[0].C[0]
	for i := range segments {
		segments[i].C[0] /= v0
		segments[i].C[1] /= v0
	}
	return segments
}

// Lines joins points of rising time by straight lines, and holds the value
// before the first and after the last. What comes before t = 0 is cut off.
func Lines(points []Point) (segments []Segment) {
	from := Point{0, points[0].V}
	for i, to := range points {
		if to.Time > 0 {
			if i > 0 {
				from = points[i-1]
			}
			slope, start := (to.V-from.V)/(to.Time-from.Time), max(from.Time, 0)
			segments = append(segments, Segment{start, to.Time, [4]float64{from.V + slope*(start-from.Time), slope}})
		}
	}
	last := points[len(points)-1]
	return append(segments, Constant(max(last.Time, 0), last.V))
}
