package plot

import (
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// raise starts the exponent of a number. The font lacks several of Unicode's
// raised characters.
const raise = "^"

// powerText sets upright numbers that may end in an exponent.
type powerText struct{ text.Handler }

var powers = powerText{plot.DefaultTextHandler}

const exponentScale = 0.72

func (h powerText) Box(number string, f font.Font) (width, height, depth vg.Length) {
	base, exponent, _ := strings.Cut(number, raise)
	width, height, depth = h.Handler.Box(base, f)
	more, _, _ := h.Handler.Box(exponent, f)
	return width + exponentScale*more, height, depth
}

func (h powerText) Draw(c vg.Canvas, number string, style text.Style, at vg.Point) {
	base, exponent, found := strings.Cut(number, raise)
	at.X += vg.Length(style.XAlign) * style.Width(number)
	style.XAlign = text.XLeft
	h.Handler.Draw(c, base, style, at)
	if found {
		size := style.Font.Size
		at = at.Add(vg.Point{X: style.Width(base), Y: 0.4*size + (1-exponentScale)*size*vg.Length(style.YAlign)})
		style.Font.Size *= exponentScale
		h.Handler.Draw(c, exponent, style, at)
	}
}
