package plot

import (
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// outlinedText draws text as shapes. gonum's PDF text is limited to Windows-1252,
// which has neither φ nor a minus sign.
type outlinedText struct{ vg.CanvasWriterTo }

func (c outlinedText) FillString(face font.Face, at vg.Point, text string) {
	em := fixed.I(int(face.Face.UnitsPerEm()))
	scale := face.Font.Size / vg.Length(em)
	var path vg.Path
	var buffer sfnt.Buffer
	for _, r := range text {
		glyph, err := face.Face.GlyphIndex(&buffer, r)
		if err != nil {
			continue
		}
		segments, err := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		if err != nil {
			continue
		}
		for _, s := range segments {
			var p [len(s.Args)]vg.Point
			for i, a := range s.Args {
				p[i] = vg.Point{X: at.X + scale*vg.Length(a.X), Y: at.Y - scale*vg.Length(a.Y)}
			}
			extend(&path, s.Op, p)
		}
		at.X += face.Width(string(r))
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}

func extend(path *vg.Path, op sfnt.SegmentOp, p [3]vg.Point) {
	switch op {
	case sfnt.SegmentOpMoveTo:
		path.Move(p[0])
	case sfnt.SegmentOpLineTo:
		path.Line(p[0])
	case sfnt.SegmentOpQuadTo:
		// PDF has only cubic curves; this one is the same parabola.
		from, control := (*path)[len(*path)-1].Pos, p[0].Scale(2)
		path.CubeTo(from.Add(control).Scale(1.0/3), p[1].Add(control).Scale(1.0/3), p[1])
	case sfnt.SegmentOpCubeTo:
		path.CubeTo(p[0], p[1], p[2])
	}
}
