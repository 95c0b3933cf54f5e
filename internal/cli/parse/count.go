package parse

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/units"
)

// MaxCount is the largest count that Count reads.
const MaxCount = 2_000_000_000

// Count reads a whole number from 1 up, which may be written as 1e6.
func Count(text string) (int, error) {
	x, err := units.Plain.Parse(text)
	if err != nil || x < 1 || x > MaxCount || x != math.Trunc(x) {
		return 0, fmt.Errorf("%.40q is not a whole number from 1 to %d", text, MaxCount)
	}
	return int(x), nil
}

// RowSet is a set of row numbers.
type RowSet []struct{ first, last int }

// Rows reads numbers and inclusive ranges, as in "3,10-20".
func Rows(text string) (RowSet, error) {
	items := strings.Split(text, ",")
	rows := make(RowSet, len(items))
	for i, item := range items {
		from, to, isRange := strings.Cut(strings.Replace(item, ":", "-", 1), "-")
		if !isRange {
			to = from
		}
		first, errFirst := Count(from)
		last, errLast := Count(to)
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
func (r RowSet) Contains(row int) bool {
	return slices.ContainsFunc(r, func(span struct{ first, last int }) bool {
		return span.first <= row && row <= span.last
	})
}
