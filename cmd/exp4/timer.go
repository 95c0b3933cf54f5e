package main

import (
	"cmp"
	"math"
	"runtime"
	"strings"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/internal/units"
)

// timer times a solver call on a table's rows, repeated.
type timer struct {
	*job
	rows    *table.States
	perCall int // a multiple of the rows
	until   float64
	solve   func(b exp4.Batch, until float64) (exp4.Results, error)
}

// measure times count systems, or with 0 as many whole tables as nextCount asks for.
func (t timer) measure(count, filling int) (seconds float64, err error) {
	if count > 0 {
		return t.time(count)
	}
	for count = t.rows.Len(); count > 0 && err == nil; count = nextCount(count, t.rows.Len(), filling, seconds) {
		seconds, err = t.time(count)
	}
	return seconds, err
}

// nextCount is the multiple of rows to time after count systems took the given seconds,
// or 0 if that run was long enough and filled the device, or filling it would take too long.
func nextCount(count, rows, filling int, seconds float64) int {
	const goal, patience, margin, fastestGrowth = 1.0, 60.0, 1.3, 64
	// Time grows more slowly than the count until the device is full, so this errs on the safe side.
	growth := min(float64(filling)/float64(count), patience/seconds)
	switch {
	case count > units.MaxCount-rows:
		return 0
	case seconds < goal:
		growth = max(growth, margin*goal/seconds)
	case growth < margin:
		return 0
	}
	copies := math.Ceil(float64(count/rows) * min(growth, fastestGrowth))
	return rows * int(min(copies, float64(units.MaxCount/rows)))
}

// time leaves the tally with this run alone.
func (t timer) time(count int) (float64, error) {
	if _, err := t.solve(warmUpBatch(t.solver, t.rows.Batch, min(t.perCall, count)), warmUpTime); err != nil {
		return 0, err
	}
	t.restart()
	var spent time.Duration
	for done := 0; done < count; done += t.perCall {
		batch := repeat(t.rows.Batch, min(t.perCall, count-done))
		start := time.Now()
		results, err := t.solve(batch, t.until)
		spent += time.Since(start)
		if err != nil {
			return 0, err
		}
		t.count(t.rows, results)
	}
	return spent.Seconds(), nil
}

func onGPU(solver *exp4.Solver) bool { return strings.HasPrefix(solver.Device(), "gpu") }

// fillingSystems is a number of systems that gives all of a device's threads several each.
func fillingSystems(solver *exp4.Solver, threads int) int {
	if onGPU(solver) {
		return 1 << 14
	}
	return 32 * cmp.Or(threads, runtime.GOMAXPROCS(0))
}

// warmUpTime, in s, takes about one step.
const warmUpTime = 1e-15

// warmUpBatch is large enough that a call with it compiles all the kernels and takes
// all the memory that a call with count systems needs.
func warmUpBatch(solver *exp4.Solver, rows exp4.Batch, count int) exp4.Batch {
	if !onGPU(solver) {
		count = min(count, solver.BatchSize())
	}
	return repeat(rows, count)
}

// repeat copies the rows of b, in turn, into a new batch of n systems.
func repeat(b exp4.Batch, n int) exp4.Batch {
	tile := func(values []float64) []float64 {
		tiled := make([]float64, len(values)/b.Len()*n)
		for rest := tiled; len(rest) > 0; {
			rest = rest[copy(rest, values):]
		}
		return tiled
	}
	return exp4.Batch{T: tile(b.T), P: tile(b.P), Y: tile(b.Y)}
}
