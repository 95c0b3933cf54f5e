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
	var scaled [3]bool
	for i, part := range parts {
		x, unit, err := k.split(part)
		if err != nil {
			return nil, err
		}
		if i == 2 {
			unit.origin = 0 // a step is a difference
		}
		numbers[i], scaled[i] = unit.ToSI(x), unit != Unit{}
	}
	// 100:500:100kPa would be the one value 100 Pa.
	if span := numbers[1] - numbers[0]; scaled == [3]bool{2: true} && span > 0 && numbers[2] > span {
		return nil, fmt.Errorf("only the step of %.60q has a unit, and bare numbers are SI; write it after each number", item)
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
