// Package parse reads the values of flags: grids of quantities, counts and sets of row numbers.
package parse

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/exp4/exp4/internal/units"
)

// MaxGridValues is the most values that one grid may have.
const MaxGridValues = 1_000_000

var errGridTooLarge = fmt.Errorf("more than the limit of %d values", MaxGridValues)

// Grid reads a comma-separated list of quantities and start:stop:step
// ranges. A range includes its stop if a step lands on it.
func Grid(k units.Kind, text string) ([]float64, error) {
	var values []float64
	if err := refuseMixedUnits(k, text); err != nil {
		return nil, err
	}
	for item := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(item) == "" {
			return nil, errors.New("a value is missing")
		}
		more, err := gridItem(k, item, MaxGridValues-len(values))
		if err != nil {
			return nil, err
		}
		values = append(values, more...)
	}
	return values, nil
}

// refuseMixedUnits finds a bare number that would have another value in a unit that stands
// beside it, as in "1,10atm". A zero, or a step beside °C, is the same either way.
func refuseMixedUnits(k units.Kind, text string) error {
	for other := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ':' }) {
		if _, unit, _ := units.Split(other, k.Unit); unit != (units.Unit{}) {
			return refuseBare(text, other, unit)
		}
	}
	return nil
}

func refuseBare(text, other string, unit units.Unit) error {
	for item := range strings.SplitSeq(text, ",") {
		for i, part := range strings.Split(item, ":") {
			x, notBare := units.Plain.Parse(part)
			scaled, shifted := unit.Scale != 1 && x != 0, unit.Origin != 0 && i < 2
			if notBare == nil && (scaled || shifted) {
				return fmt.Errorf("%.40q is ambiguous beside %.40q, since a bare number is SI; write the unit after each number", part, other)
			}
		}
	}
	return nil
}

func gridItem(k units.Kind, item string, room int) ([]float64, error) {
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
		x, unit, err := units.Split(part, k.Unit)
		if err != nil {
			return nil, err
		}
		if i == 2 {
			unit.Origin = 0 // a step is a difference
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
		values[i] = min(units.Tidy(start+float64(i)*step), stop)
	}
	return values, nil
}
