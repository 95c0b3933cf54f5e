// Package plot draws the figures of the exp4 command. Values that cannot be
// shown, such as a NaN or a zero on a logarithmic axis, leave a gap, and long
// series are thinned to what the page resolves.
package plot

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Format is a kind of image file. It makes a page of that kind.
type Format func(width, height vg.Length) vg.CanvasWriterTo

var formats = map[string]Format{
	".png": func(w, h vg.Length) vg.CanvasWriterTo {
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(300))}
	},
	".svg": func(w, h vg.Length) vg.CanvasWriterTo { return portableSVG{vgsvg.New(w, h)} },
	".pdf": func(w, h vg.Length) vg.CanvasWriterTo { return outlinedText{vgpdf.New(w, h)} },
}

// FormatOf returns the format that a file's extension asks for.
func FormatOf(name string) (Format, error) {
	if format, known := formats[strings.ToLower(filepath.Ext(name))]; known {
		return format, nil
	}
	return nil, fmt.Errorf("%s: a plot's name must end in .png, .svg or .pdf", name)
}

// portableSVG names a font of the same widths for machines without gonum's.
type portableSVG struct{ vg.CanvasWriterTo }

func (c portableSVG) WriteTo(w io.Writer) (int64, error) {
	var svg strings.Builder
	if _, err := c.CanvasWriterTo.WriteTo(&svg); err != nil {
		return 0, err
	}
	const family = "font-family:Liberation Serif"
	return strings.NewReader(strings.ReplaceAll(svg.String(), family, family+",Times New Roman,serif")).WriteTo(w)
}
