package main

import (
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cli"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0") // or else each run of exp4 waits a second under -race
	testscript.Main(m, map[string]func(){"exp4": main})
}

func TestScripts(t *testing.T) {
	mechanism, err := os.ReadFile("../../testdata/h2o2.yaml")
	chemtest.Must(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("CUDA_VISIBLE_DEVICES", "") // the same results with and without a GPU
			return errors.Join(
				os.WriteFile(filepath.Join(env.WorkDir, "h2o2.yaml"), mechanism, 0o600),
				os.CopyFS(filepath.Join(env.WorkDir, "case"), os.DirFS("../../testdata/openfoam")),
				os.CopyFS(filepath.Join(env.WorkDir, "v1"), os.DirFS("testdata/v1")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "near": near, "same": same, "tidy": tidy},
	})
}

// exits CODE ARG... runs exp4 and expects that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec("exp4", args[1:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit code %s, want %s", got, args[0])
	}
}

// near FILE ROW COLUMN VALUE TOLERANCE expects a cell within a relative
// tolerance. Rows count from 1, or from -1 at the end.
func near(ts *testscript.TestScript, _ bool, args []string) {
	if got, want := cell(ts, args[0], args[1], args[2]), number(ts, args[3]); !(math.Abs(got-want) <= number(ts, args[4])*math.Abs(want)) {
		ts.Fatalf("the cell holds %v", got)
	}
}

// same FILE ROW FILE ROW COLUMN expects two cells to be equal.
func same(ts *testscript.TestScript, _ bool, args []string) {
	if a, b := cell(ts, args[0], args[1], args[4]), cell(ts, args[2], args[3], args[4]); a != b {
		ts.Fatalf("the cells hold %v and %v", a, b)
	}
}

func cell(ts *testscript.TestScript, file, rowText, name string) float64 {
	rows, err := csv.NewReader(strings.NewReader(ts.ReadFile(file))).ReadAll()
	ts.Check(err)
	row, column := int(number(ts, rowText)), slices.Index(rows[0], name)
	if row < 0 {
		row += len(rows)
	}
	if column < 0 || row >= len(rows) {
		ts.Fatalf("no such cell")
	}
	return number(ts, rows[row][column])
}

func number(ts *testscript.TestScript, text string) float64 {
	x, err := strconv.ParseFloat(text, 64)
	ts.Check(err)
	return x
}

// tidy expects no temporary file or journal to be left.
func tidy(ts *testscript.TestScript, _ bool, _ []string) {
	if left, _ := filepath.Glob(ts.MkAbs("*.exp4-*")); len(left) > 0 {
		ts.Fatalf("left behind: %v", left)
	}
}

// runHere runs a command in the test's own process.
func runHere(t *testing.T, args ...string) error {
	files := new(cli.Files)
	defer files.Release()
	return dispatch(t.Context(), files, args)
}
