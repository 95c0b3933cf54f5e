package cli

import (
	"io"

	"github.com/exp4/exp4/internal/cli/table"
)

// Source is where a job's initial states come from: a StateTable or a Generator.
type Source interface {
	// Read returns between one and limit rows, or io.EOF.
	Read(limit int) (*table.States, error)
	// Expected estimates the number of rows in all, and is exact after io.EOF.
	Expected() int
	// Locate tells the user where row i of a batch came from.
	Locate(s *table.States, i int) string
	// Warnings are about the rows read so far.
	Warnings() []string

	// conditionNames are those of the columns that start each row.
	conditionNames() []string
	// columnsAround adds the conditions before the results, and what passes through after them,
	// with its types if it goes into a .npy file.
	columnsAround(results []table.Column, typed bool) ([]table.Column, error)
	// keepOnly makes Read skip the rows whose index is not wanted.
	keepOnly(wanted func(index int) bool)
}

// Generator is a Source whose rows are computed from their index, such as the points of a grid.
type Generator struct {
	Rows, Species int
	// Conditions names the columns that start each row of the output.
	Conditions []string
	// Append adds a row, with the values of its Conditions, to a batch.
	Append func(s *table.States, index int)
	// Describe names a row in messages.
	Describe func(index int) string

	wanted func(index int) bool
	next   int
}

// Read implements Source.
func (g *Generator) Read(limit int) (*table.States, error) {
	s := new(table.States)
	s.Y = make([]float64, 0, min(limit, g.Rows-g.next)*g.Species)
	for ; g.next < g.Rows && s.Len() < limit; g.next++ {
		if g.wanted == nil || g.wanted(g.next) {
			g.Append(s, g.next)
			s.Indexes = append(s.Indexes, g.next)
		}
	}
	if s.Len() == 0 {
		return nil, io.EOF
	}
	s.Offset = s.Indexes[0]
	return s, nil
}

func (g *Generator) Expected() int                        { return g.Rows }
func (g *Generator) Locate(s *table.States, i int) string { return g.Describe(s.Index(i)) }
func (g *Generator) Warnings() []string                   { return nil }
func (g *Generator) conditionNames() []string             { return g.Conditions }
func (g *Generator) keepOnly(wanted func(index int) bool) { g.wanted = wanted }

func (g *Generator) columnsAround(results []table.Column, _ bool) ([]table.Column, error) {
	return append(table.Numbers(g.Conditions...), results...), nil
}
