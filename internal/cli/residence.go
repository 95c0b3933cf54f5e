package cli

import (
	"fmt"

	"github.com/exp4/exp4/internal/cli/table"
)

// WithResidenceTimes gives a source that has each row of another once for each of some residence
// times. They change slowest in a grid, and fastest in a table, which can be read only once.
func WithResidenceTimes(source Source, times []float64) Source {
	grid, isGrid := source.(*Generator)
	if !isGrid {
		return &repeatedTable{StateTable: source.(*StateTable), times: times, rows: new(table.States)}
	}
	all := *grid
	all.Rows *= len(times)
	all.Append = func(s *table.States, index int) {
		grid.Append(s, index%grid.Rows)
		s.ResidenceTimes = append(s.ResidenceTimes, times[index/grid.Rows])
	}
	all.Describe = func(index int) string { return withTau(grid.Describe(index%grid.Rows), times[index/grid.Rows]) }
	return &all
}

func withTau(place string, tau float64) string { return fmt.Sprintf("%s, tau %g s", place, tau) }

// repeatedTable is a table with residence times.
type repeatedTable struct {
	*StateTable
	times  []float64
	wanted func(index int) bool
	// rows were the last to be read, and next counts their repeats that have been passed on.
	rows *table.States
	next int
}

func (t *repeatedTable) Read(limit int) (*table.States, error) {
	var picked []int
	s, each := new(table.States), len(t.times)
	for len(picked) == 0 {
		if t.next == t.rows.Len()*each {
			rows, err := t.StateTable.Read(max(limit/each, 1))
			if err != nil {
				return nil, err
			}
			t.rows, t.next = rows, 0
		}
		for ; t.next < t.rows.Len()*each && len(picked) < limit; t.next++ {
			row, repeat := t.next/each, t.next%each
			if index := t.rows.Index(row)*each + repeat; t.wanted == nil || t.wanted(index) {
				picked, s.Indexes, s.Lines = append(picked, row), append(s.Indexes, index), append(s.Lines, t.rows.Lines[row])
				s.Conditions = append(s.Conditions, table.RowOf(t.rows.Conditions, row, t.rows.Len())...)
				s.Extras = append(s.Extras, table.RowOf(t.rows.Extras, row, t.rows.Len())...)
			}
		}
	}
	s.Batch, s.Repairs = t.rows.Select(picked...), t.rows.Repairs
	for _, index := range s.Indexes {
		s.ResidenceTimes = append(s.ResidenceTimes, t.times[index%each])
	}
	s.Offset = s.Indexes[0]
	return s, nil
}

func (t *repeatedTable) Expected() int { return t.StateTable.Expected() * len(t.times) }

func (t *repeatedTable) Locate(s *table.States, i int) string {
	return withTau(t.StateTable.Locate(s, i), t.times[s.Index(i)%len(t.times)])
}

func (t *repeatedTable) keepOnly(wanted func(index int) bool) {
	t.wanted = wanted
	t.StateTable.keepOnly(func(row int) bool {
		for repeat := range t.times {
			if wanted(row*len(t.times) + repeat) {
				return true
			}
		}
		return false
	})
}
