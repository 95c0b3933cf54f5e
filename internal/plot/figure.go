package plot

import (
	"image/color"
	"io"
	"slices"

	"gonum.org/v1/plot"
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

// figure is rows of panels. Each row's legend stands to its right, clear of the
// data, and the panels of a column have one x range.
type figure struct {
	rows      [][]panel
	rowHeight vg.Length
	widening  vg.Length // beyond figureWidth
}

const (
	figureWidth = 16 * vg.Centimeter
	pageMargin  = vg.Length(6)
	maxName     = 24  // characters of a legend entry
	maxCategory = 100 // characters of a name on an axis
)

// position turns the panel's values into positions, and returns their ranges.
func (p panel) position() (x, y span) {
	x, y = emptySpan(), emptySpan()
	for _, s := range p.series {
		for i, at := range s.points {
			at = point{p.x.position(at.x), p.y.position(at.y)}
			if s.points[i] = at; !at.isGap() {
				x.include(at.x)
				y.include(at.y)
			}
		}
	}
	return x, y
}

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

func (p panel) build(x, y span) *plot.Plot {
	built := plot.New()
	built.BackgroundColor = nil
	if built.Title.TextStyle.Font.Size = 11; p.title != "" {
		built.Title.Text = " " // makes room; gonum would centre the title on the labels too
	}
	p.x.setUp(&built.X, x)
	p.y.setUp(&built.Y, y)
	built.Add(frame{title: p.title, empty: y.low > y.high}, painter{series: p.series})
	return built
}

func (p panel) legend() plot.Legend {
	legend := plot.NewLegend()
	legend.Top, legend.Left, legend.Padding, legend.ThumbnailWidth = true, true, 2, 24
	legend.TextStyle.Font.Size = 10
	for _, s := range slices.Concat(p.series, p.key) {
		if s.name != "" {
			legend.Add(shorten(s.name, maxName), s.style)
		}
	}
	return legend
}

func shorten(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}

func (f figure) build() [][]*plot.Plot {
	plots := make([][]*plot.Plot, len(f.rows))
	for column := range f.rows[0] {
		shared, ys := emptySpan(), make([]span, len(f.rows))
		for i, row := range f.rows {
			var x span
			x, ys[i] = row[column].position()
			shared = span{min(shared.low, x.low), max(shared.high, x.high)}
		}
		for i, row := range f.rows {
			if i < len(f.rows)-1 {
				row[column].x.label = ""
			}
			plots[i] = append(plots[i], row[column].build(shared, ys[i]))
		}
	}
	return plots
}

func (f figure) write(w io.Writer, format Format) error {
	canvas := format.canvas(figureWidth+f.widening, f.rowHeight*vg.Length(len(f.rows)))
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	page = draw.Crop(page, pageMargin, -pageMargin, pageMargin, -pageMargin)

	var legends []plot.Legend
	var legendWidth vg.Length
	for i, row := range f.rows {
		legends = append(legends, row[0].legend())
		legendWidth = max(legendWidth, legends[i].Rectangle(page).Size().X)
	}
	plots := f.build()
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

// frame closes the axes into a box, with a faint line at each labelled tick.
type frame struct {
	title string
	empty bool
}

// Plot implements plot.Plotter.
func (f frame) Plot(c draw.Canvas, on *plot.Plot) {
	faint := draw.LineStyle{Color: color.Gray{Y: 225}, Width: 0.4}
	for _, tick := range on.X.Tick.Marker.Ticks(on.X.Min, on.X.Max) {
		if x := c.X(on.X.Norm(tick.Value)); !tick.IsMinor() {
			c.StrokeLine2(faint, x, c.Min.Y, x, c.Max.Y)
		}
	}
	for _, tick := range on.Y.Tick.Marker.Ticks(on.Y.Min, on.Y.Max) {
		if y := c.Y(on.Y.Norm(tick.Value)); !tick.IsMinor() {
			c.StrokeLine2(faint, c.Min.X, y, c.Max.X, y)
		}
	}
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
