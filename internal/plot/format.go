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

// Format is a kind of picture file.
type Format int

// The formats.
const (
	PNG Format = iota
	SVG
	PDF
)

// FormatOf returns the format that a file's extension asks for.
func FormatOf(name string) (Format, error) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".png":
		return PNG, nil
	case ".svg":
		return SVG, nil
	case ".pdf":
		return PDF, nil
	}
	return 0, fmt.Errorf("%s: a plot's name must end in .png, .svg or .pdf", name)
}

func (f Format) canvas(width, height vg.Length) vg.CanvasWriterTo {
	switch f {
	case SVG:
		return portableSVG{vgsvg.New(width, height)}
	case PDF:
		return outlinedText{vgpdf.New(width, height)}
	}
	return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(300))}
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
