package plot

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

type point struct{ x, y float64 }

func (p point) isGap() bool { return math.IsNaN(p.x) || math.IsNaN(p.y) }

func pointsOf[T any](items []T, at func(T) point) []point {
	points := make([]point, len(items))
	for i, item := range items {
		points[i] = at(item)
	}
	return points
}

// series is a run of points. It is in the legend if it has a name.
type series struct {
	name string
	style
	points []point
	notes  []string // to stand by the points
	// inFront has the markers drawn even where earlier series have left theirs.
	inFront bool
}

// Bounds on the detail of a panel, and with it on the file's size.
const (
	maxColumns     = 800 // a line keeps a few points in each column
	allColumns     = 8000
	markersPerLine = 25
	markerGrid     = vg.Length(2) // one marker is drawn in each square of this side
)

// thin keeps, of each run of points within one column, its two ends, its two
// extremes and a gap, which together look like the whole run.
func thin(points []point, x span, columns int) (thinned []point) {
	if len(points) <= 4*columns {
		return points
	}
	column := func(p point) int { return int((p.x - x.low) / x.width() * float64(columns)) }
	for start, end := 0, 0; start < len(points); start = end {
		first, last, lowest, highest, gap := -1, -1, -1, -1, -1
		for ; end < len(points); end++ {
			p := points[end]
			if p.isGap() {
				gap = end
				continue
			}
			if first < 0 {
				first, lowest, highest = end, end, end
			} else if column(p) != column(points[first]) {
				break
			}
			last = end
			if p.y < points[lowest].y {
				lowest = end
			} else if p.y > points[highest].y {
				highest = end
			}
		}
		for _, i := range slices.Compact(slices.Sorted(slices.Values([]int{first, last, lowest, highest, gap}))) {
			if i >= 0 {
				thinned = append(thinned, points[i])
			}
		}
	}
	return thinned
}

// painter draws the series of one panel, whose points are positions by now.
type painter struct {
	series []series
	canvas *draw.Canvas
	plot   *plot.Plot
	marked map[[2]int]bool
}

// Plot implements plot.Plotter.
func (p painter) Plot(c draw.Canvas, on *plot.Plot) {
	p.canvas, p.plot, p.marked = &c, on, map[[2]int]bool{}
	columns := min(max(allColumns/max(len(p.series), 1), 10), maxColumns)
	for _, s := range p.series {
		if s.filled {
			p.fill(s)
		} else if s.line {
			p.drawLine(s.style, thin(s.points, span{on.X.Min, on.X.Max}, columns))
		} else {
			p.drawMarkers(s)
		}
		p.drawNotes(s)
	}
}

func (p painter) place(at point) vg.Point {
	return vg.Point{X: p.canvas.X(p.plot.X.Norm(at.x)), Y: p.canvas.Y(p.plot.Y.Norm(at.y))}
}

func (p painter) drawLine(s style, points []point) {
	stride := len(points)/markersPerLine + 1
	var piece []vg.Point
	for i, at := range points {
		if at.isGap() {
			continue
		}
		piece = append(piece, p.place(at))
		ends := i+1 == len(points) || points[i+1].isGap()
		if s.marker != nil && i%stride == 0 || ends && len(piece) == 1 {
			s.drawMarker(p.canvas, p.place(at))
		}
		if ends {
			s.drawLine(p.canvas, piece)
			piece = nil
		}
	}
}

func (p painter) fill(s series) {
	var outline []vg.Point
	for _, at := range thin(s.points, span{p.plot.X.Min, p.plot.X.Max}, maxColumns) {
		if !at.isGap() {
			outline = append(outline, p.place(at))
		}
	}
	p.canvas.FillPolygon(s.colour, outline)
}

func (p painter) drawMarkers(s series) {
	for _, at := range s.points {
		if at.isGap() {
			continue
		}
		place := p.place(at)
		if cell := [2]int{int(place.X / markerGrid), int(place.Y / markerGrid)}; !p.marked[cell] || s.inFront {
			p.marked[cell] = true
			s.drawMarker(p.canvas, place)
		}
	}
}

// drawNotes leaves out a note that would run into an earlier one.
func (p painter) drawNotes(s series) {
	style := p.plot.X.Tick.Label
	style.Font.Size, style.XAlign, style.YAlign = 8, draw.XLeft, draw.YBottom
	var taken []vg.Point
	for i, note := range s.notes {
		if s.points[i].isGap() {
			continue
		}
		at := p.place(s.points[i]).Add(vg.Point{X: 4, Y: 1})
		if right := p.canvas.Max.X - style.Width(note) - 1; at.X > right {
			at = vg.Point{X: right, Y: at.Y + style.Font.Size}
		}
		at.Y = min(at.Y, p.canvas.Max.Y-1.3*style.Font.Size)
		if !slices.ContainsFunc(taken, func(other vg.Point) bool {
			return max(at.X-other.X, other.X-at.X) < style.Width(note) && max(at.Y-other.Y, other.Y-at.Y) < style.Font.Size
		}) {
			taken = append(taken, at)
			p.canvas.FillText(style, at, note)
		}
	}
}
