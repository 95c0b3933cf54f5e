package plot

import (
	"image/color"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// panel is one pair of axes.
type panel struct {
	title  string
	x, y   axis
	series []series
	key    []series // legend entries besides the named series
}

// Figure is rows of panels. Each row's legend stands to its right, clear of the data.
type Figure struct {
	rows      [][]panel
	rowHeight vg.Length
	widening  vg.Length // beyond figureWidth
	// longNames lets the legend hold equations, and widens the figure to make room for them.
	longNames bool
}

const (
	cm          = vg.Centimeter
	figureWidth = 16 * cm
	usualLegend = 4 * cm
	pageMargin  = vg.Length(6)
	maxName     = 24  // characters of a legend entry
	maxCategory = 100 // characters of a name on an axis
)

// arrhenius is a figure of one panel, with the logarithm of the delay over 1000/T.
func arrhenius(p panel) Figure {
	p.x, p.y = inverseTAxis, axis{label: "ignition delay (s)", logarithmic: true}
	return Figure{rows: [][]panel{{p}}, rowHeight: 10 * cm}
}

var inverseTAxis = axis{label: "1000/T (1/K)"}

func (a axis) setUp(on *plot.Axis, data span) {
	drawn := a.around(data)
	on.Min, on.Max, on.Padding = drawn.low, drawn.high, 0
	on.Label.Text, on.Label.TextStyle.Font.Size, on.Label.Padding = a.label, 11, 4
	on.Tick.Marker, on.Tick.Length, on.Tick.Label.Handler = a, 5, powers
	on.Width = 0 // the frame takes the line's place
	if a.categories != nil {
		on.Tick.Label.Handler, on.Tick.Label.Font.Size = plot.DefaultTextHandler, 9
	}
	if data.low > data.high {
		on.Tick.Marker = plot.ConstantTicks{}
	}
}

func (p panel) build() *plot.Plot {
	x, y := emptySpan(), emptySpan()
	for _, value := range p.x.covers {
		x.include(p.x.position(value))
	}
	placed := slices.Clone(p.series)
	for i, s := range placed {
		placed[i].points = pointsOf(s.points, func(at point) point {
			if at = (point{p.x.position(at.x), p.y.position(at.y)}); !at.isGap() {
				x.include(at.x)
				y.include(at.y)
			}
			return at
		})
	}
	built := plot.New()
	built.BackgroundColor = nil
	if built.Title.TextStyle.Font.Size = 11; p.title != "" {
		built.Title.Text = " " // makes room; gonum would centre the title on the labels too
	}
	p.x.setUp(&built.X, x)
	p.y.setUp(&built.Y, y)
	faint := draw.LineStyle{Color: color.Gray{Y: 225}, Width: 0.4}
	built.Add(&plotter.Grid{Vertical: faint, Horizontal: faint}, frame{title: p.title, empty: y.low > y.high}, painter{series: placed})
	return built
}

func (p panel) legend(longestName int) plot.Legend {
	legend := plot.NewLegend()
	legend.Top, legend.Left, legend.Padding, legend.ThumbnailWidth = true, true, 2, 24
	legend.TextStyle.Font.Size = 10
	for _, s := range slices.Concat(p.series, p.key) {
		if s.name != "" {
			legend.Add(shorten(s.name, longestName), s.style)
		}
	}
	return legend
}

// shorten cuts out the middle, since the files of one paper differ at the end.
func shorten(name string, most int) string {
	if letters := []rune(name); len(letters) > most {
		return string(letters[:most/2-1]) + "…" + string(letters[len(letters)-most/2:])
	}
	return name
}

// Write draws the figure into a file.
func (f Figure) Write(w io.Writer, format Format) error {
	longestName := maxName
	if f.longNames {
		longestName = maxCategory
	}
	plots, legends := make([][]*plot.Plot, len(f.rows)), make([]plot.Legend, len(f.rows))
	var legendWidth vg.Length
	for i, row := range f.rows {
		for _, p := range row {
			plots[i] = append(plots[i], p.build())
		}
		legends[i] = row[0].legend(longestName)
		legendWidth = max(legendWidth, legends[i].Rectangle(draw.Canvas{}).Size().X)
	}
	if f.longNames {
		f.widening += max(legendWidth-usualLegend, 0)
	}

	canvas := format(figureWidth+f.widening, f.rowHeight*vg.Length(len(f.rows)))
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	page = draw.Crop(page, pageMargin, -pageMargin, pageMargin, -pageMargin)
	tiles := draw.Tiles{Rows: len(f.rows), Cols: len(f.rows[0]), PadX: 8, PadY: 8, PadRight: legendWidth + 8}
	for i, row := range plot.Align(plots, tiles, page) {
		for j, tile := range row {
			plots[i][j].Draw(tile)
		}
		beside := plots[i][0].DataCanvas(row[0])
		beside.Min.X, beside.Max.X = page.Max.X-legendWidth, page.Max.X
		legends[i].Draw(beside)
	}
	_, err := canvas.WriteTo(w)
	return err
}

// frame closes the axes into a box.
type frame struct {
	title string
	empty bool
}

// Plot implements plot.Plotter.
func (f frame) Plot(c draw.Canvas, on *plot.Plot) {
	c.SetLineStyle(on.X.Tick.LineStyle)
	c.Stroke(c.Path())
	if title := on.Title.TextStyle; f.title != "" {
		title.YAlign = draw.YBottom
		c.FillText(title, vg.Point{X: c.Center().X, Y: c.Max.Y + 2}, f.title)
	}
	if f.empty {
		c.FillText(on.X.Label.TextStyle, c.Center(), "no data")
	}
}
