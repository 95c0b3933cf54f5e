// Package chemtest has the mechanisms, states and checks that the tests of the
// numerics share.
package chemtest

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// testdata finds a file in the module's testdata/ from any package's directory.
func testdata(t testing.TB, name string) string {
	t.Helper()
	dir, err := os.Getwd()
	Must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(dir, "testdata", name)
}

// Load reads a mechanism, named from testdata/. phase may be empty.
func Load(t testing.TB, name, phase string) *mechanism.Mechanism {
	t.Helper()
	m, err := mechanism.Load(testdata(t, name), mechanism.Options{Phase: phase})
	Must(t, err)
	return m
}

// CellStep is the time, in s, after which the references in testdata/cells/ hold.
const CellStep = 1e-4

// Cells reads a table in testdata/cells/, named without its extension.
func Cells(t testing.TB, name string) (cells engine.Batch) {
	t.Helper()
	text, err := os.ReadFile(testdata(t, "cells/"+name+".csv"))
	Must(t, err)
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	Must(t, err)
	for _, record := range records[1:] {
		row := make([]float64, len(record))
		for i, cell := range record {
			row[i], err = strconv.ParseFloat(cell, 64)
			Must(t, err)
		}
		cells.T, cells.P, cells.Y = append(cells.T, row[0]), append(cells.P, row[1]), append(cells.Y, row[2:]...)
	}
	return cells
}

// Cycle lists count rows that go round the first period ones.
func Cycle(count, period int) []int {
	rows := make([]int, count)
	for i := range rows {
		rows[i] = i % period
	}
	return rows
}

// WeightedError is the root mean square of a row's errors in T and Y, each over
// 1e-10 + 1e-6 times the wanted value. It is the largest over the rows.
func WeightedError(got, want engine.Batch) (worst float64) {
	for i := range want.Len() {
		g, w, sum := got.Slice(i, i+1), want.Slice(i, i+1), 0.0
		values, wanted := slices.Concat(g.T, g.Y), slices.Concat(w.T, w.Y)
		for k, x := range wanted {
			sum += math.Pow((values[k]-x)/(1e-10+1e-6*math.Abs(x)), 2)
		}
		worst = max(worst, math.Sqrt(sum/float64(len(wanted))))
	}
	return worst
}
