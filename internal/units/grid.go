package units

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// MaxGridValues is the most values that one grid may have.
const MaxGridValues = 1_000_000

var errGridTooLarge = fmt.Errorf("more than the limit of %d values", MaxGridValues)

// ParseGrid reads a comma-separated list of quantities and start:stop:step
// ranges. A range includes its stop if a step lands on it.
func (k Kind) ParseGrid(text string) ([]float64, error) {
	var values []float64
	if err := k.refuseMixedUnits(text); err != nil {
		return nil, err
	}
	for item := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(item) == "" {
			return nil, errors.New("a value is missing")
		}
		more, err := k.parseItem(item, MaxGridValues-len(values))
		if err != nil {
			return nil, err
		}
		values = append(values, more...)
	}
	return values, nil
}

// refuseMixedUnits finds a bare number that would have another value in a unit that stands
// beside it, as in "1,10atm". A zero, or a step beside °C, is the same either way.
func (k Kind) refuseMixedUnits(text string) error {
	for other := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ':' }) {
		if _, unit, _ := k.split(other); unit != (Unit{}) {
			return refuseBare(text, other, unit)
		}
	}
	return nil
}

func refuseBare(text, other string, unit Unit) error {
	for item := range strings.SplitSeq(text, ",") {
		for i, part := range strings.Split(item, ":") {
			x, notBare := Plain.Parse(part)
			scaled, shifted := unit.scale != 1 && x != 0, unit.origin != 0 && i < 2
			if notBare == nil && (scaled || shifted) {
				return fmt.Errorf("%.40q is ambiguous beside %.40q, since a bare number is SI; write the unit after each number", part, other)
			}
		}
	}
	return nil
}

func (k Kind) parseItem(item string, room int) ([]float64, error) {
	parts := strings.Split(item, ":")
	switch {
	case room < 1:
		return nil, errGridTooLarge
	case len(parts) == 1:
		x, err := k.Parse(item)
		return []float64{x}, err
	case len(parts) != 3:
		return nil, errors.New("a range is start:stop:step")
	}
	var numbers [3]float64
	for i, part := range parts {
		x, unit, err := k.split(part)
		if err != nil {
			return nil, err
		}
		if i == 2 {
			unit.origin = 0 // a step is a difference
		}
		numbers[i] = unit.ToSI(x)
	}
	return expand(numbers[0], numbers[1], numbers[2], room)
}

func expand(start, stop, step float64, room int) ([]float64, error) {
	if stop < start {
		return nil, fmt.Errorf("the range is reversed: its start, %g, is above its stop, %g", start, stop)
	}
	if step <= 0 {
		return nil, errors.New("the step of a range must be positive")
	}
	const slack = 1e-9 // of a step, so that rounding does not lose the stop
	count := math.Floor((stop-start)/step+slack) + 1
	if count > float64(room) {
		return nil, errGridTooLarge
	}
	values := make([]float64, int(count))
	for i := range values {
		values[i] = min(Tidy(start+float64(i)*step), stop)
	}
	return values, nil
}

// Rows is a set of row numbers.
type Rows []struct{ first, last int }

// ParseRows reads numbers and inclusive ranges, as in "3,10-20".
func ParseRows(text string) (Rows, error) {
	items := strings.Split(text, ",")
	rows := make(Rows, len(items))
	for i, item := range items {
		from, to, isRange := strings.Cut(strings.Replace(item, ":", "-", 1), "-")
		if !isRange {
			to = from
		}
		first, errFirst := ParseCount(from)
		last, errLast := ParseCount(to)
		if errFirst != nil || errLast != nil {
			return nil, fmt.Errorf("%.40q is neither a row, counted from 1, nor a range such as 10-20", item)
		}
		if last < first {
			return nil, fmt.Errorf("the range %.40q is reversed", item)
		}
		rows[i].first, rows[i].last = first, last
	}
	return rows, nil
}

// Contains reports whether the row is in the set.
func (r Rows) Contains(row int) bool {
	return slices.ContainsFunc(r, func(span struct{ first, last int }) bool {
		return span.first <= row && row <= span.last
	})
}
