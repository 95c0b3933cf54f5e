package plot

import "slices"

// MaxSensitivityPanels is the most subjects that SensitivityHistories shows, and MaxSensitivityLines the most reactions.
const MaxSensitivityPanels, MaxSensitivityLines = 4, 12

// SensitivityHistories draws the sensitivities of the leading reactions along time or distance, in a panel for each subject.
// values has a row for each subject and place, and the place changes fastest. A reaction has one style in all panels.
func SensitivityHistories(equations []string, subjects []Subject, along Coordinate, places []float64, values [][]float64, most int) Figure {
	if len(subjects) == 0 {
		return along.stack(panel{})
	}
	common, names := nameSubjects(subjects)
	var panels []panel
	var styled []int
	for i, rows := range slices.Collect(slices.Chunk(values, len(places))) {
		p := panel{title: joinNames(names[i], common), y: axis{label: sensitivityLabel(subjects[i : i+1])}}
		for _, r := range leading(rows, min(most, MaxSensitivityLines)) {
			if !slices.Contains(styled, r) {
				styled = append(styled, r)
			}
			n := slices.Index(styled, r)
			line := series{name: reactionLabel(equations, r), style: nthLine(n)}
			for j, row := range rows {
				line.points = append(line.points, point{places[j], row[r]})
			}
			p.series = append(p.series, line.markedIfFew(n))
		}
		panels = append(panels, p)
	}
	f := along.stack(panels...)
	f.rowHeight, f.longNames = 8*cm, true
	return f
}
