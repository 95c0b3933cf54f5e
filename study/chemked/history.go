package chemked

import (
	"math"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/units"
)

// historyKeys are the names that a history, or a list of them, has had.
var historyKeys = []string{"volume-history", "time-history", "time-histories"}

// volumeHistory finds the history that drives the reactor. Those of light only record the experiment.
func (p point) volumeHistory() []exp4.VolumePoint {
	var found mapping
	var state node
	for _, key := range historyKeys {
		for _, item := range p.get(key).listed() {
			history, kind := item.mapping(), "volume"
			if history.get("type").present() || !history.get("volume").present() {
				kind = history.need("type").choice("volume", "temperature", "pressure", "piston position", "light emission", "oh emission", "absorption")
			}
			switch kind {
			case "volume":
				if found.present() {
					item.fail("the datapoint has two volume histories")
				}
				found = history
			case "temperature", "pressure", "piston position":
				state = history.get("type")
			}
		}
	}
	if !found.present() {
		state.refuse("a history of type %s cannot drive the reactor; add one of type volume, or remove it", state.phrase())
		return nil
	}
	if p.quantity("pressure-rise").signed(units.Rate).Value != 0 {
		found.warn("the volume history is used, and the pressure-rise ignored")
	}
	return readHistory(found)
}

// historyKey tells histories apart, so that one that points share is read once.
type historyKey struct {
	values       *yaml.Node
	time, volume int // columns
	unit         units.Unit
}

func readHistory(m mapping) []exp4.VolumePoint {
	volumeKey := "quantity"
	if m.get("volume").present() {
		volumeKey = "volume"
	}
	m.expect("type", "time", volumeKey, "values")
	time, values := m.need("time").mapping(), m.need("values")
	key := historyKey{values: values.value, time: time.column(), volume: m.need(volumeKey).mapping().column()}
	var err error
	if key.unit, err = units.Time.PintUnit(time.need("units").text()); err != nil {
		time.get("units").fail("time: %v", err)
	}
	if key.time == key.volume {
		m.fail("the time and the volume are both in column %d", key.time)
	}
	if values.is(yaml.MappingNode) {
		values.mapping().expect("filename")
	}
	if samples, known := m.histories[key]; known || !m.present() {
		return samples
	}
	h := history{reader: m.reader, historyKey: key}
	if values.is(yaml.MappingNode) {
		h.addFile(values.mapping().need("filename"))
	} else {
		h.addRows(values)
	}
	if len(h.samples) < 2 {
		values.fail("a volume history needs at least two rows")
		return nil
	}
	m.histories[key] = h.samples
	return h.samples
}

func (m mapping) column() int {
	m.expect("units", "column")
	x := m.need("column").number()
	if x != math.Trunc(x) || x > maxValues {
		m.get("column").fail("the column must be a whole number, counted from 0")
	}
	return int(x)
}

type history struct {
	*reader
	historyKey
	samples []exp4.VolumePoint
	shift   float64 // added to every time
}

func (h *history) addRows(values node) {
	for _, row := range values.list() {
		var cells []string
		for _, cell := range row.list() {
			cells = append(cells, cell.text())
		}
		h.add(cells, h.file.Name, row.line())
	}
}

// addFile reads rows of numbers between commas, below at most one line of names.
func (h *history) addFile(name node) {
	path := h.locate(h.file.Name, name.text())
	if path == "" {
		name.fail("no file %.200q is beside this one or in the working directory", name.text())
		return
	}
	in, err := os.Open(path)
	if err != nil {
		name.fail("%v", err)
		return
	}
	defer func() { _ = in.Close() }()
	h.file.Included = append(h.file.Included, path)
	line, first := 0, true
	for row := range strings.Lines(h.decode(in, path)) {
		line++
		if row, _, _ = strings.Cut(row, "#"); strings.Trim(row, ", \t\n") == "" || h.err != nil {
			continue
		}
		if !first || strings.ContainsAny(strings.TrimSpace(row)[:1], "0123456789+-.") {
			h.add(strings.Split(row, ","), path, line)
		}
		first = false
	}
}

func locate(beside, name string) string {
	for _, path := range []string{filepath.Join(filepath.Dir(beside), name), name} {
		// Reading a pipe or a terminal might never end.
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

func (h *history) add(cells []string, file string, line int) {
	cell := func(column int) float64 {
		if column < 0 || column >= len(cells) {
			h.failAt(file, line, "the row has no column %d, counting from 0 between commas", column)
			return 0
		}
		x, err := units.Plain.Parse(cells[column])
		if err != nil {
			h.failAt(file, line, "%v", err)
		}
		return x
	}
	s := exp4.VolumePoint{Time: h.unit.ToSI(cell(h.time)), V: cell(h.volume)}
	if len(h.samples) == 0 {
		// Where t = 0 is the end of the stroke, the initial state is that of the first row.
		h.shift = max(-s.Time, 0)
	}
	s.Time += h.shift
	switch n := len(h.samples); {
	case n == maxRows:
		h.failAt(file, line, "the history has more rows than the limit of %d", maxRows)
	case s.Time > longestTime:
		h.failAt(file, line, "the time is beyond the limit of %g s", longestTime)
	case s.V <= 0:
		h.failAt(file, line, "the volume must be above zero")
	case n == 0 || s.Time > h.samples[n-1].Time:
		h.samples = append(h.samples, s)
	case s != h.samples[n-1]: // the row at which two traces were joined may come twice
		h.failAt(file, line, "the time does not rise: %g s follows %g s", units.Tidy(s.Time-h.shift), units.Tidy(h.samples[n-1].Time-h.shift))
	}
}
