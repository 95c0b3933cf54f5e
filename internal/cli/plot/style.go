package plot

import (
	"cmp"
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// style is how a series looks: a line, markers, or both.
type style struct {
	colour color.Color
	line   bool
	width  vg.Length // of the line, if not the usual
	filled bool      // the points outline an area
	dashes []vg.Length
	marker draw.GlyphDrawer
}

// colours are Okabe and Ito's, which colour-blind readers tell apart, without
// the yellow that is faint on white.
var colours = []color.Color{
	rgb(0x0072b2), rgb(0xd55e00), rgb(0x009e73), rgb(0xe69f00), rgb(0xcc79a7), rgb(0x56b4e9), rgb(0x000000),
}

// Dashes and markers keep series apart in grey print too.
var (
	dashes  = [][]vg.Length{nil, {5, 2}, {1.2, 1.6}, {6, 1.6, 1.2, 1.6}, {2.6, 2.6}}
	markers = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.SquareGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.TriangleGlyph{}}
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

func nthLine(i int) style {
	return style{colour: colours[i%len(colours)], line: true, dashes: dashes[i%len(dashes)]}
}

// nthColour tells one series from the others of so many.
func nthColour(i, of int) color.Color {
	if of <= len(colours) {
		return colours[i]
	}
	return ramp(float64(i) / float64(of-1))
}

// ramp is for more series than there are colours. It lightens steadily from
// purple through teal to green as the fraction goes from 0 to 1.
func ramp(fraction float64) color.Color {
	stops := []color.RGBA{rgb(0x440154), rgb(0x3b528b), rgb(0x21918c), rgb(0x5ec962), rgb(0xbddf26)}
	fraction *= float64(len(stops) - 1)
	i := min(int(fraction), len(stops)-2)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (fraction-float64(i))*(float64(b)-float64(a))) }
	from, to := stops[i], stops[i+1]
	return color.RGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
}

func (s style) drawLine(c *draw.Canvas, points []vg.Point) {
	if s.line && len(points) > 1 {
		c.StrokeLines(draw.LineStyle{Color: s.colour, Width: cmp.Or(s.width, 1.1), Dashes: s.dashes}, points)
	}
}

func (s style) drawMarker(c *draw.Canvas, at vg.Point) {
	glyph := draw.GlyphStyle{Color: s.colour, Radius: 2.2, Shape: s.marker}
	if s.marker == nil {
		glyph.Radius, glyph.Shape = 1.2, draw.CircleGlyph{}
	}
	c.DrawGlyphNoClip(glyph, at)
}

// Thumbnail implements plot.Thumbnailer.
func (s style) Thumbnail(c *draw.Canvas) {
	centre := c.Center()
	if s.filled {
		c.SetColor(s.colour)
		c.Fill(draw.Crop(*c, 0, 0, 2, -2).Path())
	}
	s.drawLine(c, []vg.Point{{X: c.Min.X, Y: centre.Y}, {X: c.Max.X, Y: centre.Y}})
	if s.marker != nil {
		s.drawMarker(c, centre)
	}
}
