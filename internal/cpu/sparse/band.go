package sparse

import (
	"slices"

	"github.com/exp4/exp4/internal/cpu/lanes"
)

// maxHeight is the most rows in a band. Their sums take twelve registers of AVX2.
const maxHeight = 6

// heights are those that the kernels have a case for.
var heights = []int{1, 2, 4, maxHeight}

// band is some rows in a row, stored by column, with zeros where only some of them have
// an entry. The rows share each index and each load of what they multiply.
type band struct {
	height        int
	row, diagonal lanes.Place // the first unknown, and the square block on the diagonal
	lower, upper  span        // of pairs
	// Of sums. Those of the diagonal block lie between them.
	lowerSums, upperSums span
}

// outline is the columns of a band, and where they are stored.
type outline struct {
	first, height     int
	lower, own, upper []int // the last in falling order, so that the newest unknown comes last
	places            map[int]lanes.Place
}

// chooseBands finds the cheapest way to cut the rows into bands.
func chooseBands(rows [][]int) (outlines []outline) {
	costs, last := make([]int, len(rows)+1), make([]int, len(rows)+1)
	seen := make([]int, len(rows)) // by column, the last end whose band had it
	for end := 1; end <= len(rows); end++ {
		columns := 0
		for height := 1; height <= min(end, maxHeight); height++ {
			for _, column := range rows[end-height] {
				if seen[column] != end {
					seen[column] = end
					columns++
				}
			}
			// In entries: what a column costs beyond its own, and a band beyond its columns.
			const perColumn, perBand = 1, 8
			cost := costs[end-height] + columns*(height+perColumn) + perBand
			if slices.Contains(heights, height) && (height == 1 || cost < costs[end]) {
				costs[end], last[end] = cost, height
			}
		}
	}
	for end := len(rows); end > 0; end -= last[end] {
		outlines = append(outlines, newOutline(rows, end-last[end], end))
	}
	slices.Reverse(outlines)
	return outlines
}

func newOutline(rows [][]int, first, end int) outline {
	columns := slices.Concat(rows[first:end]...)
	slices.Sort(columns)
	columns = slices.Compact(columns)
	own := slices.Index(columns, first)
	upper := columns[own+end-first:]
	slices.Reverse(upper)
	return outline{first, end - first, columns[:own], columns[own:][:end-first], upper, make(map[int]lanes.Place, len(columns))}
}
