package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/exp4/exp4/study"
)

// History is one system's values of some columns over time.
type History struct {
	Condition
	Times  []float64 // rising, in s; along a tube, distances in m
	Values []float64 // a row for each time
}

func (h History) points(column int) []point {
	points := make([]point, len(h.Times))
	for i, t := range h.Times {
		points[i] = point{t, h.Values[i*(len(h.Values)/len(h.Times))+column]}
	}
	return points
}

// Column is a quantity by its name in a table, such as T, X_OH or rop_38.
type Column struct{ Name, Unit string }

// kinds name the columns on an axis. A key that ends in _ stands for one of each species or reaction.
var kinds = map[string]string{
	"T": "temperature", "P": "pressure", "D": "density", "h": "enthalpy", "u": "internal energy", "cp": "heat capacity",
	"W": "molar mass", "heat_release": "heat release", "Y_": "mass fraction", "X_": "mole fraction", "C_": "concentration",
	"wdot_": "net production", "rop_": "rate of progress", "tau": "extinction time",
}

// The most systems and panels that a figure of trajectories can show legibly.
const (
	MaxTrajectories = 12
	maxPanels       = 6
)

// Trajectories are the histories of a few systems.
type Trajectories struct {
	Columns []Column
	// Chosen says that all the columns are wanted, and not just the main ones.
	Chosen    bool
	Equations []string
	Systems   []History
}

// describe gives the label of a column's axis, and the species or reaction that it is about, if any.
func (t Trajectories) describe(column int) (label, subject string) {
	c := t.Columns[column]
	label = cmp.Or(kinds[c.Name], c.Name)
	if prefix, rest, _ := strings.Cut(c.Name, "_"); kinds[prefix+"_"] != "" {
		label, subject = kinds[prefix+"_"], rest
		if r, err := strconv.Atoi(rest); prefix == "rop" && err == nil {
			subject = fmt.Sprintf("R%d: %s", r, t.Equations[r-1])
		}
	}
	if c.Unit != "" {
		label += " (" + c.Unit + ")"
	}
	return label, subject
}

// Figure has a panel for each kind of column if there is one system. It overlays several in a panel for each column.
func (t Trajectories) Figure(along Coordinate) Figure {
	return along.stack(t.panels(nameConditions(conditionsOf(t.Systems)))...)
}

// panels takes what the systems have in common, and a name for each.
func (t Trajectories) panels(common string, names []string) (panels []panel) {
	if len(t.Systems) > 1 {
		return t.overlays(common, names)
	}
	for _, columns := range t.byKind() {
		panels = append(panels, t.panelOfKind(columns))
	}
	return panels
}

// byKind groups the columns that share an axis, in their order.
func (t Trajectories) byKind() (groups [][]int) {
	var labels []string
	for column := range t.Columns {
		label, _ := t.describe(column)
		if !slices.Contains(labels, label) {
			labels, groups = append(labels, label), append(groups, nil)
		}
		kind := slices.Index(labels, label)
		groups[kind] = append(groups[kind], column)
	}
	return groups
}

func (t Trajectories) panelOfKind(columns []int) (p panel) {
	for i, column := range t.leading(columns, len(colours)) {
		s := series{style: nthLine(i)}
		if p.y.label, s.name = t.describe(column); s.name == "" {
			s.colour = rgb(0)
		}
		for _, h := range t.Systems {
			s.points = h.points(column)
		}
		p.series = append(p.series, s.markedIfFew(i))
	}
	if t.Chosen {
		p.spreadDecades()
	}
	return p
}

func (t Trajectories) overlays(common string, names []string) (panels []panel) {
	groups := t.byKind()
	most := len(t.Columns)
	switch {
	case !t.Chosen:
		most = 2
	case most > maxPanels:
		most = max(maxPanels/len(groups), 1)
	}
	for _, columns := range groups {
		for _, column := range t.leading(columns, most) {
			var p panel
			p.y.label, p.title = t.describe(column)
			for i, h := range t.Systems {
				s := series{style: nthLine(i), points: h.points(column)}
				if s.colour = nthColour(i, len(t.Systems)); panels == nil {
					s.name = names[i]
				}
				p.series = append(p.series, s.markedIfFew(i))
			}
			panels = append(panels, p)
		}
	}
	panels[0].title = strings.Trim(panels[0].title+"; "+common, "; ")
	return panels
}

func conditionsOf(systems []History) (conditions []Condition) {
	for _, h := range systems {
		conditions = append(conditions, h.Condition)
	}
	return conditions
}

// leading returns some of the columns of one kind: those that change the most, less any that
// are so plentiful, as a diluent is, that they would flatten the rest. If nothing changes, it returns the largest.
func (t Trajectories) leading(columns []int, most int) (leading []int) {
	if len(columns) == 1 || t.Chosen && len(columns) <= most {
		return columns
	}
	weights, sizes := make([]float64, len(columns)), make([]float64, len(columns))
	for i, column := range columns {
		for _, h := range t.Systems {
			values := spanOf(h.points(column))
			weights[i], sizes[i] = max(weights[i], values.width()), max(sizes[i], values.high, -values.low)
		}
	}
	const noise, visible, plentiful = 1e-12, 1.0 / 200, 8
	if slices.Max(weights) <= noise*slices.Max(sizes) {
		weights = sizes
	}
	ranked, largest := study.Rank(weights), slices.Max(weights)
	for _, i := range ranked {
		if len(leading) < most && weights[i] > visible*largest && sizes[i] < plentiful*largest {
			leading = append(leading, columns[i])
		}
	}
	if leading == nil {
		return []int{columns[ranked[0]]}
	}
	return leading
}

func spanOf(points []point) span {
	values := emptySpan()
	for _, at := range points {
		values.include(at.y)
	}
	return values
}

// markedIfFew shows where the points are, if the lines between them could be taken for the history.
func (s series) markedIfFew(i int) series {
	if len(s.points) < markersPerLine {
		s.marker = markers[i%len(markers)]
	}
	return s
}

// spreadDecades makes the y axis logarithmic if a linear one would flatten a series, and none is
// ever negative. The axis then ends a few decades below the lowest peak.
func (p *panel) spreadDecades() {
	const flattened, depth = 1e-2, 1e-3
	peaks := emptySpan()
	for _, s := range p.series {
		if values := spanOf(s.points); values.low < 0 {
			return
		} else if values.high > 0 {
			peaks.include(values.high)
		}
	}
	if p.y.logarithmic = peaks.low < flattened*peaks.high; !p.y.logarithmic {
		return
	}
	for _, s := range p.series {
		for i, at := range s.points {
			if at.y < depth*peaks.low {
				s.points[i].y = math.NaN()
			}
		}
	}
}

// stacked puts panels above one another, over one axis.
func stacked(x axis, panels []panel) Figure {
	f := Figure{rowHeight: max(5.5*cm, 9*cm/vg.Length(len(panels))), longNames: true}
	for i, p := range panels {
		if p.x = x; i+1 < len(panels) {
			p.x.label = ""
		}
		f.rows = append(f.rows, []panel{p})
	}
	return f
}
