package main

import (
	"math"
	"testing"

	"github.com/exp4/exp4/internal/cli/parse"
)

// The model device takes a wave of systems at a time.
func TestDefaultCountFillsTheDevice(t *testing.T) {
	const filling = 1 << 14
	for name, c := range map[string]struct {
		rows, wave     int
		secondsPerWave float64
		least, most    int
	}{
		"fast systems":                {2048, 30000, 0.01, 3_000_000, 6_000_000},
		"a small table over a second": {10, 1000, 1.5, filling * 3 / 4, filling + 10},
		"minutes to fill":             {10, 100, 10, 400, 700},
		"minutes for the table":       {10, 100, 200, 10, 10},
		"a large table":               {1_000_000, 1000, 0.01, 1_000_000, 1_000_000},
		"no time at all":              {7, 1, 0, parse.MaxCount - 7, parse.MaxCount},
	} {
		var last int
		for count := c.rows; count > 0; {
			seconds := c.secondsPerWave * math.Ceil(float64(count)/float64(c.wave))
			last, count = count, nextCount(count, c.rows, filling, seconds)
		}
		if last < c.least || last > c.most || last%c.rows != 0 {
			t.Errorf("%s: %d systems, want whole tables from %d to %d", name, last, c.least, c.most)
		}
	}
}
