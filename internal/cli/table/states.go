package table

import (
	"cmp"

	"github.com/exp4/exp4"
)

// States is a run of rows of a state table.
type States struct {
	exp4.Batch
	Lines []int // where each row starts in its file; nil if there is no file
	// Indexes is nil if the rows follow one another from Offset.
	Indexes []int
	// Conditions holds, row by row, the values of the condition columns.
	Conditions []float64
	// Extras holds, row by row, the cells that pass through, for Row.PassThrough.
	Extras []string
	// Repairs are about the table's rows up to the last of these.
	Repairs
}

// Index is the place of row i in its table or grid, from 0. Unlike Offset+i, it
// does not depend on how the job is sharded.
func (s *States) Index(i int) int {
	if s.Indexes != nil {
		return s.Indexes[i]
	}
	return s.Offset + i
}

// RowOf returns row i of the given number of rows in values.
func RowOf[T any](values []T, i, rows int) []T {
	width := len(values) / rows
	return values[i*width : (i+1)*width]
}

func (s *States) truncate(rows int) {
	all := s.Len()
	s.Batch, s.Lines = s.Slice(0, rows), s.Lines[:rows]
	s.Conditions = s.Conditions[:len(s.Conditions)/all*rows]
	s.Extras = s.Extras[:len(s.Extras)/all*rows]
}

// Repairs counts the rows whose fractions cannot be used as they are.
type Repairs struct {
	Rescaled Rescaled
	Negative Negative
}

// Rescaled counts the rows whose fractions do not add up to 1.
type Rescaled struct {
	Rows, FirstLine int
	FirstSum        float64
}

// Negative counts the rows with a fraction below notableFraction.
type Negative struct {
	Rows, FirstLine int
	Lowest          float64
}

func (r *Repairs) add(later Repairs) {
	a, b := r.Rescaled, later.Rescaled
	r.Rescaled = Rescaled{a.Rows + b.Rows, cmp.Or(a.FirstLine, b.FirstLine), cmp.Or(a.FirstSum, b.FirstSum)}
	m, n := r.Negative, later.Negative
	r.Negative = Negative{m.Rows + n.Rows, cmp.Or(m.FirstLine, n.FirstLine), min(m.Lowest, n.Lowest)}
}
