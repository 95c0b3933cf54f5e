package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/exp4/exp4/internal/cli/npy"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/mixture"
)

// derived is a column that passes through, but would be wrong if it kept its value while the state changes.
type derived struct {
	extra  int    // its place among the ExtraColumns
	symbol string // T, P or D, or empty for a result that is not computed again
	unit   units.Unit
	stored npy.Type // if the file holds it as a floating-point number
}

// FindDerived finds the ExtraColumns that give T, P or D once more, and those named in
// outdated. They become numbers, and UpdateDerived must then be called for every row.
func (r *StateReader) FindDerived(outdated []string) error {
	l := r.layout
	for extra, index := range l.extras {
		heading := l.header[index]
		c := derived{extra: extra}
		if q, found := l.repeatedBy(heading); found {
			_, symbol := splitUnit(heading)
			unit, err := q.unit(symbol)
			if err != nil {
				return fmt.Errorf("%s: column %.60s cannot be given the new %s: %w, or rename the column", r.name, heading, q.word, err)
			}
			c.symbol, c.unit = q.symbol, unit
		} else if !slices.Contains(outdated, heading) {
			continue
		}
		if t := r.format.extraColumn(index, heading).stored; t.Kind == npy.Float {
			c.stored = t
		}
		r.derived = append(r.derived, c)
	}
	return nil
}

// IgnoreDerived undoes FindDerived.
func (r *StateReader) IgnoreDerived() { r.derived = nil }

// repeatedBy finds the quantity of the state that a heading names. A letter has other meanings
// too: D [mm] is a diameter, and beside T, t is a time and d may be a distance.
func (l *layout) repeatedBy(heading string) (quantity, bool) {
	name, symbol := splitUnit(heading)
	if strings.EqualFold(name, "rho") || name == "ρ" || name == density.symbol && strings.ContainsAny(symbol, "3³") {
		return density, true
	}
	ofTemperature, _ := splitUnit(l.columns[0].heading)
	for _, q := range []quantity{temperature, pressure, density} {
		_, unknown := q.unit(symbol)
		isSymbol := name == q.symbol || strings.EqualFold(name, q.symbol) && (symbol != "" || ofTemperature == "t")
		if strings.EqualFold(name, q.word) || isSymbol && unknown == nil {
			return q, true
		}
	}
	return quantity{}, false
}

// UpdateDerived brings the Extras of row i up to date with its state, or empties them if it has none.
// Several goroutines may call it at once, for different rows.
func (r *StateReader) UpdateDerived(s *States, i int, hasState bool) {
	for _, c := range r.derived {
		x := math.NaN()
		switch {
		case !hasState:
		case c.symbol == temperature.symbol:
			x = s.T[i]
		case c.symbol == pressure.symbol:
			x = s.P[i]
		case c.symbol == density.symbol:
			x = s.P[i] / mixture.Pressure(r.mech, s.T[i], 1, RowOf(s.Y, i, s.Len()))
		}
		RowOf(s.Extras, i, s.Len())[c.extra] = c.cell(c.unit.FromSI(x))
	}
}

func (c derived) cell(x float64) string {
	if c.stored.Kind == npy.Float {
		return string(c.stored.AppendFloat(nil, x))
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// retype makes numbers of the derived columns, which may have held integers or text.
func (r *StateReader) retype(extras []Column) []Column {
	for _, c := range r.derived {
		if c.stored.Kind != npy.Float {
			extras[c.extra] = Column{Name: extras[c.extra].Name, Kind: Number}
		}
	}
	return extras
}
