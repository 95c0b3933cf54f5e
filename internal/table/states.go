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
	// Extras holds, row by row, the cells that pass through, for Row.PassOn.
	Extras []string
	// Rescaled and Negative are about the table's rows up to the last of these.
	Rescaled Rescaled
	Negative Negative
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

// Keep adds the wanted rows of a batch that has no Lines or Extras.
func (s *States) Keep(from *States, wanted func(index int) bool) {
	for i := range from.Len() {
		if index := from.Index(i); wanted(index) {
			s.T, s.P, s.Indexes = append(s.T, from.T[i]), append(s.P, from.P[i]), append(s.Indexes, index)
			s.Y = append(s.Y, RowOf(from.Y, i, from.Len())...)
			s.Conditions = append(s.Conditions, RowOf(from.Conditions, i, from.Len())...)
			s.Offset = s.Indexes[0]
		}
	}
}

func (s *States) truncate(rows int) {
	all := s.Len()
	s.T, s.P, s.Lines = s.T[:rows], s.P[:rows], s.Lines[:rows]
	s.Y = s.Y[:len(s.Y)/all*rows]
	s.Conditions = s.Conditions[:len(s.Conditions)/all*rows]
	s.Extras = s.Extras[:len(s.Extras)/all*rows]
}

// Rescaled counts the rows whose fractions do not add up to 1.
type Rescaled struct {
	Rows, FirstLine int
	FirstSum        float64
}

func (r *Rescaled) add(later Rescaled) {
	if r.Rows == 0 {
		r.FirstLine, r.FirstSum = later.FirstLine, later.FirstSum
	}
	r.Rows += later.Rows
}

// Negative counts the rows with a fraction below notableFraction.
type Negative struct {
	Rows, FirstLine int
	Lowest          float64
}

func (n *Negative) add(later Negative) {
	*n = Negative{n.Rows + later.Rows, cmp.Or(n.FirstLine, later.FirstLine), min(n.Lowest, later.Lowest)}
}
